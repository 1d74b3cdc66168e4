import { MultiSelect, Text } from "@mantine/core";
import { useState } from "react";
import { ApiError, call, type RecordForm } from "@/api";
import { type Field, useValuesForm, ValuesForm } from "@/fields";
import { labelOf } from "@/format/labels";
import { FormDialog } from "@/ui/FormDialog";
import { useCounted } from "../words";
import { type BulkProps, useBulk } from "./useBulk";

/** One value cannot go to many records if it is unique, or belongs to one, as a file or a row does. */
const suits = ({ Type, ReadOnly, Unique }: Field) =>
  !ReadOnly && !Unique && !["Table", "File", "Responsibility", "InverseReference"].includes(Type);

export function EditDialog({ definition, ...props }: BulkProps & { definition: RecordForm }) {
  const { entity: key, records, onClose } = props;
  const counted = useCounted();
  const bulk = useBulk(props, "Changed");
  const [keys, setKeys] = useState<string[]>([]);
  const [picking, setPicking] = useState(false);
  const offered = (definition.Fields ?? []).filter(suits);
  const fields = keys.flatMap((chosen) => offered.filter(({ Key }) => Key === chosen)).map((field) => ({ ...field, Default: undefined }));
  const form = useValuesForm({ fields });

  const submit = form.onSubmit(async (changed) => {
    const Values = Object.fromEntries(keys.map((chosen) => [chosen, changed[chosen] ?? null]));
    const Items = records.map(({ Id, RowVersion }) => ({ Id, RowVersion, Values }));
    const outcomes = (await call("records.bulkUpdate", { key, body: { Items } })).Items;
    const refusals = records
      .map((record, place) => ({ record, problems: outcomes[place]?.Errors ?? [] }))
      .filter(({ problems }) => problems.length > 0);
    bulk.settle(refusals);
    const atFields = refusals.flatMap(({ problems }) => problems).filter(({ Field = "" }) => keys.includes(Field));
    if (refusals.length > 0) throw new ApiError(422, [...new Map(atFields.map((problem) => [problem.Field, problem])).values()]);
  });

  return (
    <FormDialog
      title={`Edit ${counted(records.length)}`}
      action="Save"
      busy={form.saving}
      disabled={keys.length === 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <MultiSelect
        label="Fields to change"
        placeholder={keys.length > 0 ? undefined : "Choose one or more"}
        searchable
        openOnFocus={false}
        dropdownOpened={picking}
        onDropdownOpen={() => setPicking(true)}
        onDropdownClose={() => setPicking(false)}
        data={offered.map((field) => ({ value: field.Key, label: labelOf(field) }))}
        value={keys}
        onChange={(next) => {
          setKeys(next);
          setPicking(false);
        }}
      />
      <ValuesForm form={form} />
      {keys.length > 0 && <Text c="dimmed">Each record gets these values. A field that you leave empty is cleared.</Text>}
      {bulk.status}
    </FormDialog>
  );
}
