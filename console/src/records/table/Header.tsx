import { ArrowDown, ArrowUp } from "lucide-react";
import { memo } from "react";
import type { ListColumn } from "../list/columns";
import type { Selection } from "../list/useSelection";
import type { Line } from "./line";
import { cycled, pathOf } from "./sort";
import classes from "./table.module.css";
import type { Headers } from "./useColumnWidths";

interface HeaderProps {
  columns: ListColumn[];
  headers: Headers;
  sort: string[];
  onSort: (sort: string[]) => void;
  lines: Line[];
  selection: Selection;
}

export const Header = memo(function Header({ columns, headers, sort, onSort, lines, selection }: HeaderProps) {
  const count = selection.records.length;
  const selected = count === 0 ? "none" : count === lines.length ? "all" : "some";
  const onSelectAll = () => (count > 0 ? selection.set([]) : selection.add(lines));
  return (
    <thead>
      <tr aria-rowindex={1}>
        <th className={classes.tick} aria-label="Selection">
          <label>
            <input
              type="checkbox"
              aria-label="Select all"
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
});
