import { useSortable } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { ActionIcon, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, CircleAlert, GripVertical, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import classes from "./editor.module.css";

interface RowProps {
  id: number;
  name: string;
  summary?: ReactNode;
  ordered?: boolean;
  invalid: boolean;
  /** It has just been added, and takes the focus. */
  fresh: boolean;
  onToggle: () => void;
  onRemove: () => void;
  /** False while it is closed. */
  children: ReactNode;
}

/** One of Rows. */
export function Row({ id, name, summary, ordered, invalid, fresh, onToggle, onRemove, children }: RowProps) {
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, transform, transition, isDragging } = useSortable({
    id,
    disabled: !ordered,
  });
  const inputs = useRef<HTMLDivElement>(null);
  const unfolded = Boolean(summary && children);
  useEffect(() => {
    if (unfolded) inputs.current?.parentElement?.scrollIntoView({ block: "nearest" });
    if (fresh) inputs.current?.querySelector("input")?.focus();
  }, [unfolded, fresh]);
  return (
    <div
      ref={setNodeRef}
      className={classes.row}
      data-open={unfolded || undefined}
      data-dragging={isDragging || undefined}
      style={{ transform: CSS.Translate.toString(transform), transition }}
    >
      <div className={classes.line}>
        {ordered && (
          <ActionIcon ref={setActivatorNodeRef} className={classes.grip} aria-label={`Move ${name}`} {...attributes} {...listeners}>
            <GripVertical size={14} />
          </ActionIcon>
        )}
        {summary ? (
          <UnstyledButton className={classes.summary} aria-expanded={unfolded} onClick={onToggle}>
            <span>{summary}</span>
            {invalid && <CircleAlert aria-label="Has a mistake" color="var(--mantine-color-error)" />}
            <ChevronDown size={14} />
          </UnstyledButton>
        ) : (
          <div ref={inputs} className={classes.inline}>
            {children}
          </div>
        )}
        <ActionIcon aria-label={`Remove ${name}`} onClick={onRemove}>
          <Trash2 size={14} />
        </ActionIcon>
      </div>
      {unfolded && (
        <div ref={inputs} className={classes.inputs}>
          {children}
        </div>
      )}
    </div>
  );
}

/** The line of a closed row: what it is called, and then some code or detail. */
export function Summary({ title, code, children }: { title: ReactNode; code?: string; children?: ReactNode }) {
  return (
    <>
      <Text span fw={500} truncate flex="0 1 auto">
        {title}
      </Text>
      <Text span c="dimmed" truncate flex="1 1 0" className={classes.code}>
        {code}
      </Text>
      {children && <span className={classes.aside}>{children}</span>}
    </>
  );
}
