import { Divider, SegmentedControl, Select } from "@mantine/core";
import { useState } from "react";
import { type Body, call, notify, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { type Field, isEmpty, useValuesForm, ValuesForm } from "@/fields";
import { stacked } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { FormDialog } from "@/ui/FormDialog";
import { useUrlState } from "@/ui/useUrlState";
import { saveTogether } from "@/work/saveTogether";
import { useBoard } from "./board";
import { choiceField, descriptionField, dueField, recordErrors, subjectField } from "./itemFields";

/** Adds an item for a record that exists, for a new one, or with just a subject. */
export default function AddDialog({ status, onClose }: { status: string; onClose: () => void }) {
  const board = useBoard();
  const { may, recordTypes } = useSession();
  const [shownCycle] = useUrlState("cycle", "");
  const types = recordTypes.filter(({ Key }) => board.Targets?.includes(Key));
  const [entity, setEntity] = useState(types[0]?.Key ?? "");
  const noun = labelOf(types.find(({ Key }) => Key === entity) ?? { Key: entity });
  const sources = [
    board.SelfContained && { value: "subject", label: "Just a subject" },
    may("Create", entity) && { value: "new", label: `New ${noun}` },
    may("View", entity) && { value: "existing", label: `Existing ${noun}` },
  ].filter((source) => source !== false);
  const [chosen, setChosen] = useState("");
  const source = (sources.find(({ value }) => value === chosen) ?? sources[0])?.value;

  const definition = useRead("records.form", source === "new" ? { key: entity } : null).data;
  const initial = board.Statuses?.filter(({ Kind }) => Kind === "Initial") ?? [];
  const about: Record<string, Field[]> = {
    subject: [{ ...subjectField, Required: true }, descriptionField],
    existing: [{ Key: "Target", DisplayName: noun, Type: "Reference", Target: entity, Required: true }],
  };
  const head = useValuesForm({ fields: about[source ?? ""] ?? [] });
  const record = useValuesForm({
    fields: definition?.Fields ?? [],
    owner: { kind: "EntityInstance", key: entity },
    errorPrefix: recordErrors,
  });
  const place = useValuesForm({
    fields: [
      ...(initial.length > 1 ? [{ ...choiceField("Status", initial), Required: true }] : []),
      ...(board.openCycles.length > 0 ? [choiceField("Cycle", board.openCycles)] : []),
      dueField,
    ],
    given: { Status: status, ...(board.openCycles.some(({ Key }) => Key === shownCycle) && { Cycle: shownCycle }) },
  });
  const data = useValuesForm({ fields: board.fields, owner: { kind: "BoardItem", key: board.Key } });

  const submit = saveTogether([[head], [record, recordErrors], [place], [data]], async () => {
    const { Target, ...members } = { ...head.changed, ...place.changed };
    const body: Body<"items.add"> = Object.fromEntries(Object.entries(members).filter(([, value]) => !isEmpty(value)));
    if (source === "existing" && typeof Target !== "string") throw new Error(`Choose the ${noun} to add.`);
    if (source === "existing") body.Target = { Entity: entity, Id: Target as string };
    if (source === "new") body.Record = { Entity: entity, Values: record.changed };
    const item = await call("items.add", { key: board.Key, body: { ...body, Values: data.changed } });
    notify(`${item.Number ?? "The item"} is added.`);
    onClose();
  });
  const dirty = [head, record, place, data].some((form) => form.dirty);
  return (
    <FormDialog
      size={640}
      title={`Add to ${labelOf(board)}`}
      action="Add item"
      dirty={dirty}
      busy={head.saving}
      onSubmit={submit}
      onClose={onClose}
    >
      {sources.length > 1 && <SegmentedControl aria-label="What to add" data={sources} value={source} onChange={setChosen} />}
      {types.length > 1 && source !== "subject" && (
        <Select
          label="Kind of record"
          allowDeselect={false}
          data={types.map((type) => ({ value: type.Key, label: labelOf(type) }))}
          value={entity}
          onChange={(key) => {
            head.discard("Target");
            setEntity(key ?? entity);
          }}
        />
      )}
      {(head.fields.length > 0 || head.problems.length > 0) && (
        <ValuesForm form={head} layout={stacked("Subject", "Target", "Description")} />
      )}
      {source === "new" && (
        <>
          <ValuesForm form={record} layout={definition?.Layout} />
          <Divider label="On the board" labelPosition="left" />
        </>
      )}
      <ValuesForm form={place} />
      {board.fields.length > 0 && <ValuesForm form={data} />}
    </FormDialog>
  );
}
