import { type Operation, type Reference, type Schema, typeOf } from "./document";

const samples: Record<string, unknown> = { string: "", integer: 0, number: 0, boolean: false, array: [] };

/** The least value that has a schema's shape. */
function skeleton(resolve: Reference["resolve"], given: Schema): unknown {
  const schema = resolve(given);
  if (schema.enum) return schema.enum[0];
  if (!schema.properties) return samples[typeOf(schema) ?? ""] ?? {};
  const { properties, required = [] } = schema;
  return Object.fromEntries(required.map((name) => [name, skeleton(resolve, properties[name] ?? {})]));
}

/** A command that calls an operation, once its capitals and empty values are filled in. */
export function curlOf(reference: Reference, { method, path, security, parameters, requestBody }: Operation) {
  const json = requestBody?.content["application/json"]?.schema;
  const address = reference.base + path.replaceAll(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase());
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}'${address}'`,
    security.length > 0 && `-H "Authorization: Bearer $PURLIN_TOKEN"`,
    method !== "GET" && parameters.some(({ name }) => name === "Idempotency-Key") && `-H "Idempotency-Key: $(uuidgen)"`,
    json ? `--json '${JSON.stringify(skeleton(reference.resolve, json))}'` : requestBody && `-H 'Content-Type:' --data-binary @FILE`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
