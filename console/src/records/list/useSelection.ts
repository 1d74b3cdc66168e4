import { useMemo, useRef, useState } from "react";
import { notify } from "@/api";
import { useFormat } from "@/auth/session";
import type { Line } from "../table/line";

/** The most that a bulk write or an action takes. */
const maxSelected = 1000;

/** The records that are ticked. One that leaves the list no longer counts, so nothing is done to what is not shown. */
export function useSelection(lines: Line[]) {
  const format = useFormat();
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const last = useRef<string>(undefined);
  const records = useMemo(
    () => (ids.size > 0 ? lines.flatMap(({ id, record }) => (record && ids.has(id) ? [record] : [])) : []),
    [lines, ids],
  );

  function set(wanted: string[]) {
    const distinct = [...new Set(wanted)];
    if (distinct.length > maxSelected) notify(`A selection holds up to ${format.number(maxSelected)} records.`);
    setIds(new Set(distinct.slice(0, maxSelected)));
  }
  const idsOf = (some: Line[]) => some.flatMap(({ record }) => record?.Id ?? []);
  const now = () => records.map(({ Id }) => Id);

  return {
    ids,
    records,
    set,
    add: (some: Line[]) => set([...now(), ...idsOf(some)]),
    /** With `range`, it does the same to all from the one that was toggled last. */
    toggle(id: string, range = false) {
      const [here, there] = [lines.findIndex((line) => line.id === id), lines.findIndex((line) => line.id === last.current)];
      const touched = range && there >= 0 ? idsOf(lines.slice(Math.min(here, there), Math.max(here, there) + 1)) : [id];
      last.current = id;
      set(ids.has(id) ? now().filter((other) => !touched.includes(other)) : [...now(), ...touched]);
    },
  };
}

export type Selection = ReturnType<typeof useSelection>;
