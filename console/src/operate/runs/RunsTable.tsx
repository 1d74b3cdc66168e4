import type { ReactNode } from "react";
import { type Arguments, type Item, usePages } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { Moment } from "@/ui/Moment";
import { PagedTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { Cause } from "../parts/Cause";

export type Run = Item<"runs.list">;

export const RunOutcome = ({ run }: { run: Run }) => (
  <StatusBadge tone={run.FailureCode ? "bad" : "good"}>{run.FailureCode || "Succeeded"}</StatusBadge>
);

/** The runs that a filter keeps, newest first. `current` is the one on whose page they stand. */
export function RunsTable({
  label,
  filter,
  current,
  empty,
}: {
  label: string;
  filter: Arguments<"runs.list">;
  current?: string;
  empty: ReactNode;
}) {
  const format = useFormat();
  return (
    <PagedTable
      label={label}
      list={usePages("runs.list", filter, { keepPrevious: true, every: 10_000 })}
      rowKey={(run) => run.Id}
      rowLink={(run) => paths.operate.runs(run.Id)}
      empty={empty}
      columns={[
        { title: "Function", cell: (run) => (run.Id === current ? `${run.Name} (this run)` : run.Name) },
        { title: "Outcome", cell: (run) => <RunOutcome run={run} /> },
        { title: "Kind", cell: (run) => ((run.Attempt ?? 0) > 1 ? `${run.Kind}, attempt ${run.Attempt}` : run.Kind), wideOnly: true },
        { title: "By", cell: (run) => <Cause origin={run.Origin} />, wideOnly: true },
        { title: "Took", cell: (run) => format.duration(run.Milliseconds), align: "right", wideOnly: true },
        { title: "Started", cell: (run) => <Moment at={run.StartedAt} />, align: "right" },
      ]}
    />
  );
}
