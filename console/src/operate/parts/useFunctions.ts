import { useRead } from "@/api";

/** The deployed functions of some kinds, or of all, by the id under which their runs, jobs and streams are kept. */
export function useFunctions(...kinds: string[]) {
  const all = useRead("project.functions", {}).data?.Items ?? [];
  return all.filter(({ Kind }) => kinds.length === 0 || kinds.includes(Kind)).map(({ Id, Key }) => ({ value: Id || Key, label: Key }));
}
