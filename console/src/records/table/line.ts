import type { EntityRecord } from "@/api";

export const lineHeight = 36;

/** A row of the table. One with no record offers more of its parent's children. */
export interface Line {
  id: string;
  record?: EntityRecord;
  depth: number;
  parent?: string;
  /** Set only in a tree. */
  open?: boolean;
}

export const elementIdOf = (id: string) => `line-${id}`;

/** Finds the record nearest to a place, but not past it, beside which the one at `from` can stand. In a tree, that is a sibling. */
export function siblingTowards(lines: Line[], from: number, to: number) {
  const step = Math.sign(to - from);
  for (let place = Math.min(Math.max(to, 0), lines.length - 1); place !== from; place -= step) {
    if (lines[place]?.record && lines[place]?.parent === lines[from]?.parent) return lines[place];
  }
  return undefined;
}

/** Finds the sibling just before or after a line. */
export function nextSibling(lines: Line[], from: number, step: 1 | -1) {
  const depth = lines[from]?.depth ?? 0;
  let place = from + step;
  while ((lines[place]?.depth ?? 0) > depth) place += step;
  return lines[place]?.record && lines[place]?.depth === depth ? lines[place] : undefined;
}
