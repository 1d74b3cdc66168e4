import type { CSSProperties, ReactNode } from "react";
import classes from "./parts.module.css";

const dots = { neutral: "gray-5", active: "accent-5", good: "teal-6", warning: "yellow-6", bad: "red-5" };

export type Tone = keyof typeof dots;

/** A state in words. The colour only backs them up. */
export function StatusBadge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={classes.status} style={{ "--dot": `var(--mantine-color-${dots[tone]})` } as CSSProperties}>
      {children}
    </span>
  );
}
