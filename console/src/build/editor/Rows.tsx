import { closestCenter, DndContext, KeyboardSensor, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { arrayMove, SortableContext, sortableKeyboardCoordinates, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { Button, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUrlState } from "@/ui/useUrlState";
import { type Binding, isWithin, itemsOf } from "./binding";
import classes from "./editor.module.css";
import { Row } from "./Row";

interface RowsProps<T> {
  bind: Binding<T[] | undefined>;
  noun: string;
  /** What "Add" adds, or else a control of one's own that calls `add`. */
  blank?: T;
  adder?: (add: (item: T) => void) => ReactNode;
  /** With it, a row is one line that opens. Without it, its inputs always show. */
  summary?: (item: T) => ReactNode;
  /** For screen readers. By default a row goes by its number. */
  nameOf?: (item: T) => string;
  /** Whether the rows can be dragged into another order. */
  ordered?: boolean;
  /** Mends what refers to a row that is about to go. It can also refuse. */
  onRemove?: (item: T) => boolean | Promise<boolean>;
  empty?: string;
  children: (item: Binding<T>) => ReactNode;
}

/** Edits a list. The address says which row is open. */
export function Rows<T>({ bind, noun, blank, adder, summary, nameOf, ordered, onRemove, empty, children }: RowsProps<T>) {
  const items = itemsOf(bind);
  const [opened, open] = useUrlState("open", "");
  const [known, setIds] = useState<number[]>([]);
  const [added, setAdded] = useState<number>();
  const highest = Math.max(0, ...known);
  const ids = items.map((_, place) => known[place] ?? highest + 1 + place);
  const sensors = useSensors(useSensor(PointerSensor), useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }));
  const close = () => opened.startsWith(`${bind.path}[`) && open(bind.path);

  function add(item: T) {
    const id = Math.max(0, ...ids) + 1;
    bind.update((list = []) => [...list, item]);
    setIds([...ids, id]);
    setAdded(id);
    if (summary) open(`${bind.path}[${items.length}]`);
  }
  async function remove(item: T, place: number) {
    if (onRemove && !(await onRemove(item))) return;
    bind.update((list) => list?.toSpliced(place, 1));
    setIds(ids.toSpliced(place, 1));
    close();
  }
  function move(from: number, to: number) {
    if (to < 0 || to === from) return;
    bind.update((list = []) => arrayMove(list, from, to));
    setIds(arrayMove(ids, from, to));
    close();
  }

  return (
    <div className={classes.rows}>
      <DndContext
        sensors={sensors}
        collisionDetection={closestCenter}
        onDragEnd={({ active, over }) => move(ids.indexOf(Number(active.id)), ids.indexOf(Number(over?.id)))}
      >
        <SortableContext items={ids} strategy={verticalListSortingStrategy}>
          {items.map((item, place) => {
            const id = ids[place] ?? 0;
            const isOpen = !summary || isWithin(opened, item.path);
            return (
              <Row
                key={id}
                id={id}
                name={nameOf?.(item.value) ?? `${noun} ${place + 1}`}
                summary={summary?.(item.value)}
                ordered={ordered}
                invalid={Boolean(item.error)}
                fresh={id === added}
                onToggle={() => open(isOpen ? bind.path : item.path)}
                onRemove={() => void remove(item.value, place)}
              >
                {isOpen && children(item)}
              </Row>
            );
          })}
        </SortableContext>
      </DndContext>
      <div className={classes.adder}>
        {adder?.(add)}
        {blank !== undefined && (
          <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => add(blank)}>
            Add {noun}
          </Button>
        )}
        {items.length === 0 && empty && <Text c="dimmed">{empty}</Text>}
      </div>
    </div>
  );
}
