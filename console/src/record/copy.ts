import type { DeclaredField, RecordForm, Values } from "@/api";

/** The values that a duplicate starts with: not those that must differ, that the host works out, or that the user may not set. */
export function copyOf({ Fields = [], Derived = [] }: RecordForm, source: Values = {}) {
  function copy(fields: DeclaredField[], values: Values, table = ""): Values {
    const copied = fields.filter(
      ({ Key, Type, ReadOnly, Unique }) =>
        Object.hasOwn(values, Key) && !ReadOnly && !(Unique && !table) && Type !== "Responsibility" && !Derived.includes(table + Key),
    );
    return Object.fromEntries(
      copied.map(({ Key, Type, Fields: cells = [] }) => [
        Key,
        Type === "Table"
          ? ((values[Key] ?? []) as { Values: Values }[]).map((row) => ({ Values: copy(cells, row.Values, `${Key}.`) }))
          : values[Key],
      ]),
    );
  }
  return copy(Fields, source);
}
