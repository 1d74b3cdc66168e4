import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useParams } from "react-router";
import { readOptions, refresh, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths, withQuery } from "@/paths";
import { JsonView } from "@/ui/JsonView";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Page, PageSection } from "@/ui/Page";
import { Cause } from "../parts/Cause";
import { Mono, Panel } from "../parts/Code";
import { Facts } from "../parts/Facts";
import { TextLink } from "../parts/TextLink";
import { RunErrors } from "../runs/RunNotes";
import { RunsTable } from "../runs/RunsTable";
import { JobAction } from "./JobAction";
import { hasEnded, type Job, JobProgress, JobState } from "./JobState";

export default function JobPage() {
  const { key: id = "" } = useParams();
  const { isConfigurator, format } = useSession();
  const read = useQuery({
    ...readOptions("jobs.get", { id }),
    refetchInterval: ({ state: { data } }) => (data && !hasEnded(data) ? 1000 : false),
  });
  return (
    <Page
      title={read.data?.Name ?? "Job"}
      crumbs={isConfigurator ? [{ label: "Jobs", to: paths.operate.jobs() }] : []}
      badge={read.data && <JobState job={read.data} />}
      actions={read.data && <JobAction job={read.data} />}
    >
      <Loaded query={read}>
        {(job) => (
          <Stack gap="xl">
            <JobProgress job={job} />
            <Facts
              of={{
                Kind: job.Kind,
                Enqueued: <Moment at={job.CreatedAt} exact />,
                By: <Cause origin={job.Origin} />,
                Schedule: job.Schedule,
                "Next attempt": job.State === "Queued" && <Moment at={job.RunAt} exact />,
                Ended: job.FinishedAt && <Moment at={job.FinishedAt} exact />,
                Attempts: `${job.Attempt} of ${job.MaxAttempts}`,
                "Time for each": format.duration(job.TimeoutSeconds * 1000),
                "Last error": job.FailureCode && <Mono>{job.FailureCode}</Mono>,
              }}
            />
            {job.Arguments != null && (
              <PageSection title="Arguments">
                <Panel>
                  <JsonView value={job.Arguments} />
                </Panel>
              </PageSection>
            )}
            {isConfigurator && <Attempts job={job} />}
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Attempts({ job }: { job: Job }) {
  const last = useRead("runs.list", job.FailureCode ? { JobId: job.Id, Failed: true, Limit: 1 } : null).data?.Items[0];
  const stage = `${job.State} ${job.Attempt}`;
  useEffect(() => void (stage && refresh(["runs"])), [stage]);
  return (
    <>
      {last && <RunErrors run={last} />}
      <PageSection
        title="Attempts"
        actions={
          <TextLink to={withQuery(paths.operate.runs(), { correlation: job.Origin.CorrelationId })}>All runs from the same cause</TextLink>
        }
      >
        <RunsTable
          label="Attempts"
          filter={{ JobId: job.Id }}
          empty={<Text c="dimmed">An attempt appears here, with its log, once it has ended.</Text>}
        />
      </PageSection>
    </>
  );
}
