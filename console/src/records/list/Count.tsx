import { useQuery } from "@tanstack/react-query";
import { call } from "@/api";
import { useCounted } from "../words";
import classes from "./list.module.css";
import type { Query } from "./useRecords";

interface CountProps {
  entity: string;
  match: Query;
  loaded: number;
  /** Whether the loaded records are all that match. */
  complete: boolean;
  waiting: boolean;
}

/** The foot of a list. A count reads every match, so it is asked for only once rows are shown, and not at each event. */
export function Count({ entity, match, loaded, complete, waiting }: CountProps) {
  const counted = useCounted();
  const { data } = useQuery({
    queryKey: ["api", "records.count", entity, match],
    queryFn: async ({ signal }) =>
      Number((await call("records.aggregate", { key: entity, body: match }, signal)).Items?.[0]?.Values?.[0] ?? 0),
    enabled: !complete && !waiting,
    refetchInterval: 30_000,
    retry: false,
  });
  const total = complete ? loaded : data;
  return (
    <div className={classes.foot}>
      <output>{waiting ? "Loading…" : total === undefined ? `At least ${counted(loaded)}` : counted(total)}</output>
      <span className={classes.keys}>
        <kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open <kbd>Space</kbd> select <kbd>/</kbd> search <kbd>F</kbd> filter
      </span>
    </div>
  );
}
