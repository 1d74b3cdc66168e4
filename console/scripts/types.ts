// Turns the host's OpenAPI document into TypeScript. It knows just the part of JSON Schema that the host writes.
import { join } from "node:path";
import { startHost } from "../e2e/support/host.ts";

interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  enum?: unknown[];
  type?: string | string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

interface Content {
  content: Record<string, { schema?: Schema }>;
}

interface Operation {
  operationId: string;
  summary: string;
  parameters?: { name: string; in: string; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

export const generatedFile = join(import.meta.dirname, "../src/api/generated.ts");

function typeOf(schema: Schema = {}): string {
  if (schema.$ref) return `Schemas["${schema.$ref.split("/").at(-1)}"]`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  const types = [schema.type ?? "unknown"].flat();
  // The host reads null for a list or a map, but writes an empty one.
  if (types[0] === "array") return `Array<${typeOf(schema.items)}>`;
  if (types[0] === "object") return objectOf(schema);
  return types.join(" | ").replace("integer", "number");
}

function objectOf({ properties = {}, required = [], additionalProperties: others }: Schema) {
  const members = Object.entries(properties).map(
    ([name, member]) => `${name}${required.includes(name) || name === "Items" ? "" : "?"}: ${typeOf(member)}`,
  );
  if (others) members.push(`[key: string]: ${others === true ? "unknown" : typeOf(others)}`);
  return members.length > 0 ? `{ ${members.join("; ")} }` : "Record<string, never>";
}

function signatureOf({ operationId, summary, parameters = [], requestBody, responses }: Operation) {
  const body = requestBody?.content["application/json"]?.schema;
  const result = responses[200]?.content["application/json"]?.schema?.properties?.Data;
  const members = parameters.filter((p) => p.in !== "header").map((p) => `${p.name}${p.in === "path" ? "" : "?"}: ${typeOf(p.schema)}`);
  if (body) members.push(`body: ${typeOf(body)}`);
  return `  /** ${summary} */\n  "${operationId}": { args: ${members.length > 0 ? `{ ${members.join("; ")} }` : "object"}; result: ${typeOf(result)} };`;
}

/** Gives the source of the generated file, for bin/purlin. Only a running host has the document. */
export async function generateTypes() {
  await using host = await startHost();
  const { paths, components } = (await (await fetch(`${host.url}/api/workspace/openapi.json`)).json()) as Document;
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, route: `${method.toUpperCase()} ${path}` })),
  );
  return [
    "// Generated from the host's openapi.json by `npm run generate`. Do not edit.\n\nexport interface Schemas {",
    ...Object.entries(components.schemas).map(([name, schema]) => `  ${name}: ${typeOf(schema)};`),
    "}\n\nexport interface Operations {",
    ...operations.map(signatureOf),
    '}\n\n/** The method and the path of each operation, and "key" if it takes an operation key. */\nexport const routes = {',
    ...operations.map((o) => `  "${o.operationId}": "${o.route}${o.parameters?.some((p) => p.name === "Idempotency-Key") ? " key" : ""}",`),
    "};\n",
  ].join("\n");
}
