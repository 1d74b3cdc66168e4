import { ActionIcon, Menu, Select, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { call, type Item, notify, readOptions, type RecordForm, useLive, useRead, type Values } from "@/api";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUrlState } from "@/ui/useUrlState";
import { Part } from "./Part";
import classes from "./record.module.css";
import { numberOf, type Shown } from "./shown";

type Board = Item<"boards.outlines">;

/** A record's passes over boards, and the way onto those that it is not on. */
export function BoardItems(shown: Shown) {
  const { definition, record } = shown;
  const boards = useRead("boards.outlines", {}).data?.Items.filter(({ Targets }) => Targets?.includes(definition.Key)) ?? [];
  const list = useRead("records.boardItems", boards.length > 0 ? { key: definition.Key, id: record.Id } : null);
  useLive({ types: ["board"], id: record.Id }, ["records.boardItems", "records.get", "actions.ofRecord"]);
  const items = list.data?.Items ?? [];
  const forms = useQueries({ queries: boards.map(({ Key }) => readOptions("boards.form", { key: Key })) });
  const open = boards.flatMap((board, place) => {
    const form = forms[place]?.data;
    const isOn = items.some((item) => item.Board === board.Key && !item.ClosedAt && !item.ArchivedAt);
    return list.data && form?.Actions?.includes("Create") && !board.Inactive && !isOn && !record.ArchivedAt ? [{ board, form }] : [];
  });
  const [adding, setAdding] = useUrlState("board", "");
  const chosen = open.find(({ board }) => board.Key === adding);
  if (boards.length === 0) return null;

  return (
    <Part
      title="Boards"
      action={
        open.length > 0 && (
          <Menu>
            <Menu.Target>
              <ActionIcon size="sm" aria-label="Add to a board" title="Add to a board">
                <Plus size={14} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown miw={160}>
              {open.map(({ board }) => (
                <Menu.Item key={board.Key} onClick={() => setAdding(board.Key)}>
                  {labelOf(board)}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        )
      }
    >
      <ErrorAlert error={list.error} />
      {list.data && items.length === 0 && <Text c="dimmed">On no board</Text>}
      {items.map((item) => {
        const board = boards.find(({ Key }) => Key === item.Board);
        const status = board?.Statuses?.find(({ Key }) => Key === item.Status) ?? { Key: item.Status };
        return (
          <Link key={item.Id} to={paths.item(item.Board, item.Id)} className={classes.link}>
            <Text span c="dimmed" flex="none">
              {item.Number}
            </Text>
            <Text span truncate flex={1}>
              {labelOf(board ?? { Key: item.Board })}
            </Text>
            <StatusBadge tone={item.ArchivedAt ? "neutral" : item.ClosedAt ? "good" : "active"}>
              {item.ArchivedAt ? "Removed" : labelOf(status)}
            </StatusBadge>
          </Link>
        );
      })}
      {chosen && <AddDialog {...shown} {...chosen} onClose={() => setAdding("")} />}
    </Part>
  );
}

function AddDialog({ definition, record, board, form: data, onClose }: Shown & { board: Board; form: RecordForm; onClose: () => void }) {
  const starts = board.Statuses?.filter(({ Kind }) => Kind === "Initial") ?? [];
  const [status, setStatus] = useState(starts[0]?.Key);
  const fields =
    data.Fields?.filter(({ Type, ReadOnly }) => !ReadOnly && (Type !== "Responsibility" || data.Actions?.includes("Assign"))) ?? [];
  async function add(values: Values) {
    const Target = { Entity: definition.Key, Id: record.Id };
    await call("items.add", { key: board.Key, body: { Target, Status: status, Values: values } });
    notify(`${numberOf(record)} is on ${labelOf(board)}.`);
  }
  return (
    <ValuesDialog
      title={`Add ${numberOf(record)} to ${labelOf(board)}`}
      action="Add"
      fields={fields}
      owner={{ kind: "BoardItem", key: board.Key }}
      errorPrefix="Values."
      save={add}
      onClose={onClose}
      before={
        <Select
          label="Starts in"
          allowDeselect={false}
          data={starts.map((start) => ({ value: start.Key, label: labelOf(start) }))}
          value={status}
          onChange={(key) => setStatus(key ?? undefined)}
        />
      }
    />
  );
}
