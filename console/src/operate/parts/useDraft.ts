import { type ChangeEvent, useState } from "react";
import { sameJson } from "@/api";

export type Draft<T extends object> = ReturnType<typeof useDraft<T>>;

const isEvent = (given: unknown): given is ChangeEvent<HTMLInputElement> =>
  typeof given === "object" && given !== null && "nativeEvent" in given;

/**
 * What is typed, laid over what is stored. So a reload brings others' changes to the untouched members, and loses no typing.
 * It serves as the `form` of useWrite.
 */
export function useDraft<T extends object>(stored: T) {
  type Member = keyof T & string;
  const [edits, setEdits] = useState<{ [K in Member]?: { value: T[K]; over: T[K] } }>({});
  const [errors, setErrors] = useState<Record<string, string | undefined>>({});
  const changed = (Object.keys(edits) as Member[]).filter((name) => edits[name] && !sameJson(edits[name].value, stored[name]));
  const changes = Object.fromEntries(changed.map((name) => [name, edits[name]?.value])) as Partial<T>;
  const values: T = { ...stored, ...changes };

  function set<K extends Member>(name: K, value: T[K]) {
    setEdits((before) => ({
      ...before,
      [name]: sameJson(value, stored[name]) ? undefined : { value, over: before[name]?.over ?? stored[name] },
    }));
    setErrors((before) => ({ ...before, [name]: undefined }));
  }

  return {
    values,
    changes,
    dirty: changed.length > 0,
    /** The edited members that someone else has changed meanwhile. */
    overtaken: changed.filter((name) => !sameJson(edits[name]?.over, stored[name])),
    set,
    setErrors,
    getValues: () => values,
    reset() {
      setEdits({});
      setErrors({});
    },
    /** The props of a member's input. */
    input: <K extends Member>(name: K) => ({
      value: values[name],
      error: errors[name],
      onChange: (given: T[K] | ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
        set(name, (isEvent(given) ? given.currentTarget.value : given) as T[K]),
    }),
    /** The props of a member's checkbox. */
    check: (name: Member) => ({
      checked: Boolean(values[name]),
      error: errors[name],
      onChange: (event: ChangeEvent<HTMLInputElement>) => set(name, event.currentTarget.checked as T[Member]),
    }),
  };
}
