import type { Problem } from "@/api";

/** One place in a document that is being edited. A change there leaves every other member as it is, known to the console or not. */
export interface Binding<T> {
  value: T;
  /** As the host's errors name it: "Fields[2].Key". */
  path: string;
  /** What the host has refused here or below. */
  error: string | undefined;
  set: (value: T | undefined) => void;
  update: (change: (value: T) => T) => void;
  at: <K extends keyof NonNullable<T>>(key: K) => Binding<NonNullable<T>[K]>;
}

/** What a control needs of a binding. */
export interface Slot<T> {
  value: T | null | undefined;
  error?: string;
  set: (value: T | undefined) => void;
}

type Apply<T> = (change: (value: T) => T, path: string) => void;

export const isWithin = (inner: string, outer: string) =>
  outer === "" || inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

export function bind<T>(value: T, apply: Apply<T>, problems: Problem[] = [], path = ""): Binding<T> {
  const here = problems.filter(({ Field = "" }) => isWithin(Field, path));
  function at(key: PropertyKey) {
    const read = (whole: unknown) => (whole as Record<PropertyKey, unknown> | undefined)?.[key];
    const write = (whole: T, part: unknown) => (Array.isArray(whole) ? whole.with(key as number, part) : { ...whole, [key]: part }) as T;
    const below = typeof key === "number" ? `${path}[${key}]` : `${path}${path && "."}${String(key)}`;
    return bind(read(value), (change, where) => apply((whole) => write(whole, change(read(whole))), where), here, below);
  }
  return {
    value,
    path,
    error: here.map(({ Message }) => Message).join(" ") || undefined,
    set: (next) => apply(() => next as T, path),
    update: (change) => apply(change, path),
    at: at as Binding<T>["at"],
  };
}

export const itemsOf = <T>(list: Binding<T[] | undefined>) => (list.value ?? []).map((_, place) => list.at(place) as Binding<T>);
