import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, type SyntheticEvent, useId, useState } from "react";
import { parseJson, type Problem, problemsOf, refresh, type Result, sameJson, type Values } from "@/api";
import type { Field, FieldOwner } from "./field";
import { givenRows, type Row, sentRows, shownRows } from "./rows";

export interface ValuesFormOptions {
  fields: Field[];
  /** The values that are saved. Without them, the form creates. They may change while it is open. */
  stored?: Values;
  /** Values that a create starts with, and sends. */
  given?: Values;
  /** The keys that cannot be edited, as a record's ReadOnly gives them. */
  readOnly?: string[];
  owner?: FieldOwner;
  /** Tries a save of the changed values, for live rules and computed values. */
  dryRun?: (changed: Values, signal: AbortSignal) => Promise<Result<"records.validate">>;
  /** What stands before a field's key in the Field of an error, as "Input." does. */
  errorPrefix?: string;
}

/** Gives the errors at a place in the form, such as "lines[1].quantity". */
export const ErrorsAt = createContext<(place: string) => string | undefined>(() => undefined);

export const defaultsOf = (fields: Field[]): Values => Object.fromEntries(fields.map((field) => [field.Key, field.Default]));

const rowsIn = (values: Values | undefined, key: string) => (values?.[key] ?? []) as Row[];
const without = (values: Values, key: string) => Object.fromEntries(Object.entries(values).filter(([other]) => other !== key));

