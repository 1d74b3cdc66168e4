import type { KeyboardEvent } from "react";
import type { Selection } from "../list/useSelection";
import { type Line, nextSibling } from "./line";

interface Keyboard {
  lines: Line[];
  /** The place of the current line, or -1. */
  at: number;
  /** The first line on screen, and how many fit. */
  top: number;
  screenful: number;
  selection: Selection;
  goTo: (place: number) => void;
  open: (line: Line) => void;
  toggle: (id: string) => void;
  move?: (line: Line, beside: Line, after: boolean) => void;
}

/** Does what a key means in the table, and tells whether it meant anything. */
export function press(event: KeyboardEvent, { lines, at, top, screenful, selection, goTo, open, toggle, move }: Keyboard) {
  const { key, shiftKey, altKey } = event;
  const line = lines[at];
  if (event.ctrlKey || event.metaKey) {
    if (key === "a") selection.add(lines);
    return key === "a";
  }
  if (altKey) {
    if (!move || !line || (key !== "ArrowUp" && key !== "ArrowDown")) return false;
    const beside = nextSibling(lines, at, key === "ArrowDown" ? 1 : -1);
    if (beside) move(line, beside, key === "ArrowDown");
    return true;
  }

  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: screenful, PageUp: -screenful }[key];
  const wanted = step ? (line ? at + step : top) : { Home: 0, End: lines.length - 1 }[key];
  if (wanted !== undefined) {
    const place = Math.min(Math.max(wanted, 0), lines.length - 1);
    if (shiftKey && line) selection.add(lines.slice(Math.min(at, place), Math.max(at, place) + 1));
    goTo(place);
  } else if (key === "Escape") selection.set([]);
  else if (!line) return false;
  else if (key === "Enter") open(line);
  else if (key === " " || key === "x") selection.toggle(line.id, shiftKey);
  else if (line.open === (key === "ArrowLeft") && (key === "ArrowLeft" || key === "ArrowRight")) toggle(line.id);
  else if (key === "ArrowLeft" && line.parent) goTo(lines.findIndex(({ id }) => id === line.parent));
  else return false;
  return true;
}
