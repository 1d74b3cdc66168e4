import { keepPreviousData, useQueries } from "@tanstack/react-query";
import { useSession } from "@/auth/session";
import { boards } from "@/boards/area";
import { build } from "@/build/area";
import { operate } from "@/operate/area";
import { record } from "@/record/area";
import { records } from "@/records/area";
import { tasks } from "@/tasks/area";
import type { Area } from "./area";

export const areas: Area[] = [records, record, boards, tasks, build, operate];

type Giver = "navigation" | "commands" | "search";
type Entry<G extends Giver> = Exclude<Awaited<ReturnType<NonNullable<Area[G]>>>[number], false>;

/** Asks every area for its entries of one kind, and leaves out those that have none. */
export function useAreaEntries<G extends Giver>(giver: G, text = "") {
  const session = useSession();
  const results = useQueries({
    queries: areas.map((area, place) => ({
      queryKey: ["api", giver, place, text, session.stamp],
      queryFn: async ({ signal }: { signal: AbortSignal }) =>
        giver === "search" && text.length < 2 ? [] : (((await area[giver]?.(session, text, signal)) ?? []).filter(Boolean) as Entry<G>[]),
      placeholderData: keepPreviousData,
    })),
  });
  return {
    groups: areas.map(({ title }, place) => ({ title, entries: results[place]?.data ?? [] })).filter(({ entries }) => entries.length > 0),
    pending: results.some((result) => result.isPending),
    error: results.find((result) => result.error)?.error,
  };
}
