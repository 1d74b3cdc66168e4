import { UnstyledButton } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import classes from "./editor.module.css";

interface TabBarProps {
  tabs: { id: string; label: string; count?: number; invalid?: boolean }[];
  current: string;
  onChange: (id: string) => void;
}

/** The parts of a page, for its toolbar. */
export function TabBar({ tabs, current, onChange }: TabBarProps) {
  return (
    <nav aria-label="Parts of this page" className={classes.tabs}>
      {tabs.map(({ id, label, count, invalid }) => (
        <UnstyledButton key={id} aria-current={id === current ? "page" : undefined} onClick={() => onChange(id)}>
          {label}
          {count ? <small>{count}</small> : null}
          {invalid && <CircleAlert size={14} aria-label="Has a mistake" color="var(--mantine-color-error)" />}
        </UnstyledButton>
      ))}
    </nav>
  );
}
