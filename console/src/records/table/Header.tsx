import { VisuallyHidden } from "@mantine/core";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ListColumn } from "../list/columns";
import { cycled, pathOf } from "./sort";
import classes from "./table.module.css";
import type { Headers } from "./useColumnWidths";

interface HeaderProps {
  columns: ListColumn[];
  headers: Headers;
  sort: string[];
  onSort: (sort: string[]) => void;
  selected: "none" | "some" | "all";
  onSelectAll: () => void;
}

export function Header({ columns, headers, sort, onSort, selected, onSelectAll }: HeaderProps) {
  return (
    <thead>
      <tr aria-rowindex={1}>
        <th className={classes.tick}>
          <label>
            <VisuallyHidden>Select all</VisuallyHidden>
            <input
              type="checkbox"
              checked={selected === "all"}
              onChange={onSelectAll}
              ref={(box) => {
                if (box) box.indeterminate = selected === "some";
              }}
            />
          </label>
        </th>
        {columns.map(({ id, title, sortBy, numeric }, place) => {
          const key = sort.find((one) => pathOf(one) === sortBy);
          const resize = headers[place]?.getResizeHandler();
          return (
            <th key={id} data-numeric={numeric} aria-sort={key ? (key === sortBy ? "ascending" : "descending") : undefined}>
              {sortBy ? (
                <button type="button" onClick={({ shiftKey }) => onSort(cycled(sort, sortBy, shiftKey))}>
                  <span>{title}</span>
                  {key && (key === sortBy ? <ArrowUp size={12} /> : <ArrowDown size={12} />)}
                </button>
              ) : (
                title
              )}
              <div aria-hidden className={classes.resizer} onMouseDown={resize} onTouchStart={resize} />
            </th>
          );
        })}
      </tr>
    </thead>
  );
}
