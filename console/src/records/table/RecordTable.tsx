import { DndContext, type DragMoveEvent, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { VisuallyHidden } from "@mantine/core";
import { type CSSProperties, type MouseEvent, useEffect, useMemo, useRef, useState } from "react";
import { useNavigate } from "react-router";
import type { EntityRecord } from "@/api";
import { recordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { ListColumn } from "../list/columns";
import type { Listing } from "../list/listing";
import type { ListState } from "../list/state";
import type { Selection } from "../list/useSelection";
import type { useTree } from "../list/useTree";
import { Header } from "./Header";
import { press } from "./keys";
import { elementIdOf, type Line, lineHeight, siblingTowards } from "./line";
import { Row } from "./Row";
import classes from "./table.module.css";
import { useColumnWidths } from "./useColumnWidths";
import { useScrolling } from "./useScrolling";

interface RecordTableProps {
  listing: Listing;
  identity: string;
  columns: ListColumn[];
  tree: ReturnType<typeof useTree>;
  archived: ListState["archived"];
  selection: Selection;
  sort: string[];
  onSort: (sort: string[]) => void;
  /** Set while the rows are still those of the query before. */
  outdated: boolean;
  hasMore: boolean;
  onNearEnd?: () => unknown;
  onRest: (ids: string[]) => void;
  /** Set if the rows can be put in another order. */
  onMove?: (record: EntityRecord, beside: string, after: boolean) => void;
}

const dragging = { activationConstraint: { distance: 4 } };
const silent = { onDragStart: () => undefined, onDragOver: () => undefined, onDragEnd: () => undefined, onDragCancel: () => undefined };

export function RecordTable(props: RecordTableProps) {
  const { listing, columns, tree, archived, selection, onMove } = props;
  const { lines } = tree;
  const { key: entity, form } = listing;
  const navigate = useNavigate();
  const [currentId, setCurrentId] = useState<string>();
  const [drop, setDrop] = useState<{ beside: Line; after: boolean }>();
  const [said, setSaid] = useState("");
  const at = useMemo(() => (currentId ? lines.findIndex(({ id }) => id === currentId) : -1), [lines, currentId]);
  const { virtualizer, items, setScroller, top, screenful } = useScrolling({ ...props, lines, kept: at });
  const { headers, total } = useColumnWidths(entity, columns);
  const movable = Boolean(onMove);
  const frame = useMemo(
    () => ({ entity, columns, parentField: form.Parent, archived, movable }),
    [entity, columns, form, archived, movable],
  );

  const table = useRef<HTMLTableElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) table.current?.focus({ preventScroll: true });
  }, []);

  function goTo(place: number) {
    setCurrentId(lines[place]?.id);
    virtualizer.scrollToIndex(place);
  }
  function open({ record, parent = "" }: Line) {
    if (record) void navigate(paths.record(entity, record.Id));
    else tree.showMore(parent);
  }
  function move({ record }: Line, beside: Line, after: boolean) {
    if (!record || !beside.record) return;
    onMove?.(record, beside.id, after);
    setSaid(`${recordName(record)} is now ${after ? "after" : "before"} ${recordName(beside.record)}.`);
    virtualizer.scrollToIndex(lines.indexOf(beside));
  }

  function click(event: MouseEvent) {
    const target = event.target as Element;
    const line = lines[Number(target.closest<HTMLElement>("[data-place]")?.dataset.place)];
    if (!line) return;
    const does = target.closest<HTMLElement>("[data-does]")?.dataset.does;
    if (!does && (target.closest(`a, button, .${classes.tick}`) || (!event.shiftKey && getSelection()?.toString()))) return;
    if (does === "open" && (event.ctrlKey || event.metaKey || event.shiftKey)) return; // The browser opens it apart.
    setCurrentId(line.id);
    table.current?.focus({ preventScroll: true });
    if (does === "toggle") tree.toggle(line.id);
    else if (does === "select" || (!does && (event.shiftKey || selection.records.length > 0))) selection.toggle(line.id, event.shiftKey);
    else if (does !== "drag") {
      event.preventDefault();
      open(line);
    }
  }

  function dropOf({ delta }: DragMoveEvent) {
    const beside = siblingTowards(lines, at, at + Math.round(delta.y / lineHeight));
    return beside && { beside, after: delta.y > 0 };
  }

  const count = selection.records.length;
  const widths = headers.map((header) => `${header.getSize()}px`);
  const style = {
    "--columns": widths.with(1, `minmax(${widths[1]}, 1fr)`).join(" "),
    "--width": `${total}px`,
    "--line-height": `${lineHeight}px`,
  };
  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, dragging))}
      accessibility={{ announcements: silent }}
      autoScroll={{ threshold: { x: 0, y: 0.12 } }}
      onDragStart={({ active }) => setCurrentId(String(active.id))}
      onDragMove={(event) => setDrop(dropOf(event))}
      onDragCancel={() => setDrop(undefined)}
      onDragEnd={(event) => {
        const landing = dropOf(event);
        if (landing && lines[at]) move(lines[at], landing.beside, landing.after);
        setDrop(undefined);
      }}
    >
      <div ref={setScroller} className={classes.scroller} data-list-scroll>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Both of its roles are interactive. */}
        <table
          ref={table}
          role={lines[0]?.open === undefined ? "grid" : "treegrid"}
          tabIndex={0}
          className={classes.table}
          style={style as CSSProperties}
          aria-label={labelOf(form)}
          aria-multiselectable
          aria-busy={props.outdated}
          aria-rowcount={props.hasMore ? -1 : lines.length + 1}
          aria-activedescendant={currentId && at >= 0 ? elementIdOf(currentId) : undefined}
          data-dragging={drop && true}
          data-selecting={count > 0 || undefined}
          onClick={click}
          onKeyDown={(event) => {
            const keyboard = { lines, at, top, screenful, selection, goTo, open, toggle: tree.toggle, move: onMove && move };
            if (event.target === event.currentTarget && press(event, keyboard)) event.preventDefault();
          }}
        >
          <Header columns={columns} headers={headers} sort={props.sort} onSort={props.onSort} lines={lines} selection={selection} />
          <tbody style={{ height: (lines.length + 2) * lineHeight }}>
            {items.map(({ index }) => {
              const line = lines[index];
              if (!line) return null;
              const { id, record, depth } = line;
              const side = drop?.beside.id === id ? (drop.after ? "after" : "before") : undefined;
              const state = { open: line.open, selected: selection.ids.has(id), current: index === at };
              return <Row key={id} frame={frame} id={id} record={record} depth={depth} place={index} drop={side} {...state} />;
            })}
          </tbody>
        </table>
      </div>
      <VisuallyHidden aria-live="polite">{said}</VisuallyHidden>
    </DndContext>
  );
}
