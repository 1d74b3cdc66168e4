import { Stack } from "@mantine/core";
import { useParams } from "react-router";
import { useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { paths, withQuery } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Page, PageSection } from "@/ui/Page";
import { Cause } from "../parts/Cause";
import { Mono } from "../parts/Code";
import { Facts } from "../parts/Facts";
import { TextLink } from "../parts/TextLink";
import { RunErrors, RunLog } from "./RunNotes";
import { RunOutcome, RunsTable } from "./RunsTable";

export default function RunPage() {
  const { key: id = "" } = useParams();
  const format = useFormat();
  const read = useRead("runs.get", { id });
  return (
    <Page
      title={read.data?.Name ?? "Run"}
      crumbs={[{ label: "Runs", to: paths.operate.runs() }]}
      badge={read.data && <RunOutcome run={read.data} />}
    >
      <Loaded query={read}>
        {(run) => (
          <Stack gap="xl">
            <Facts
              of={{
                Kind: run.Kind,
                Started: <Moment at={run.StartedAt} exact />,
                Took: format.duration(run.Milliseconds),
                By: <Cause origin={run.Origin} />,
                Source: run.Origin.Source,
                Job: run.JobId && <TextLink to={paths.operate.jobs(run.JobId)}>Attempt {run.Attempt}</TextLink>,
                "HTTP status": run.Status,
              }}
            />
            <RunErrors run={run} />
            <PageSection title="Log">
              <RunLog run={run} />
            </PageSection>
            <PageSection
              title="From the same cause"
              description="A request shares its correlation id with every job and trigger that follows from it."
              actions={
                <TextLink to={withQuery(paths.operate.runs(), { correlation: run.Origin.CorrelationId })}>
                  <Mono>{run.Origin.CorrelationId}</Mono>
                </TextLink>
              }
            >
              <RunsTable
                label="Runs from the same cause"
                filter={{ CorrelationId: run.Origin.CorrelationId }}
                current={run.Id}
                empty={null}
              />
            </PageSection>
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
