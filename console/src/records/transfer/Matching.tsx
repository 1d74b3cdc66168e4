import { Checkbox, NativeSelect } from "@mantine/core";
import type { RecordForm } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import type { Import } from "./useImport";

/** Says what an import does about the records that are there already. */
export function Matching({ definition: { Key, Fields = [] }, work: { settings, change } }: { definition: RecordForm; work: Import }) {
  const { may, isAdmin } = useSession();
  const keys = [...Fields.filter(({ Unique }) => Unique), { Key: "Number" }, { Key: "Id" }];
  const choices = keys.map((field) => ({ value: field.Key, label: `Update the one with the same ${labelOf(field)}` }));
  return (
    <>
      {may("Update", Key) && (
        <NativeSelect
          label="Existing records"
          maw={380}
          data={[{ value: "", label: "Leave them, and make a new one of each row" }, ...choices]}
          value={settings.MatchOn ?? ""}
          onChange={({ currentTarget }) => change({ MatchOn: currentTarget.value })}
        />
      )}
      {settings.MatchOn && (
        <Checkbox
          label="Keep a record's value where its cell is empty"
          checked={settings.SkipEmpty ?? false}
          onChange={({ currentTarget }) => change({ SkipEmpty: currentTarget.checked })}
        />
      )}
      {isAdmin && (
        <Checkbox
          label="Start no triggers or webhooks"
          checked={settings.Quiet ?? false}
          onChange={({ currentTarget }) => change({ Quiet: currentTarget.checked })}
        />
      )}
    </>
  );
}
