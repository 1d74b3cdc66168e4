import { humanize } from "@/format/labels";
import type { Field } from "./field";

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string | string[];
  format?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  title?: string;
  description?: string;
  default?: unknown;
  "x-order"?: number;
  "x-multiline"?: boolean;
  "x-reference"?: string;
}

const optionsOf = (keys: string[]) => keys.map((Key) => ({ Key }));

function kindOf(schema: Schema): Omit<Field, "Key"> {
  const types = [schema.type].flat();
  if (schema["x-reference"]) return { Type: "Reference", Target: schema["x-reference"] };
  if (schema.enum) return { Type: "Select", Options: optionsOf(schema.enum) };
  if (schema.items?.enum) return { Type: "MultiSelect", Options: optionsOf(schema.items.enum) };
  if (types.includes("number")) return { Type: "Decimal", Float: !types.includes("string") };
  if (types.includes("integer")) return { Type: "Integer" };
  if (types.includes("boolean")) return { Type: "Boolean" };
  if (!types.includes("string")) return { Type: "Json" };
  const dated = ({ date: "Date", time: "Time", "date-time": "DateTime" } as const)[schema.format as "date"] as Field["Type"] | undefined;
  return { Type: dated ?? (schema["x-multiline"] ? "Text" : "String") };
}

/** The fields for the JSON Schema of an action's input or a command's arguments. A nested struct or list is edited as JSON. */
export function fieldsOfSchema(document: unknown): Field[] {
  const root = (document ?? {}) as Schema;
  const resolve = (schema: Schema): Schema => ({ ...root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""], ...schema.anyOf?.[0], ...schema });
  const { properties = {}, required = [] } = resolve(root);
  return Object.entries(properties)
    .toSorted(([, a], [, b]) => (a["x-order"] ?? 0) - (b["x-order"] ?? 0))
    .map(([Key, member]) => ({
      Key,
      DisplayName: member.title ?? humanize(Key),
      Description: member.description,
      Default: member.default,
      Required: required.includes(Key),
      ...kindOf(resolve(member)),
    }));
}
