// How a call becomes a request, and an answer a result. Nothing here needs a browser, so the tests use it too.
import { type Operations, routes, type Schemas } from "./generated.ts";
import { parseJson } from "./json.ts";

export type Name = keyof Operations;
/** The members of the path and of the query, side by side, and `body`. */
export type Arguments<N extends Name> = Operations[N]["args"];
export type Result<N extends Name> = Operations[N]["result"];
export type Body<N extends Name> = Arguments<N> extends { body: infer B } ? B : never;
/** One entry of a list. */
export type Item<N extends Name> = Result<N> extends { Items: (infer I)[] } ? I : never;
export type Problem = Schemas["Problem"];

/** A refused or failed call. Its status is 0 if no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly problems: Problem[];

  constructor(status: number, problems: Problem[]) {
    super(problems.map((problem) => problem.Message).join("\n"));
    this.status = status;
    this.problems = problems;
  }

  /** Whether sending the same request again may help. A write may then have happened. */
  get transient() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export const hasCode = (error: unknown, code: string) =>
  error instanceof ApiError && error.problems.some((problem) => problem.Code === code);

export function problemsOf(error: unknown): Problem[] {
  return error instanceof ApiError
    ? error.problems
    : [{ Code: "console.failed", Message: error instanceof Error ? error.message : String(error) }];
}

export function requestOf<N extends Name>(name: N, args: Arguments<N>) {
  const [method = "", template = "", key] = routes[name].split(" ");
  const { body, ...members } = args as Record<string, string | number | boolean | string[] | undefined>;
  const write = (value: string | number | boolean | string[]) =>
    typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : String(value);
  const path = template.replaceAll(/\{(\w+)\}/g, (_, member: string) => encodeURIComponent(String(members[member])));
  const query = new URLSearchParams();
  for (const [member, value] of Object.entries(members)) {
    if (value !== undefined && value !== "" && !template.includes(`{${member}}`)) query.set(member, write(value));
  }
  const url = `/api/workspace${path}${query.size > 0 ? `?${query}` : ""}`;
  return { method, url, body: body === undefined ? undefined : JSON.stringify(body), takesKey: Boolean(key) };
}

/** Gives the envelope of a success, and throws an ApiError for anything else. */
export function openEnvelope(status: number, text: string) {
  let envelope: Schemas["Envelope"];
  try {
    envelope = parseJson(text) as Schemas["Envelope"];
  } catch {
    throw new ApiError(status, [
      { Code: "console.noEnvelope", Message: `The answer, with the status ${status}, did not come from Purlin.` },
    ]);
  }
  if (!envelope.Success) throw new ApiError(status, envelope.Errors ?? []);
  return envelope;
}

export const unwrap = (status: number, text: string) => openEnvelope(status, text).Data;
