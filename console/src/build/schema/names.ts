// The names that a document's expressions, indexes and search targets can use.
import { type DeclaredField, type Definition, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { takes } from "./fieldTypes";
import { fieldPaths, type Shape } from "./mentions";

const members = ["Id", "Number", "CreatedAt", "CreatedBy", "UpdatedAt", "UpdatedBy"];
const parts: Partial<Record<DeclaredField["Type"], string[]>> = {
  Money: ["Amount", "CurrencyCode"],
  Address: ["Line1", "Line2", "City", "Region", "PostalCode", "Country", "Latitude", "Longitude"],
};
const general = [
  "user.Id",
  "user.Roles",
  "user.Groups",
  "now",
  "today",
  "responsible",
  "assigned",
  "contains",
  "startsWith",
  "endsWith",
  "round",
  "sum",
  "count",
];

export const useDefinitions = () => useRead("definitions.list", {}).data?.Items ?? [];

export const fieldsOf = (all: Definition[], key: string | undefined) => all.find(({ Key }) => Key === key)?.Fields ?? [];

export const referencesTo = (fields: DeclaredField[] = [], target?: string) =>
  fields.filter(({ Type, Target }) => Type === "Reference" && (target === undefined || Target === target));

/** The fields as choices, each of a table's under its path. */
export const fieldChoices = (fields: DeclaredField[] | undefined) =>
  fieldPaths(fields).map(({ path, field }) => ({ value: path, label: path === field.Key ? labelOf(field) : path }));

const partsOf = ({ Key, Type }: DeclaredField) => (parts[Type] ?? []).map((part) => `${Key}.${part}`);

/** What can stand in an index. */
export const orderedPaths = (fields: DeclaredField[] = []) => [
  ...fields.flatMap((field) => (takes(field, "Unique") ? [field.Key] : partsOf(field))),
  ...members,
];

/** The texts of a record, of its tables and of what it refers to. */
export function searchablePaths(fields: DeclaredField[] | undefined, all: Definition[]) {
  const isText = ({ Type }: DeclaredField) => ["String", "Text", "Markdown", "Address"].includes(Type);
  const beyond = (path: string, field: DeclaredField) =>
    fieldsOf(all, field.Type === "Reference" ? field.Target : undefined)
      .filter(isText)
      .map(({ Key }) => `${path}.${Key}`);
  return ["Number", ...fieldPaths(fields).flatMap(({ path, field }) => (isText(field) ? [path] : beyond(path, field)))];
}

/** As in "record.customer.name", for each of the `subjects`. */
export function wordsOf(subjects: string[], fields: DeclaredField[] = [], all: Definition[] = []) {
  const paths = fields.flatMap((field) => [
    field.Key,
    ...partsOf(field),
    ...fieldsOf(all, field.Target).map(({ Key }) => `${field.Key}.${Key}`),
  ]);
  return subjects.flatMap((subject) => [...paths, ...members].map((path) => `${subject}.${path}`));
}

export const vocabularyOf = (shape: Shape, subject: string, all: Definition[]) => [
  ...wordsOf([subject], shape.Fields, all),
  ...(subject === "record" ? wordsOf(["old"], shape.Fields) : []),
  ...(shape.Statements ?? []).map(({ Key }) => `statement.${Key}`),
  ...general,
];
