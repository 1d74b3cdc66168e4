import { Radio, Table, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { type EntityRecord, type RecordForm, sameJson, useRead, useWrite, type Values } from "@/api";
import { type Field, FieldValue, isEmpty } from "@/fields";
import { recordName } from "@/fields/RecordLink";
import type { Row } from "@/fields/rows";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { Loaded } from "@/ui/Loading";
import { useCounted } from "../words";
import classes from "./bulk.module.css";
import type { BulkProps } from "./useBulk";

/** As many as can be compared side by side. */
export const maxMerged = 20;

const canTake = ({ Type, ReadOnly }: Field) => !ReadOnly && Type !== "File" && Type !== "Responsibility";

/** A value as another record is given it. Rows become new ones. */
function copyOf({ Type, Fields = [] }: Field, value: unknown) {
  if (Type !== "Table") return value ?? null;
  const cellsOf = (values: Values = {}) => Object.fromEntries(Fields.filter(canTake).map(({ Key }) => [Key, values[Key] ?? null]));
  return ((value ?? []) as Row[]).map((row) => ({ Values: cellsOf(row.Values) }));
}

export function MergeDialog({ definition, entity: key, records: selected, onLeft, onClose }: BulkProps & { definition: RecordForm }) {
  const counted = useCounted();
  const [ids] = useState(() => selected.map(({ Id }) => Id));
  const whole = useRead("records.query", { key, body: { Filter: "record.Id in params.ids", Params: { ids } } });
  const [keptId, setKeptId] = useState<string>();
  const [picks, setPicks] = useState<Record<string, string>>({});
  const [Reason, setReason] = useInputState("Entered more than once");
  const merge = useWrite("records.merge", {
    done: "The records are merged.",
    inline: true,
    onSuccess() {
      onLeft([]);
      onClose();
    },
  });

  const records = whole.data?.Items ?? [];
  const kept = records.find(({ Id }) => Id === keptId) ?? records[0];
  const valueOf = (record: EntityRecord | undefined, field: Field) => copyOf(field, record?.Values?.[field.Key]);
  const differing = (definition.Fields ?? []).filter((field) =>
    records.some((record) => !sameJson(valueOf(record, field), valueOf(kept, field))),
  );

  /** Until the user picks, the kept record's gaps are filled from the others, though not with a reference to one of them. */
  function giverOf(field: Field) {
    const fills = (record: EntityRecord | undefined) => !isEmpty(valueOf(record, field)) && !ids.includes(valueOf(record, field) as string);
    if (!canTake(field)) return kept;
    return records.find(({ Id }) => Id === picks[field.Key]) ?? [kept, ...records].find(fills) ?? kept;
  }

  function submit() {
    if (!kept) return;
    const taken = differing.filter((field) => giverOf(field) !== kept).map((field) => [field.Key, valueOf(giverOf(field), field)]);
    const Target = { Id: kept.Id, RowVersion: kept.RowVersion, Values: Object.fromEntries(taken) as Values };
    const Sources = records.filter((record) => record !== kept).map(({ Id, RowVersion }) => ({ Id, RowVersion }));
    merge.mutate({ key, body: { Target, Sources, Reason } });
  }

  const comparison = (
    <Table.ScrollContainer
      minWidth={80 + records.length * 118}
      maxHeight="calc(92dvh - 330px)"
      type="native"
      className={classes.comparison}
    >
      <Table aria-label="Values to keep" layout="fixed" stickyHeader>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={{ base: 80, sm: 130 }}>Record to keep</Table.Th>
            {records.map((record) => (
              <Table.Th key={record.Id} scope="col">
                <Radio
                  size="xs"
                  name="kept"
                  label={recordName(record)}
                  description={record.Number}
                  checked={record === kept}
                  onChange={() => setKeptId(record.Id)}
                />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {differing.map((field) => (
            <Table.Tr key={field.Key}>
              <Table.Th scope="row">{labelOf(field)}</Table.Th>
              {records.map((record) => {
                const value = record.Values?.[field.Key];
                return (
                  <Table.Td key={record.Id} data-chosen={record === giverOf(field) || undefined}>
                    <Radio
                      size="xs"
                      name={`field-${field.Key}`}
                      disabled={!canTake(field)}
                      checked={record === giverOf(field)}
                      onChange={() => setPicks({ ...picks, [field.Key]: record.Id })}
                      label={
                        <>
                          <VisuallyHidden>{`${labelOf(field)} of ${record.Number}: `}</VisuallyHidden>
                          {isEmpty(value) ? (
                            "Empty"
                          ) : (
                            <FieldValue field={field} value={value} compact={field.Type === "Markdown" || field.Type === "Json"} />
                          )}
                        </>
                      }
                    />
                  </Table.Td>
                );
              })}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );

  return (
    <FormDialog
      title={`Merge ${counted(records.length || ids.length)}`}
      action={`Merge into ${kept?.Number ?? "one"}`}
      size={Math.min(280 + ids.length * 240, 1100)}
      busy={merge.isPending}
      disabled={records.length < 2}
      onSubmit={submit}
      onClose={onClose}
    >
      <Text>
        Choose the record to keep, and its values where they differ. The others are archived, and their comments, files, tags and references
        go to the one that is kept.
      </Text>
      <Loaded query={whole}>{() => comparison}</Loaded>
      <TextInput label="Reason" withAsterisk maxLength={1000} value={Reason} onChange={setReason} />
      <ErrorAlert error={merge.error} />
    </FormDialog>
  );
}
