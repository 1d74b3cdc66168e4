import { Anchor, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { type Arguments, type Result, useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";

const tones = { Queued: "neutral", Running: "active", Succeeded: "good", Failed: "bad", Cancelled: "neutral" } as const;

export function JobState({ state }: { state: Result<"jobs.get">["State"] }) {
  return <StatusBadge tone={tones[state]}>{state}</StatusBadge>;
}

/** A job's state, which it follows to the end. */
export function JobProgress({ id }: { id: string }) {
  const ended = useRead("jobs.get", { id }).data?.FinishedAt;
  const job = useRead("jobs.get", { id }, { every: ended ? undefined : 1000 });
  return (
    <Loaded query={job}>
      {({ State, FailureCode, Progress }) => (
        <Group gap="sm">
          <JobState state={State} />
          {FailureCode || Progress?.Message}
          <Anchor component={Link} to={paths.operate.jobs(id)}>
            Open the job
          </Anchor>
        </Group>
      )}
    </Loaded>
  );
}

export function RecentRuns({ of }: { of: Arguments<"runs.list"> }) {
  const format = useFormat();
  return (
    <Loaded query={useRead("runs.list", { ...of, Limit: 10 }, { every: 5000 })}>
      {({ Items }) => (
        <RowsTable
          label="Recent runs"
          rows={Items}
          rowKey={({ Id }) => Id}
          rowLink={({ Id }) => paths.operate.runs(Id)}
          empty={<Text c="dimmed">It has not run lately.</Text>}
          columns={[
            { title: "Started", cell: ({ StartedAt }) => <Moment exact at={StartedAt} /> },
            {
              title: "Outcome",
              cell: ({ FailureCode }) => <StatusBadge tone={FailureCode ? "bad" : "good"}>{FailureCode || "Succeeded"}</StatusBadge>,
            },
            { title: "Took", align: "right", wideOnly: true, cell: ({ Milliseconds }) => format.duration(Milliseconds) },
          ]}
        />
      )}
    </Loaded>
  );
}
