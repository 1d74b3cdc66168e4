// The parts of openapi.json that the reference reads.
import { useQuery } from "@tanstack/react-query";
import { send } from "@/api";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

type Content = Record<string, { schema?: Schema }>;

interface Described {
  operationId: string;
  summary: string;
  description: string;
  tags: string[];
  security: object[];
  parameters: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content: Content }>;
}

interface OpenApi {
  servers: { url: string }[];
  paths: Record<string, Record<string, Described>>;
  components: { schemas: Record<string, Schema> };
}

export type Reference = ReturnType<typeof referenceOf>;
export type Operation = Reference["operations"][number];

function referenceOf({ servers, paths, components }: OpenApi) {
  /** The schema that a reference or a nullable one stands for. */
  function resolve(schema: Schema): Schema {
    const inner = schema.$ref ? components.schemas[schema.$ref.split("/").at(-1) ?? ""] : schema.anyOf?.[0];
    return inner ? resolve(inner) : schema;
  }
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({ ...described, path, method: method.toUpperCase() })),
  );
  return {
    base: location.origin + (servers[0]?.url ?? ""),
    resolve,
    operations: operations.toSorted((a, b) => a.operationId.localeCompare(b.operationId, "en")),
  };
}

export const useReference = () =>
  useQuery({
    queryKey: ["openapi"],
    queryFn: async ({ signal }) => referenceOf((await (await send("api.openapi", {}, { signal })).json()) as OpenApi),
    staleTime: Infinity,
  });

export const typeOf = (schema: Schema) => [schema.type].flat()[0];

/** The schema of the values of a map. */
export const valuesOf = ({ additionalProperties, properties }: Schema) =>
  !properties && typeof additionalProperties === "object" ? additionalProperties : undefined;
