import { Accordion, Alert, Anchor, Select, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { type Body, call, notify, parseJson, useLive, useRead } from "@/api";
import { useValuesForm, ValuesForm } from "@/fields";
import { refreshIfStale } from "@/fields/stale";
import { stacked } from "@/fields/ValuesDialog";
import { humanize, labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { FormDialog } from "@/ui/FormDialog";
import { saveTogether } from "@/work/saveTogether";
import { type BoardItem, statusOf, useBoard } from "../board";
import { recordErrors } from "../itemFields";
import { ItemPicker } from "../ItemPicker";
import type { Move } from "./Mover";
import { transitionName, wayOf } from "./ways";

/** The form of an item's target, if the user may change that. */
function useTargetForm({ Target }: BoardItem) {
  const { targets } = useBoard();
  const args = Target?.Entity && Target.Id ? { key: Target.Entity, id: Target.Id } : null;
  const record = useRead("records.get", args && { ...args, WithActions: true }).data;
  useLive({ id: Target?.Id ?? "none" }, ["records.get"]);
  const definition = record?.Actions?.includes("Update") ? targets.find(({ Key }) => Key === args?.key) : undefined;
  const form = useValuesForm({
    fields: definition?.Fields ?? [],
    stored: record?.Values ?? {},
    readOnly: record?.ReadOnly,
    owner: args ? { kind: "EntityInstance", ...args } : undefined,
    errorPrefix: recordErrors,
  });
  const update = args && form.dirty ? { Entity: args.key, Id: args.id, RowVersion: record?.RowVersion, Values: form.changed } : undefined;
  return { form, record, definition, update };
}

/** A move with all that can come with it: a reason, links, Board Data, and a change of the target. */
export default function MoveDialog({ move, onClose }: { move: Move; onClose: () => void }) {
  const board = useBoard();
  const args = { key: board.Key, id: move.item.Id };
  const item = useRead("items.get", { ...args, WithActions: true }).data ?? move.item;
  const verdicts = useRead("items.moves", args).data?.Items.filter((verdict) => wayOf(board, verdict).kind !== "refused") ?? [];
  const [transition, setTransition] = useState(move.transition);
  const declared = board.Transitions?.find(({ Key }) => Key === transition);
  const to = declared?.To ?? move.to;
  const column = labelOf(statusOf(board, to));
  const needed = (declared?.Links ?? []).flatMap(({ Count = 1, ...kind }) => Array.from({ length: Count }, () => kind));
  const [linked, setLinked] = useState<Record<string, string | null>>({});

  const why = useValuesForm({ fields: [{ Key: "Reason", Type: "String", Description: "It is kept in the item's history." }] });
  const data = useValuesForm({
    fields: board.dataFields,
    stored: item.Values ?? {},
    readOnly: item.ReadOnly,
    owner: { kind: "BoardItem", ...args },
  });
  const target = useTargetForm(item);
  const body: Body<"items.move"> = {
    RowVersion: item.RowVersion,
    ToStatus: to,
    Transition: transition,
    ...(to === move.to && move.neighbours),
    Values: data.changed,
    Record: target.update,
    Links: needed.map((kind, place) => ({ ...kind, ItemId: linked[`${transition}.${place}`] ?? "" })).filter(({ ItemId }) => ItemId),
  };
  // The versions are left out of the trial, which then holds for whatever is stored.
  const [tried] = useDebouncedValue(JSON.stringify({ ...body, RowVersion: "" }), 300);
  const trial = useRead(
    "items.validateMove",
    { ...args, body: parseJson(tried) as typeof body },
    { keepPrevious: true, paused: why.saving },
  ).data;
  const forms = [why, data, target.form];
  const told = forms.flatMap(({ problems }) => problems.map(({ problem }) => problem.Message));
  const obstacles = trial?.Errors?.filter(({ Message }) => !told.includes(Message)) ?? [];
  const [wasRefused] = useState(() => verdicts.some((verdict) => verdict.Transition === transition && !verdict.Allowed));

  const submit = saveTogether([[why], [data], [target.form, recordErrors]], async () => {
    await call("items.move", { ...args, body: { ...body, Reason: (why.values.Reason as string | null) ?? undefined } }).catch(
      refreshIfStale,
    );
    notify(`${item.Number} was moved to ${column}.`);
    onClose();
  });
  return (
    <FormDialog
      size={640}
      title={`Move ${item.Number} to ${column}`}
      action="Move"
      dirty={forms.some(({ dirty }) => dirty)}
      busy={why.saving}
      disabled={forms.some(({ conflicts }) => conflicts.length > 0)}
      onSubmit={submit}
      onClose={onClose}
    >
      {obstacles.length > 0 && (
        <Alert color="yellow" icon={<TriangleAlert />} p="sm">
          {obstacles.map(({ Message }, place) => (
            <div key={place}>{Message}</div>
          ))}
        </Alert>
      )}
      {trial?.Allowed && wasRefused && (
        <Alert color="teal" icon={<CircleCheck />} p="sm">
          Nothing stands in the way now.
        </Alert>
      )}
      {verdicts.length > 1 && (
        <Select
          label="Transition"
          allowDeselect={false}
          data={verdicts.map((verdict) => ({
            value: verdict.Transition ?? "",
            label: `${transitionName(board, verdict)}, to ${labelOf(statusOf(board, verdict.ToStatus))}`,
          }))}
          value={transition}
          onChange={(key) => setTransition(key ?? transition)}
        />
      )}
      <ValuesForm form={why} layout={stacked("Reason")} />
      {needed.map(({ Relation, Direction }, place) => (
        <ItemPicker
          key={place}
          label={Direction === "Incoming" ? `Item that ${humanize(Relation).toLowerCase()} this one` : humanize(Relation)}
          boardKey={board.Key}
          except={item.Id}
          value={linked[`${transition}.${place}`] ?? null}
          onChange={(id) => setLinked({ ...linked, [`${transition}.${place}`]: id })}
        />
      ))}
      {board.dataFields.length > 0 && <ValuesForm form={data} />}
      {target.definition && target.record && (
        <Accordion variant="contained" defaultValue={wasRefused ? "target" : null}>
          <Accordion.Item value="target">
            <Accordion.Control>
              <Text fw={500}>Change {target.record.Number} in the same step</Text>
            </Accordion.Control>
            <Accordion.Panel>
              <ValuesForm form={target.form} layout={target.definition.Layout} />
              <Text mt="sm">
                <Anchor href={paths.record(target.definition.Key, target.record.Id)} target="_blank">
                  Open {target.record.Number} in a new tab
                </Anchor>
              </Text>
            </Accordion.Panel>
          </Accordion.Item>
        </Accordion>
      )}
    </FormDialog>
  );
}
