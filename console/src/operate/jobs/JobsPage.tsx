import { ListChecks } from "lucide-react";
import { usePages } from "@/api";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { Mono } from "../parts/Code";
import { Filter, oneOf } from "../parts/Filter";
import { useFunctions } from "../parts/useFunctions";
import { JobAction } from "./JobAction";
import { type Job, JobProgress, JobState, jobStates } from "./JobState";

const kinds = ["Job", "Trigger", "Webhook"] as const;

function Latest({ job }: { job: Job }) {
  if (job.State === "Running") return <JobProgress job={job} />;
  if (job.FailureCode) return <Mono>{job.FailureCode}</Mono>;
  return (
    job.State === "Queued" && (
      <>
        Due <Moment at={job.RunAt} />
      </>
    )
  );
}

export default function JobsPage() {
  const [Name, setName] = useUrlState("name", "");
  const [kind, setKind] = useUrlState("kind", "");
  const [state, setState] = useUrlState("state", "");
  const functions = useFunctions(...kinds);
  const jobs = usePages(
    "jobs.list",
    { Name, Kind: oneOf(kinds, kind), State: oneOf(jobStates, state) },
    { keepPrevious: true, every: 5000 },
  );
  return (
    <Page
      title="Jobs"
      toolbar={
        <>
          <Filter label="Function" any="Any function" width={200} options={functions} value={Name} onChange={setName} />
          <Filter label="Kind" any="Any kind" width={140} options={kinds} value={kind} onChange={setKind} />
          <Filter label="State" any="Any state" width={140} options={jobStates} value={state} onChange={setState} />
        </>
      }
    >
      <PagedTable
        label="Jobs"
        list={jobs}
        rowKey={(job) => job.Id}
        rowLink={(job) => paths.operate.jobs(job.Id)}
        empty={
          <EmptyState icon={ListChecks} title={Name || kind || state ? "No job matches" : "No jobs yet"}>
            Background work and the deliveries of triggers and webhooks stay here for 7 days after their end.
          </EmptyState>
        }
        columns={[
          { title: "Function", cell: (job) => job.Name },
          { title: "State", cell: (job) => <JobState job={job} /> },
          { title: "Latest", cell: (job) => <Latest job={job} />, wideOnly: true, width: 240 },
          { title: "Kind", cell: (job) => (job.Schedule ? "Scheduled job" : job.Kind), wideOnly: true },
          { title: "Attempts", cell: (job) => `${job.Attempt} of ${job.MaxAttempts}`, wideOnly: true },
          { title: "Enqueued", cell: (job) => <Moment at={job.CreatedAt} /> },
          {
            title: "Actions",
            untitled: true,
            align: "right",
            wideOnly: true,
            cell: (job) => job.State !== "Succeeded" && <JobAction job={job} compact />,
          },
        ]}
      />
    </Page>
  );
}
