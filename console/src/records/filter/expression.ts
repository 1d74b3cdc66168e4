// The builder's conditions as an expression, and back. The expression is all that an address or a view keeps.
import { newId, parseJson, type Values } from "@/api";
import { type Field, isEmpty } from "@/fields";
import { type Operator, takesValue } from "./operators";
import { type Subject, valueFieldOf } from "./subjects";

export interface Condition {
  id: string;
  subject?: Subject;
  operator?: Operator;
  value?: unknown;
}

export interface Group {
  id: string;
  joiner: "&&" | "||";
  parts: Part[];
}

export type Part = Condition | Group;

export const isGroup = (part: Part) => "parts" in part;
export const groupOf = (joiner: Group["joiner"], parts: Part[]): Group => ({ id: newId(), joiner, parts });

/** Writes the conditions that are complete. Their values travel as parameters, and never as text. */
export function expressionOf(root: Group) {
  const params: Values = {};
  function write(part: Part): string {
    if (isGroup(part)) {
      const written = part.parts.map(write).filter(Boolean);
      return written.length > 1 && part !== root ? `(${written.join(` ${part.joiner} `)})` : written.join(` ${part.joiner} `);
    }
    const { subject, operator, value } = part;
    if (!subject || !operator || (takesValue(operator) && isEmpty(value))) return "";
    const name = `p${Object.keys(params).length + 1}`;
    if (takesValue(operator)) params[name] = value;
    return operator.form.replace("$f", subject.path).replace("$v", `params.${name}`);
  }
  return { filter: write(root), params };
}

const quoted = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;

/** The same expression with its parameters written out, for editing as text. */
export const inlined = (filter: string, params: Values) =>
  filter.replaceAll(new RegExp(String.raw`${quoted}|(?<![\w.])params\.(\w+)`, "g"), (found, name?: string) =>
    name && Object.hasOwn(params, name) ? JSON.stringify(params[name]) : found,
  );

/** Cuts a text at each joiner outside quotes and brackets. It gives nothing if a bracket closes that the text did not open. */
function split(text: string, joiner: string) {
  const pieces: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(new RegExp(String.raw`${quoted}|[()]|&&|\|\|`, "g"))) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth < 0) return [];
    if (depth > 0 || token !== joiner) continue;
    pieces.push(text.slice(start, index));
    start = index + joiner.length;
  }
  return [...pieces, text.slice(start)];
}

function readValue(text: string, params: Values, { Type }: Field) {
  let value: unknown;
  try {
    if (text.startsWith("params.")) value = params[text.slice("params.".length)];
    else if (/^'[^\\]*'$/.test(text)) value = text.slice(1, -1);
    else value = Type === "Decimal" && !text.startsWith('"') ? text : parseJson(text);
  } catch {
    return undefined;
  }
  const isText = (one: unknown) => typeof one === "string" && one !== "";
  if (Type === "MultiSelect") return Array.isArray(value) && value.length > 0 && value.every(isText) ? value : undefined;
  if (Type === "Integer") return Number.isSafeInteger(value) ? value : undefined;
  if (Type === "Decimal" && !/^-?\d+(\.\d+)?$/.test(String(value))) return undefined;
  return isText(value) && !(Type === "DateTime" && Number.isNaN(Date.parse(String(value)))) ? value : undefined;
}

function readCondition(text: string, params: Values, subjects: Subject[]): Condition | undefined {
  const literal = String.raw`(params\.\w+|${quoted}|-?[\d.]+|\[.*\])`;
  for (const subject of subjects.filter(({ path }) => text.includes(path))) {
    for (const operator of subject.operators) {
      const around = operator.form.replace("$f", subject.path).split("$v");
      const found = new RegExp(`^${around.map((piece) => RegExp.escape(piece)).join(literal)}$`).exec(text);
      const value = found?.[1] && readValue(found[1], params, valueFieldOf(subject, operator));
      if (found && (value !== undefined || !takesValue(operator))) return { id: newId(), subject, operator, value };
    }
  }
  return undefined;
}

/** The conditions of an expression, or undefined if the builder has no way to show one of them. */
export function conditionsOf(filter: string, params: Values, subjects: Subject[]): Group | undefined {
  function read(source: string): Part | undefined {
    const text = source.trim();
    for (const joiner of ["||", "&&"] as const) {
      const pieces = split(text, joiner);
      if (pieces.length < 2) continue;
      const parts = pieces.map(read);
      return parts.every((part) => part !== undefined) ? groupOf(joiner, parts) : undefined;
    }
    const inner = /^\((.*)\)$/s.exec(text)?.[1];
    return inner && split(inner, "").length > 0 ? read(inner) : readCondition(text, params, subjects);
  }
  if (filter.trim() === "") return groupOf("&&", []);
  const root = read(filter);
  return root && (isGroup(root) ? root : groupOf("&&", [root]));
}
