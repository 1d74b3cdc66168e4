import { Menu, type MenuProps, Text } from "@mantine/core";
import { ArrowDownToLine, ArrowRight, ArrowUpToLine, Ban, IterationCw, MessageSquareText, PencilLine } from "lucide-react";
import type { ReactNode } from "react";
import { call, notifyError, useRead, useWrite } from "@/api";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { withinWindow } from "@/work/menus";
import { type BoardItem, statusOf, useBoard } from "../board";
import { useMover } from "./Mover";
import { transitionName, wayOf } from "./ways";

interface MoveMenuProps extends Pick<MenuProps, "opened" | "onClose"> {
  item: BoardItem;
  /** Has the focus follow the item's card. */
  keepFocus?: boolean;
}

/** The moves of an item, for those who do not drag. `children` is its button. */
export function MoveMenu({ item, keepFocus, children, ...state }: MoveMenuProps & { children: ReactNode }) {
  return (
    <Menu {...state} width={280} zIndex={210} middlewares={withinWindow}>
      <Menu.Target>{children}</Menu.Target>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
        <Moves item={item} keepFocus={keepFocus} />
      </Menu.Dropdown>
    </Menu>
  );
}

const icons = { open: <ArrowRight />, asks: <PencilLine />, refused: <Ban /> };

function Moves({ item, keepFocus }: MoveMenuProps) {
  const board = useBoard();
  const { move, ask } = useMover();
  const { data, error } = useRead("items.moves", { key: board.Key, id: item.Id });
  const ways = data?.Items.map((verdict) => ({ ...wayOf(board, verdict), verdict }));
  const possible = ways?.find(({ kind }) => kind !== "refused")?.verdict;

  async function moveToTop() {
    const [top] = (await call("items.query", { key: board.Key, body: { Statuses: [item.Status], Limit: 1 } })).Items;
    if (top && top.Id !== item.Id) await move({ item, keepFocus, to: item.Status, neighbours: { BeforeItemId: top.Id } });
  }

  // Entries that came later would shift these under the pointer.
  if (!ways && !error) return <Menu.Label aria-busy>Checking the rules…</Menu.Label>;
  return (
    <>
      <Menu.Label>Move to</Menu.Label>
      <ErrorAlert error={error} />
      {ways?.length === 0 && (
        <Text c="dimmed" px="sm" py={6}>
          No transition leads out of this status.
        </Text>
      )}
      {ways?.map(({ kind, words, verdict }, place) => (
        // One that is refused stays in the keyboard's way, so that its reason is read out.
        <Menu.Item
          key={place}
          leftSection={icons[kind]}
          aria-disabled={kind === "refused"}
          closeMenuOnClick={kind !== "refused"}
          c={kind === "refused" ? "dimmed" : undefined}
          rightSection={
            <Text size="xs" c="dimmed">
              {transitionName(board, verdict)}
            </Text>
          }
          onClick={() => kind !== "refused" && void move({ item, keepFocus, to: verdict.ToStatus, transition: verdict.Transition })}
        >
          {labelOf(statusOf(board, verdict.ToStatus))}
          {kind !== "open" && (
            <Text size="xs" c="dimmed">
              {words}
            </Text>
          )}
        </Menu.Item>
      ))}
      {possible && (
        <Menu.Item
          leftSection={<MessageSquareText />}
          onClick={() => ask({ item, keepFocus, to: possible.ToStatus, transition: possible.Transition })}
        >
          Move with a reason or data…
        </Menu.Item>
      )}
      <Menu.Divider />
      <Menu.Item leftSection={<ArrowUpToLine />} onClick={() => void moveToTop().catch(notifyError)}>
        Top of the column
      </Menu.Item>
      <Menu.Item leftSection={<ArrowDownToLine />} onClick={() => void move({ item, keepFocus, to: item.Status })}>
        End of the column
      </Menu.Item>
      <Cycles item={item} />
    </>
  );
}

function Cycles({ item }: { item: BoardItem }) {
  const { Key: key, openCycles } = useBoard();
  const assign = useWrite("items.assignCycle");
  const others = [...openCycles, { Key: "", DisplayName: "No cycle" }].filter(({ Key }) => Key !== (item.Cycle ?? ""));
  if (item.ClosedAt || others.length === 0) return null;
  return (
    <>
      <Menu.Divider />
      <Menu.Label>Put in a cycle</Menu.Label>
      {others.map((cycle) => (
        <Menu.Item
          key={cycle.Key}
          leftSection={<IterationCw />}
          onClick={() => assign.mutate({ key, id: item.Id, body: { RowVersion: item.RowVersion, Cycle: cycle.Key } })}
        >
          {labelOf(cycle)}
        </Menu.Item>
      ))}
    </>
  );
}
