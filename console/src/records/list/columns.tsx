import type { ReactNode } from "react";
import type { EntityRecord, RecordForm } from "@/api";
import { type Field, typeOf } from "@/fields";
import { labelOf } from "@/format/labels";
import { Cell, TagsCell } from "../table/cells";
import { type Listing, members } from "./listing";

export interface ListColumn {
  id: string;
  /** The key of the field that it shows, if that is not its id. */
  field?: string;
  title: string;
  width: number;
  numeric?: boolean;
  /** The path that sorts by it. */
  sortBy?: string;
  /** Missing for the name, which a row draws itself. */
  cell?: (record: EntityRecord) => ReactNode;
}

type Widths = Partial<Record<Field["Type"], number>>;
const narrow: Widths = { Boolean: 100, Integer: 100, Time: 100, Date: 116, Select: 116, Decimal: 130, Money: 130, Table: 110 };
const wide: Widths = { Text: 280, Markdown: 280, Address: 260, MultiSelect: 200, String: 200 };
const bulky = new Set<Field["Type"]>(["Text", "Markdown", "Json", "Table", "File", "Address"]);
const minor = new Set<Field["Type"]>(["DateTime", "Time", "Role", "Group"]);
const shownAtFirst = 6;

/** Every column that a list can show: the number and the name, which it always does, and those to choose from. */
export function columnsOf({ key, form, can }: Listing, targets: RecordForm[]) {
  const sortable = (path: string | undefined) => can.Fields?.find(({ Path, Sort }) => Sort && Path === path)?.Path;
  function sortPath({ Key, Type, Target }: Field) {
    if (Type !== "Reference") return sortable(Key) ?? sortable(`${Key}.Amount`) ?? sortable(`${Key}.City`);
    const target = targets.find((other) => other.Key === Target);
    const named = target?.Fields?.find((field) => field.Key === target.DisplayField && field.Type === "String");
    return target && `${Key}.${named?.Key ?? "Number"}`;
  }
  const columnOf = (field: Field, valueOf: (record: EntityRecord) => unknown): ListColumn => ({
    id: field.Key,
    title: labelOf(field),
    width: Math.max(narrow[field.Type] ?? wide[field.Type] ?? 168, Math.min(labelOf(field).length * 7 + 44, 220)),
    numeric: typeOf(field).numeric,
    sortBy: sortPath(field),
    cell: (record) => <Cell field={field} value={valueOf(record)} />,
  });

  const named = form.Fields?.find(({ Key }) => Key === form.DisplayField);
  const fields = (form.Fields ?? []).filter((field) => field !== named && field.Type !== "InverseReference");
  const tags: ListColumn[] = can.Tags
    ? [{ id: "Tags", title: "Tags", width: 170, cell: ({ Id }) => <TagsCell entity={key} id={Id} /> }]
    : [];
  const fixed: ListColumn[] = [
    { id: "Number", title: "Number", width: 88, sortBy: "Number", cell: (record) => record.Number },
    { id: "DisplayName", field: named?.Key, title: named ? labelOf(named) : "Name", width: 300, sortBy: named && sortPath(named) },
  ];
  const optional = [
    ...fields.map((field) => columnOf(field, (record) => record.Values?.[field.Key])),
    ...tags,
    ...members.map((member) => columnOf(member, (record) => record[member.Key as keyof EntityRecord])),
  ];
  const brief = fields
    .filter(({ Type }) => !bulky.has(Type))
    .toSorted((a, b) => Number(minor.has(a.Type)) - Number(minor.has(b.Type)))
    .map(({ Key }) => Key);
  const usual = [...brief.slice(0, shownAtFirst), ...tags.map(({ id }) => id), ...(brief.length < shownAtFirst ? ["UpdatedAt"] : [])];
  return { fixed, optional, usual };
}

export type Columns = ReturnType<typeof columnsOf>;

/** The optional columns that are shown, in their order. */
export const chosenOf = ({ optional, usual }: Columns, chosen: string[]) =>
  (chosen.length > 0 ? chosen : usual).flatMap((id) => optional.filter((column) => column.id === id));
