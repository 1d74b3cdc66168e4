import { ActionIcon, Alert, Stack, Text } from "@mantine/core";
import { History, Pencil } from "lucide-react";
import { useState } from "react";
import { type Assignment, call, type Item, refresh, sameJson, useRead, type Values } from "@/api";
import { type Field, FieldValue, isEmpty } from "@/fields";
import type { ValuesFormOptions } from "@/fields/useValuesForm";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { Loaded } from "@/ui/Loading";
import { useUrlState } from "@/ui/useUrlState";
import { Part } from "./Part";
import type { Shown } from "./shown";
import { Timeline } from "./Timeline";

type Props = Shown & { field: Field };

/** Who is assigned in one Responsibility field. */
export function Responsibility(props: Props) {
  const { definition, record, field } = props;
  const [assigning, setAssigning] = useUrlState("assign", "");
  const [reviewing, setReviewing] = useUrlState("timeline", "");
  const mayAssign = record.Actions?.includes("Assign") && !field.ReadOnly;
  const open = mayAssign && assigning === field.Key;
  const list = useRead("responsibilities.list", open ? { key: definition.Key, id: record.Id, Limit: 1000 } : null);
  const value = record.Values?.[field.Key];
  const label = labelOf(field);
  return (
    <Part
      title={label}
      action={
        <span style={{ display: "flex" }}>
          <ActionIcon size="sm" aria-label={`Timeline of ${label}`} title="Timeline" onClick={() => setReviewing(field.Key)}>
            <History size={14} />
          </ActionIcon>
          {mayAssign && (
            <ActionIcon size="sm" aria-label={`Change ${label}`} title="Change" onClick={() => setAssigning(field.Key)}>
              <Pencil size={14} />
            </ActionIcon>
          )}
        </span>
      }
    >
      {isEmpty(value) ? <Text c="dimmed">Nobody</Text> : <FieldValue field={field} value={value} />}
      {open && (
        <Loaded query={list}>
          {({ Items, RowVersion }) => (
            <AssignDialog {...props} present={assignmentsIn(Items, field)} version={RowVersion} onClose={() => setAssigning("")} />
          )}
        </Loaded>
      )}
      {reviewing === field.Key && <Timeline {...props} onClose={() => setReviewing("")} />}
    </Part>
  );
}

const assignmentsIn = (entries: Item<"responsibilities.list">[], field: Field): Assignment[] =>
  entries
    .filter((entry) => entry.Responsibility === field.Key)
    .map(({ UserId, GroupId, EffectiveFrom, EffectiveTo }) => ({ UserId, GroupId, EffectiveFrom, EffectiveTo }))
    .toReversed();

function AssignDialog({
  definition,
  record,
  field,
  present,
  version,
  onClose,
}: Props & { present: Assignment[]; version: string; onClose: () => void }) {
  const [opened] = useState(present);
  const options: ValuesFormOptions = {
    fields: [
      {
        ...field,
        Key: "Subjects",
        DisplayName: "Assigned",
        Description: field.Single ? "One at a time. A successor may start when the holder ends." : undefined,
      },
      { Key: "Reason", Type: "String", Required: true },
    ],
    given: { Subjects: present },
  };
  async function save(values: Values) {
    const body = { RowVersion: version, Subjects: values.Subjects as Assignment[], Reason: (values.Reason ?? "") as string };
    await call("responsibilities.replace", { key: definition.Key, id: record.Id, field: field.Key, body }).catch((error: unknown) => {
      void refresh(["responsibilities"]);
      throw error;
    });
  }
  return (
    <ValuesDialog
      title={labelOf(field)}
      action="Assign"
      size={600}
      {...options}
      save={save}
      onClose={onClose}
      before={
        !sameJson(opened, present) && (
          <Alert color="yellow" p="sm">
            <Stack gap={4}>
              Someone else has changed this meanwhile. Yours would replace it:
              <FieldValue field={field} value={present} />
            </Stack>
          </Alert>
        )
      }
    />
  );
}
