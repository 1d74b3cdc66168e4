import { ActionIcon, Button, Group, Menu, Progress, Text } from "@mantine/core";
import { Ellipsis, IterationCw, MoveRight, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, usePages, useRead, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import type { Field } from "@/fields";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Page } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { type Cycle, statusOf, useBoard } from "../board";
import { BoardScope, boardsCrumb } from "../BoardScope";
import { RolloverDialog } from "./RolloverDialog";

const tones = { Planned: "neutral", Active: "active", Closed: "good" } as const;
const keyField: Field = {
  Key: "Key",
  Type: "String",
  Required: true,
  Description: "Letters, digits and the signs _.- as in sprint-12. It cannot be changed.",
};
const fields: Field[] = [
  { Key: "DisplayName", DisplayName: "Name", Type: "String" },
  { Key: "Goal", Type: "Text" },
  { Key: "StartsAt", DisplayName: "Starts", Type: "DateTime" },
  { Key: "EndsAt", DisplayName: "Ends", Type: "DateTime" },
];

type Dialog = "plan" | "edit" | "close" | "move";

export default function CyclesPage() {
  return (
    <BoardScope>
      <Cycles />
    </BoardScope>
  );
}

/** Counts the open and the closed items of each cycle. */
function useCounts(cycles: Cycle[]) {
  const board = useBoard();
  const body = {
    Filter: "item.Cycle in params.keys",
    Params: { keys: cycles.map(({ Key }) => Key) },
    GroupBy: [{ Field: "Cycle" }, { Field: "Status" }],
  };
  const rows = useRead("items.aggregate", cycles.length > 0 ? { key: board.Key, body } : null, { keepPrevious: true }).data?.Items ?? [];
  return (cycle: Cycle) => {
    const counts = { open: 0, closed: 0 };
    for (const { Keys = [], Values = [] } of rows) {
      if (Keys[0] === cycle.Key) counts[statusOf(board, Keys[1] as string).Kind === "Terminal" ? "closed" : "open"] += Number(Values[0]);
    }
    return counts;
  };
}

function Cycles() {
  const board = useBoard();
  const key = board.Key;
  const format = useFormat();
  const list = usePages("cycles.list", { key });
  const countsOf = useCounts(list.items);
  const [dialog, setDialog] = useState<{ kind: Dialog; cycle?: string }>();
  const chosen = list.items.find(({ Key }) => Key === dialog?.cycle);
  const close = () => setDialog(undefined);
  const day = (at: string | null | undefined) => (at ? format.date(format.split(at).date) : "…");
  return (
    <Page
      title="Cycles"
      crumbs={[boardsCrumb, { label: labelOf(board), to: paths.board(key) }]}
      actions={
        board.CanManageCycles && (
          <Button leftSection={<Plus />} onClick={() => setDialog({ kind: "plan" })}>
            Plan a cycle
          </Button>
        )
      }
    >
      <PagedTable
        label="Cycles"
        list={list}
        rowKey={({ Key }) => Key}
        rowLink={({ Key }) => paths.board(key, { cycle: Key })}
        empty={
          <EmptyState icon={IterationCw} title="No cycles yet">
            A cycle is a stretch of work, such as a sprint. Once one is planned, put items in it from their menus on the board.
          </EmptyState>
        }
        columns={[
          {
            title: "Cycle",
            cell: (cycle) => (
              <>
                {labelOf(cycle)}
                <Text c="dimmed" lineClamp={2}>
                  {cycle.Goal}
                </Text>
              </>
            ),
          },
          { title: "State", cell: ({ State = "Planned" }) => <StatusBadge tone={tones[State]}>{State}</StatusBadge> },
          { title: "Dates", wideOnly: true, cell: ({ StartsAt, EndsAt }) => (StartsAt ?? EndsAt) && `${day(StartsAt)} – ${day(EndsAt)}` },
          {
            title: "Progress",
            wideOnly: true,
            width: 260,
            cell(cycle) {
              const { open, closed } = countsOf(cycle);
              return (
                <Group gap="xs" wrap="nowrap">
                  <Progress aria-label="Closed items" w={100} size="sm" color="teal" value={(100 * closed) / (open + closed || 1)} />
                  <Text c="dimmed">
                    {open + closed > 0 ? `${format.number(closed)} of ${format.number(open + closed)} closed` : "No items"}
                  </Text>
                </Group>
              );
            },
          },
          {
            title: "Actions",
            untitled: true,
            cell: (cycle) => board.CanManageCycles && <Actions cycle={cycle} open={(kind) => setDialog({ kind, cycle: cycle.Key })} />,
          },
        ]}
      />
      {dialog?.kind === "plan" && (
        <ValuesDialog
          title="Plan a cycle"
          action="Plan"
          fields={[keyField, ...fields]}
          save={(values) => call("cycles.create", { key, body: { Key: "", ...values } })}
          onClose={close}
        />
      )}
      {dialog?.kind === "edit" && chosen && (
        <ValuesDialog
          title={`Edit ${labelOf(chosen)}`}
          fields={fields}
          stored={chosen}
          save={(values) => call("cycles.replace", { key, cycle: chosen.Key, body: { ...chosen, ...values } })}
          onClose={close}
        />
      )}
      {(dialog?.kind === "close" || dialog?.kind === "move") && chosen && (
        <RolloverDialog cycle={chosen} closing={dialog.kind === "close"} onClose={close} />
      )}
    </Page>
  );
}

function Actions({ cycle, open }: { cycle: Cycle; open: (dialog: Dialog) => void }) {
  const name = labelOf(cycle);
  const args = { key: useBoard().Key, cycle: cycle.Key, body: { RowVersion: cycle.RowVersion ?? "" } };
  const start = useWrite("cycles.start", { done: `${name} has started.` });
  const remove = () => confirm({ title: `Delete ${name}?`, action: "Delete", danger: true, run: () => call("cycles.delete", args) });
  if (cycle.State === "Closed") return null;
  const planned = cycle.State === "Planned";
  return (
    <Group gap={4} justify="end" wrap="nowrap">
      <Button variant="default" size="xs" loading={start.isPending} onClick={() => (planned ? start.mutate(args) : open("close"))}>
        {planned ? "Start" : "Close…"}
      </Button>
      <Menu>
        <Menu.Target>
          <ActionIcon aria-label={`More for ${name}`}>
            <Ellipsis />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Pencil />} onClick={() => open("edit")}>
            Edit…
          </Menu.Item>
          <Menu.Item leftSection={<MoveRight />} onClick={() => open("move")}>
            Move its open items…
          </Menu.Item>
          {planned && (
            <Menu.Item c="var(--mantine-color-error)" leftSection={<Trash2 />} onClick={() => void remove()}>
              Delete…
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}
