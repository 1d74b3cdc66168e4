import { Alert, Button, Group, Select } from "@mantine/core";
import { Send } from "lucide-react";
import { call, type Item, notify, usePages, useWrite } from "@/api";
import { paths } from "@/paths";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { Section } from "../editor/Section";
import { JobState, RecentRuns } from "../functions/runs";

const states = ["Queued", "Running", "Succeeded", "Failed", "Cancelled"] as const;

export function Deliveries({ webhook: key }: { webhook: string }) {
  const [asked, setState] = useUrlState("state", "");
  const State = states.find((state) => state === asked);
  const list = usePages("jobs.list", { Kind: "Webhook", Name: key, State, Limit: 20 }, { every: 5000, keepPrevious: true });
  const test = useWrite("webhooks.test");
  const again = useWrite("jobs.again", { done: "It is on its way again." });
  async function redeliver() {
    const { JobIds = [], HasMore } = await call("webhooks.redeliver", { key, body: {} });
    notify(`Deliveries sent again: ${JobIds.length}.${HasMore ? " There are more, so do this again." : ""}`);
  }
  const question = {
    title: "Send the failed deliveries again?",
    message: "They arrive after newer events.",
    action: "Send again",
    run: redeliver,
  };
  const resender = ({ Id, FinishedAt }: Item<"jobs.list">) =>
    FinishedAt && (
      <Button variant="subtle" size="compact-xs" onClick={() => again.mutate({ id: Id })}>
        Send again
      </Button>
    );
  return (
    <>
      <Section title="Deliveries" description="One for each event. They are kept for seven days.">
        <Group gap="xs">
          <Select
            aria-label="State"
            placeholder="Every state"
            w={150}
            mr="auto"
            clearable
            data={[...states]}
            value={State ?? null}
            onChange={(next) => setState(next ?? "")}
          />
          <Button variant="default" onClick={() => void confirm(question)}>
            Resend the failed
          </Button>
          <Button variant="default" loading={test.isPending} onClick={() => test.mutate({ key })}>
            Send a test
          </Button>
        </Group>
        {test.data && (
          <Alert color={test.data.FailureCode ? "red" : "gray"} p="sm">
            {test.data.FailureCode ? `The test failed with ${test.data.FailureCode}.` : "The receiver took the test."} {test.data.Detail}{" "}
            {test.data.Status ? `It answered ${test.data.Status}.` : ""} {test.data.Answer}
          </Alert>
        )}
        <PagedTable
          label="Deliveries"
          list={list}
          rowKey={({ Id }) => Id}
          rowLink={({ Id }) => paths.operate.jobs(Id)}
          empty={
            <EmptyState icon={Send} title="No deliveries">
              A webhook gets the events from the moment that it is added.
            </EmptyState>
          }
          columns={[
            { title: "Made", cell: ({ CreatedAt }) => <Moment exact at={CreatedAt} /> },
            { title: "State", cell: (job) => <JobState state={job.State} /> },
            { title: "Attempts", wideOnly: true, cell: ({ Attempt, MaxAttempts }) => `${Attempt} of ${MaxAttempts}` },
            { title: "Last failure", wideOnly: true, cell: ({ FailureCode }) => FailureCode },
            { title: "Actions", untitled: true, align: "right", cell: resender },
          ]}
        />
      </Section>
      <Section title="Recent attempts">
        <RecentRuns of={{ Kind: "Webhook", Name: key }} />
      </Section>
    </>
  );
}
