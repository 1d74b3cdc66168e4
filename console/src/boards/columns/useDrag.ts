// dnd-kit's sensors tell when a card is picked up and dropped. Where it would land is kept here, since most cards are not rendered.
import {
  type CollisionDetection,
  type DndContextProps,
  KeyboardSensor,
  MouseSensor,
  TouchSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { useWindowEvent } from "@mantine/hooks";
import { useMemo, useState } from "react";
import { sameJson, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { type BoardItem, statusOf, titleOf, useBoard } from "../board";
import { useMover } from "../moving/Mover";
import { wayTo } from "../moving/ways";

/** A column, and how many of its cards are above the place. The dragged card counts too. */
interface Spot {
  status: string;
  gap: number;
}

interface Drag {
  item: BoardItem;
  byKeyboard: boolean;
  spot?: Spot;
}

const spotAtPointer: CollisionDetection = ({ pointerCoordinates: pointer }) => {
  const column = pointer && document.elementsFromPoint(pointer.x, pointer.y).find((element) => element.matches("[data-column]"));
  if (!pointer || !(column instanceof HTMLElement)) return [];
  const above = [...column.querySelectorAll<HTMLElement>("[data-card]")].findLast((card) => {
    const { top, height } = card.getBoundingClientRect();
    return top + height / 2 < pointer.y;
  });
  const status = column.dataset.column ?? "";
  return [{ id: status, data: { status, gap: above ? Number(above.dataset.index) + 1 : 0 } satisfies Spot }];
};

const silent = () => undefined;
const mouse = { activationConstraint: { distance: 5 } };
const touch = { activationConstraint: { delay: 300, tolerance: 8 } };
const keyboard = { coordinateGetter: silent, keyboardCodes: { start: ["Space"], cancel: ["Escape", "Tab"], end: ["Space", "Enter"] } };
const accessibility = {
  // The verdicts come a moment after the card is picked up, so the announcements are made from the state instead.
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
  screenReaderInstructions: {
    draggable: "Press Space to pick up the card, the arrow keys to move it, and Space to drop it. Escape cancels.",
  },
};
const steps: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function useDrag() {
  const board = useBoard();
  const { move } = useMover();
  const [drag, setDrag] = useState<Drag>();
  const [outcome, setOutcome] = useState("");
  const [loaded] = useState(() => new Map<string, BoardItem[]>());
  const sensors = useSensors(useSensor(MouseSensor, mouse), useSensor(TouchSensor, touch), useSensor(KeyboardSensor, keyboard));
  const item = drag?.item;
  const verdicts = useRead("items.moves", item ? { key: board.Key, id: item.Id } : null).data?.Items;
  const ways = useMemo(
    () => item && verdicts && Object.fromEntries(board.Statuses?.map(({ Key }) => [Key, wayTo(board, item, Key, verdicts)]) ?? []),
    [board, item, verdicts],
  );

  const cardsOf = (status: string) => loaded.get(status) ?? [];
  const othersOf = (status: string) => cardsOf(status).filter(({ Id }) => Id !== item?.Id);
  const ownPlace = (status: string) => cardsOf(status).findIndex(({ Id }) => Id === item?.Id);
  /** How many other cards are above a spot. */
  const rankOf = ({ status, gap }: Spot) => (ownPlace(status) >= 0 && gap > ownPlace(status) ? gap - 1 : gap);

  useWindowEvent("keydown", (event) => {
    const step = steps[event.key];
    if (!step || !drag?.byKeyboard || !drag.spot) return;
    event.preventDefault();
    const keys = board.Statuses?.map(({ Key }) => Key) ?? [];
    const status = keys[keys.indexOf(drag.spot.status) + step[0]] ?? drag.spot.status;
    const rank = status === drag.spot.status ? Math.max(0, Math.min(rankOf(drag.spot) + step[1], othersOf(status).length)) : 0;
    setDrag({ ...drag, spot: { status, gap: ownPlace(status) >= 0 && rank > ownPlace(status) ? rank + 1 : rank } });
  });

  function drop() {
    setDrag(undefined);
    const spot = drag?.spot;
    if (!drag || !spot || rankOf(spot) === ownPlace(spot.status)) return setOutcome("The card stays where it was.");
    const [others, rank] = [othersOf(spot.status), rankOf(spot)];
    const neighbours = rank < others.length ? { BeforeItemId: others[rank]?.Id } : { AfterItemId: others.at(-1)?.Id };
    setOutcome("");
    return void move({ item: drag.item, to: spot.status, neighbours, keepFocus: drag.byKeyboard }).then(setOutcome);
  }

  function describe({ item: held, spot }: Drag) {
    if (!spot) return `${titleOf(held)} is over no column.`;
    const [way, column] = [ways?.[spot.status], labelOf(statusOf(board, spot.status))];
    if (way?.kind === "refused") return `${titleOf(held)} cannot go to ${column}. ${way.words}`;
    return `${titleOf(held)}: ${column}, position ${rankOf(spot) + 1}.${way?.kind === "asks" ? ` It needs more first. ${way.words}` : ""}`;
  }

  const context: DndContextProps = {
    sensors,
    accessibility,
    collisionDetection: spotAtPointer,
    autoScroll: !drag?.byKeyboard,
    onDragStart({ active, activatorEvent }) {
      const held = active.data.current?.item as BoardItem;
      const gap = cardsOf(held.Status).findIndex(({ Id }) => Id === held.Id);
      setDrag({ item: held, byKeyboard: activatorEvent instanceof KeyboardEvent, spot: { status: held.Status, gap } });
    },
    onDragMove({ collisions }) {
      const spot = collisions?.[0]?.data as Spot | undefined;
      setDrag((now) => (!now || now.byKeyboard || sameJson(now.spot, spot) ? now : { ...now, spot }));
    },
    onDragEnd: drop,
    onDragCancel() {
      setDrag(undefined);
      setOutcome("Cancelled. The card stays where it was.");
    },
  };
  return { drag, ways, loaded, context, announcement: drag ? describe(drag) : outcome };
}