/** The state of a ValuesForm. It keeps only what the user set, over whatever is stored, so newer values never wipe out typing. */
export function useValuesForm({ fields, stored, given = {}, readOnly = [], owner, dryRun, errorPrefix = "" }: ValuesFormOptions) {
  const id = useId();
  const initial = () =>
    Object.fromEntries(
      fields
        .filter(({ Key }) => Object.hasOwn(given, Key))
        .map(({ Key, Type }) => [Key, Type === "Table" ? givenRows(rowsIn(given, Key)) : given[Key]]),
    );
  const [edits, setEdits] = useState<Values>(initial);
  /** What each edited field had stored when the user first changed it. */
  const [bases, setBases] = useState<Values>({});
  const [refusals, setRefusals] = useState<Problem[]>([]);
  const [failure, setFailure] = useState<unknown>();
  const [attempts, setAttempts] = useState(0);
  const [saving, setSaving] = useState(false);
  const [generation, setGeneration] = useState(0);
  /** How often each field was given up, which starts its input afresh. */
  const [discards, setDiscards] = useState<Record<string, number>>({});
  const [holds] = useState(() => new Map<string, string>());
  /** The keys that the user has set since the last save began. */
  const [late] = useState(() => new Set<string>());

  const edited = fields.filter(({ Key }) => Object.hasOwn(edits, Key));
  const changed: Values = {};
  for (const { Key, Type, Fields = [] } of edited) {
    const value = Type === "Table" ? sentRows(rowsIn(edits, Key), rowsIn(stored, Key), Fields) : edits[Key];
    if (value !== undefined && !(stored && sameJson(value, stored[Key]))) changed[Key] = value;
  }

  const changedJson = JSON.stringify(changed);
  const [tried] = useDebouncedValue(changedJson, 300);
  const live = Boolean(dryRun) && (!stored || changedJson !== "{}");
  const trial = useQuery({
    queryKey: ["dryRun", id, generation, tried, stored],
    queryFn: ({ signal }) => dryRun?.(parseJson(tried) as Values, signal),
    enabled: live && tried === changedJson && !saving,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const preview = live ? trial.data : undefined;

  const values = { ...(stored ?? defaultsOf(fields)), ...preview?.Record.Values, ...edits };
  for (const { Key } of edited.filter(({ Type }) => Type === "Table")) {
    values[Key] = shownRows(rowsIn(edits, Key), rowsIn(stored, Key), rowsIn(preview?.Record.Values, Key));
  }

  const placeOf = ({ Field = "" }: Problem) => (Field.startsWith(errorPrefix) ? Field.slice(errorPrefix.length) : Field);
  const keyOf = (problem: Problem) => placeOf(problem).split(/[.[]/)[0] ?? "";
  // Until a save is tried, nobody is scolded for what they have not come to yet.
  const isDue = (problem: Problem) => attempts > 0 || (problem.Code !== "field.required" && Object.keys(bases).length > 0);
  const current = tried === changedJson && !trial.isPlaceholderData;
  const problems =
    refusals.length > 0 ? refusals : (preview?.Errors ?? []).filter((problem) => isDue(problem) && (current || !(keyOf(problem) in bases)));

  const conflictsWith = (newer: Values | undefined) =>
    Object.keys(changed).filter((key) => newer && Object.hasOwn(bases, key) && !sameJson(bases[key], newer[key]));

  function reset() {
    setEdits(initial());
    setBases({});
    setRefusals([]);
    setFailure(undefined);
    setAttempts(0);
    setGeneration((n) => n + 1);
  }

  /** Gives up the edits that are saved, and keeps those made meanwhile, as changes of what was saved. */
  function keepLate(saved: Values) {
    const lateOnes = (all: Values) => Object.fromEntries(Object.entries(all).filter(([key]) => late.has(key)));
    setEdits(lateOnes);
    setBases((all) => lateOnes({ ...all, ...saved }));
    setRefusals([]);
    setFailure(undefined);
  }

  async function submit(save: (changed: Values) => unknown) {
    if (conflictsWith(stored).length > 0) return setAttempts((n) => n + 1);
    setSaving(true);
    try {
      if (holds.size > 0) throw new Error([...holds.values()].join(" "));
      late.clear();
      const saved = (await save(changed)) as { Values?: Values } | undefined;
      const refreshed = refresh();
      if (stored && late.size > 0) {
        await refreshed;
        keepLate(saved?.Values ?? changed);
      } else reset();
    } catch (error) {
      setFailure(error);
      setRefusals(problemsOf(error));
      setAttempts((n) => n + 1);
    }
    setSaving(false);
  }

  return {
    fields,
    owner,
    /** What the inputs show. */
    values,
    /** What a save sends. */
    changed,
    dirty: Object.keys(changed).some((key) => Object.hasOwn(bases, key)),
    saving,
    /** What the last save failed with. */
    failure,
    /** The keys that the user changed, and that someone else has changed since. ValuesForm asks to `keep` or `discard` each, and until then nothing is saved. */
    conflicts: saving ? [] : conflictsWith(stored),
    /** The same, for values that are newer than the stored ones. */
    conflictsWith,
    set(key: string, value: unknown) {
      late.add(key);
      setEdits((all) => ({ ...all, [key]: value }));
      setBases((all) => ({ [key]: stored?.[key], ...all }));
      setRefusals((all) => (dryRun ? [] : all.filter((problem) => ![key, ""].includes(keyOf(problem)))));
    },
    keep(key: string) {
      setBases((all) => ({ ...all, [key]: stored?.[key] }));
      setRefusals([]);
    },
    discard(key: string) {
      setEdits((all) => without(all, key));
      setBases((all) => without(all, key));
      setRefusals([]);
      setDiscards((all) => ({ ...all, [key]: (all[key] ?? 0) + 1 }));
    },
    reset,
    /**
     * Makes the handler of a form element. If `save` throws, its errors go to their fields. If not, every read is loaded again and the
     * form starts afresh, but for what was typed meanwhile. That builds on the `Values` of the result of `save`, if it has any.
     */
    onSubmit: (save: (changed: Values) => unknown) => (event?: SyntheticEvent) => {
      event?.preventDefault();
      event?.stopPropagation();
      if (!saving) void submit(save);
    },

    // The rest is for ValuesForm.
    isRequired: (field: Field) => Boolean(field.Required || preview?.Required?.includes(field.Key)),
    isReadOnly: ({ Key, Type, ReadOnly }: Field) =>
      Boolean(ReadOnly || (stored && Type === "Responsibility") || ((preview?.ReadOnly ?? readOnly).includes(Key) && !(Key in changed))),
    problems: problems.map((problem) => ({ key: keyOf(problem), place: placeOf(problem), problem })),
    attempts,
    generation,
    discards,
    stored,
    holds,
  };
}

export type ValuesFormState = ReturnType<typeof useValuesForm>;
