import { useState } from "react";
import { isNested } from "@/api/json";
import classes from "./parts.module.css";

/** Any JSON value, as a tree that folds. */
export function JsonView({ value }: { value: unknown }) {
  return (
    <div className={classes.json}>
      <Branch value={value} depth={0} />
    </div>
  );
}

function Branch({ name, value, depth }: { name?: string; value: unknown; depth: number }) {
  const members = isNested(value) ? Object.entries(value) : [];
  const [open, setOpen] = useState(depth < 3 && members.length <= 50);
  const label = name !== undefined && <i>{name}: </i>;
  if (members.length === 0)
    return (
      <div>
        {label}
        {JSON.stringify(value ?? null)}
      </div>
    );
  const inside = () => members.map(([key, member]) => <Branch key={key} name={key} value={member} depth={depth + 1} />);
  if (depth === 0) return inside();
  return (
    <details open={open} onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}>
      <summary>
        {label}
        {Array.isArray(value) ? `[${members.length}]` : `{${members.length}}`}
      </summary>
      {open && <div>{inside()}</div>}
    </details>
  );
}
