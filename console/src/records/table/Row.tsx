import { useDraggable } from "@dnd-kit/core";
import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronRight, GripVertical } from "lucide-react";
import { memo } from "react";
import { call, type EntityRecord } from "@/api";
import { batched } from "@/api/batch";
import { useFormat } from "@/auth/session";
import { recordName } from "@/fields/RecordLink";
import { paths } from "@/paths";
import type { ListColumn } from "../list/columns";
import type { ListState } from "../list/state";
import { elementIdOf, lineHeight } from "./line";
import classes from "./table.module.css";

/** What all rows of a table share. */
export interface RowFrame {
  entity: string;
  columns: ListColumn[];
  /** The key of the field that makes the tree. */
  parentField?: string;
  archived: ListState["archived"];
  movable: boolean;
}

interface RowProps {
  frame: RowFrame;
  id: string;
  record?: EntityRecord;
  depth: number;
  open?: boolean;
  place: number;
  selected: boolean;
  current: boolean;
  /** The side at which the dragged row would land. */
  drop?: "before" | "after";
}

const countChildren = batched(async (group, ids) => {
  const [key, Field, Archived] = group.split(" ") as [string, string, ListState["archived"]];
  const body = { Filter: `record.${Field} in params.ids`, Params: { ids }, Archived, GroupBy: [{ Field }] };
  const { Items } = await call("records.aggregate", { key, body });
  return { Items: Items.map(({ Keys, Values }) => ({ Id: String(Keys?.[0]), count: Number(Values?.[0]) })) };
});

function Twisty({ frame: { entity, parentField, archived }, id, name, open }: Pick<RowProps, "frame" | "id" | "open"> & { name: string }) {
  const format = useFormat();
  const group = `${entity} ${parentField} ${archived}`;
  const { data } = useQuery({ queryKey: ["api", "records.aggregate", group, id], queryFn: () => countChildren(group, id) });
  if (!data) return <span className={classes.twisty} />;
  const label = `${open ? "Close" : "Open"} ${name}, with ${format.number(data.count)} below it`;
  return (
    <button type="button" tabIndex={-1} className={classes.twisty} data-does="toggle" data-open={open || undefined} aria-label={label}>
      <ChevronRight size={14} />
    </button>
  );
}

function Grip({ id }: { id: string }) {
  const { setNodeRef, listeners } = useDraggable({ id });
  return (
    <span ref={setNodeRef} {...listeners} className={classes.grip} data-does="drag" title="Drag, or press Alt and an arrow key">
      <GripVertical size={14} />
    </span>
  );
}

const keep = () => undefined;

/** A row has no handlers: the table takes its clicks, by data-does. So scrolling draws only the rows that are new. */
export const Row = memo(function Row({ frame, id, record, depth, open, place, selected, current, drop }: RowProps) {
  const name = record ? recordName(record) : "";
  const nameCell = (
    <div className={classes.name} style={{ paddingLeft: depth * 20 }}>
      {open !== undefined && <Twisty frame={frame} id={id} name={name} open={open} />}
      {record ? (
        <a href={paths.record(frame.entity, id)} tabIndex={-1} draggable={false} data-does="open">
          {name}
        </a>
      ) : (
        <button type="button" tabIndex={-1} className={classes.more} data-does="open">
          Show more
        </button>
      )}
      {record?.ArchivedAt && <Badge flex="none">Archived</Badge>}
    </div>
  );
  return (
    <tr
      id={elementIdOf(id)}
      data-place={place}
      data-current={current || undefined}
      data-drop={drop}
      aria-rowindex={place + 2}
      aria-selected={selected}
      aria-level={open === undefined ? undefined : depth + 1}
      style={{ top: place * lineHeight }}
    >
      <td className={classes.tick}>
        {record && frame.movable && !record.ArchivedAt && <Grip id={id} />}
        {record && (
          <label>
            <input type="checkbox" tabIndex={-1} data-does="select" aria-label={`Select ${name}`} checked={selected} onChange={keep} />
          </label>
        )}
      </td>
      {frame.columns.map(({ id: column, cell, numeric }) => (
        <td key={column} data-numeric={numeric}>
          {cell ? record && cell(record) : nameCell}
        </td>
      ))}
    </tr>
  );
});
