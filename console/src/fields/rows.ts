// A table's rows in a form. The host takes the whole list, but of each row only the cells that the user set.
import { sameJson, type Values } from "@/api";

export interface Row {
  Id: string;
  Values?: Values;
  /** The cells that the user set. */
  Edited?: Values;
}

const valuesOf = (rows: Row[], id: string) => rows.find((row) => row.Id === id)?.Values;

/** The rows to show: what is stored, under what a dry run computed, under what the user set. */
export const shownRows = (edited: Row[], stored: Row[], previewed: Row[]): Row[] =>
  edited.map((row) => ({ ...row, Values: { ...(valuesOf(stored, row.Id) ?? row.Values), ...valuesOf(previewed, row.Id), ...row.Edited } }));

/** The rows to send, or undefined if they are as stored. */
export function sentRows(edited: Row[], stored: Row[]) {
  const rows = edited.map(({ Id, Values, Edited }) => {
    const was = valuesOf(stored, Id);
    const cells = Object.entries(Edited ?? (was ? {} : (Values ?? {})));
    return { Id, Values: Object.fromEntries(cells.filter(([key, value]) => !was || !sameJson(value, was[key]))) };
  });
  const same =
    rows.length === stored.length && rows.every((row, place) => row.Id === stored[place]?.Id && Object.keys(row.Values).length === 0);
  return same ? undefined : rows;
}
