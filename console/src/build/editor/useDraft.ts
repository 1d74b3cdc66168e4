import { useState } from "react";
import { type Problem, problemsOf, sameJson } from "@/api";
import { bind, isWithin } from "./binding";

const differences = <T extends object>(a: T, b: T) =>
  (Object.keys({ ...a, ...b }) as (keyof T & string)[]).filter((key) => !sameJson(a[key], b[key]));

/** Repeats on `onto` the changes that lead from `base` to `mine`, member by member. */
function replay<T extends object>(base: T, mine: T, onto: T) {
  return { base: onto, mine: { ...onto, ...Object.fromEntries(differences(base, mine).map((key) => [key, mine[key]])) } };
}

/** The user's changes to a document. A newer `stored` never wipes them out. */
export function useDraft<T extends object>(stored: T) {
  const [edit, setEdit] = useState<{ base: T; mine: T }>();
  const [problems, setProblems] = useState<Problem[]>([]);
  const [generation, setGeneration] = useState(0);
  const [holds] = useState(() => new Map<string, string>());
  const changedIn = (some: typeof edit) => (some ? differences(some.base, some.mine) : []);
  const changed = changedIn(edit);
  const live = changed.length > 0 ? edit : undefined;
  const theirs = live ? differences(live.base, stored) : [];

  function apply(change: (value: T) => T, path: string) {
    setEdit((last) => {
      const { base, mine } = last && changedIn(last).length > 0 ? last : { base: stored, mine: stored };
      return { base, mine: change(mine) };
    });
    setProblems((all) => all.filter(({ Field }) => Field && !isWithin(Field, path) && !isWithin(path, Field)));
  }
  function restart() {
    setProblems([]);
    setGeneration((n) => n + 1);
  }

  return {
    root: bind(live?.mine ?? stored, apply, problems),
    /** The members that the user has changed. */
    changed,
    dirty: changed.length > 0,
    /** Whether someone else has saved since the user began, and the members that both have changed. */
    outdated: theirs.length > 0,
    clashes: theirs.filter((key) => changed.includes(key)),
    problems,
    /** For the Holds context. */
    holds,
    /** A key for the inputs, which changes when they must forget their own state. */
    generation,
    /** Throws if an input has text that is not in the document, since it cannot be read. */
    requireReadable() {
      if (holds.size > 0) throw new Error([...holds.values()].join(" "));
    },
    refuse: (error: unknown) => setProblems(error ? problemsOf(error) : []),
    /** Follows a save, and keeps what was typed while that ran. */
    settle(sent: T, saved: T) {
      setEdit((last) => last && replay(sent, last.mine, saved));
      restart();
    },
    rebase() {
      setEdit((last) => last && replay(last.base, last.mine, stored));
      restart();
    },
    discard: () => {
      setEdit(undefined);
      restart();
    },
  };
}

export type Draft<T extends object> = ReturnType<typeof useDraft<T>>;
