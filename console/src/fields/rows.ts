// A table's rows in a form. The host takes the whole list, but of each row only the cells that the user set.
import { type DeclaredField, newId, sameJson, type Values } from "@/api";

export interface Row {
  Id: string;
  Values?: Values;
  /** The cells that the user set. */
  Edited?: Values;
  /** It has never been stored. */
  Added?: boolean;
}

const valuesOf = (rows: Row[], id: string) => rows.find((row) => row.Id === id)?.Values;

/** Rows that a form starts with count as typed. */
export const givenRows = (rows: Row[]): Row[] =>
  (Array.isArray(rows) ? rows : []).map(({ Id, Values }) => ({ Id: Id ?? newId(), Values, Edited: Values ?? {}, Added: true }));

/** The rows to show: what is stored, under what a dry run computed, under what the user set. */
export const shownRows = (edited: Row[], stored: Row[], previewed: Row[]): Row[] =>
  edited.map((row) => ({ ...row, Values: { ...(valuesOf(stored, row.Id) ?? row.Values), ...valuesOf(previewed, row.Id), ...row.Edited } }));

/** The rows to send, or undefined if they are as stored. */
export function sentRows(edited: Row[], stored: Row[], fields: DeclaredField[]) {
  const writable = (key: string) => fields.some(({ Key, ReadOnly }) => Key === key && !ReadOnly);
  const rows = edited.map(({ Id, Values, Edited, Added }) => {
    const was = valuesOf(stored, Id);
    // A row that someone else has removed meanwhile goes back whole.
    const cells = was || Added ? Object.entries(Edited ?? {}) : Object.entries(Values ?? {}).filter(([key]) => writable(key));
    return { Id, Values: Object.fromEntries(cells.filter(([key, value]) => !was || !sameJson(value, was[key]))) };
  });
  const same =
    rows.length === stored.length && rows.every((row, place) => row.Id === stored[place]?.Id && Object.keys(row.Values).length === 0);
  return same ? undefined : rows;
}
