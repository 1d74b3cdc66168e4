import { ActionIcon, Button, Checkbox, Popover } from "@mantine/core";
import { ChevronDown, ChevronUp, Columns3 } from "lucide-react";
import { chosenOf, type Columns } from "./columns";
import classes from "./list.module.css";
import { ToolButton } from "./ToolButton";

export function ColumnChooser({ columns, chosen, onChange }: { columns: Columns; chosen: string[]; onChange: (ids: string[]) => void }) {
  const shown = chosenOf(columns, chosen);
  const ids = shown.map(({ id }) => id);
  // An empty choice stands for the usual columns, so that of none names one that is always there.
  const choose = (next: string[]) => onChange(next.length > 0 ? next : ["Number"]);
  const shift = (place: number, by: number) => choose(ids.toSpliced(place, 1).toSpliced(place + by, 0, ids[place] ?? ""));
  return (
    <Popover position="bottom-end" width={260} trapFocus returnFocus>
      <Popover.Target>
        <ToolButton icon={Columns3} label="Columns" set={chosen.length > 0} />
      </Popover.Target>
      <Popover.Dropdown p={6} mah="70dvh" style={{ overflowY: "auto" }}>
        {[...shown, ...columns.optional.filter((column) => !shown.includes(column))].map(({ id, title }, place) => (
          <div key={id} className={classes.choice}>
            <Checkbox
              size="xs"
              flex={1}
              label={title}
              checked={ids.includes(id)}
              onChange={() => choose(ids.includes(id) ? ids.toSpliced(place, 1) : [...ids, id])}
            />
            {ids.includes(id) && (
              <>
                <ActionIcon size={24} aria-label={`Move ${title} left`} onClick={() => place > 0 && shift(place, -1)}>
                  <ChevronUp size={14} />
                </ActionIcon>
                <ActionIcon size={24} aria-label={`Move ${title} right`} onClick={() => shift(place, 1)}>
                  <ChevronDown size={14} />
                </ActionIcon>
              </>
            )}
          </div>
        ))}
        {chosen.length > 0 && (
          <Button variant="default" size="xs" fullWidth mt={6} onClick={() => onChange([])}>
            Show the usual columns
          </Button>
        )}
      </Popover.Dropdown>
    </Popover>
  );
}
