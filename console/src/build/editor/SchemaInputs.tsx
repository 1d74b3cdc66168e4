import { SimpleGrid, Text } from "@mantine/core";
import type { Values } from "@/api";
import { type Field, FieldInput, fieldsOfSchema, typeOf } from "@/fields";
import { labelOf } from "@/format/labels";
import type { Binding, Slot } from "./binding";

/** The input of a field's type, for a value in a document. */
export function ValueControl({ field, bind, label = labelOf(field) }: { field: Field; bind: Slot<unknown>; label?: string }) {
  const framing = { label, description: field.Description, withAsterisk: field.Required, error: bind.error };
  return <FieldInput field={field} framing={framing} value={bind.value} onChange={(value) => bind.set(value ?? undefined)} />;
}

/** The defaults of a JSON Schema. A switch cannot be left empty, so one that is required starts off. */
export const startOf = (schema: unknown): Values =>
  Object.fromEntries(
    fieldsOfSchema(schema).map((field) => [field.Key, field.Default ?? (field.Type === "Boolean" && field.Required ? false : undefined)]),
  );

/** The inputs for a value that a JSON Schema describes. One that is no struct is edited as JSON. */
export function SchemaInputs({ schema, bind, noun }: { schema: unknown; bind: Binding<unknown>; noun: string }) {
  const fields = fieldsOfSchema(schema);
  const { type = "object", additionalProperties } = (schema ?? {}) as { type?: unknown; additionalProperties?: unknown };
  if (fields.length === 0 && (type !== "object" || additionalProperties))
    return <ValueControl field={{ Key: noun, Type: "Json" }} bind={bind} />;
  if (fields.length === 0) return <Text c="dimmed">It takes no {noun}.</Text>;
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {fields.map((field) => {
        const member = (bind as unknown as Binding<Values>).at(field.Key);
        // A default stands in only for a member that is missing, so that an input can be emptied.
        const given = Object.hasOwn(bind.value ?? {}, field.Key);
        return (
          <div key={field.Key} style={{ gridColumn: typeOf(field).wide ? "1 / -1" : undefined }}>
            <ValueControl field={field} bind={{ ...member, value: given ? member.value : field.Default }} />
          </div>
        );
      })}
    </SimpleGrid>
  );
}
