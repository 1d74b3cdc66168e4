import { Button } from "@mantine/core";
import { useNavigate } from "react-router";
import { call } from "@/api";
import { paths } from "@/paths";
import { confirm } from "@/ui/confirm";
import { hasEnded, type Job } from "./JobState";

/** Cancels a job that has not ended, or runs again one that has. */
export function JobAction({ job, compact }: { job: Job; compact?: boolean }) {
  const navigate = useNavigate();
  const again = () =>
    confirm({
      title: `Run ${job.Name} again?`,
      message: "This enqueues a new job with the same arguments. It makes all its writes afresh, also those that this one has made.",
      action: "Run again",
      run: async () => navigate(paths.operate.jobs((await call("jobs.again", { id: job.Id })).JobId)),
    });
  const cancel = () =>
    confirm({
      title: `Stop ${job.Name}?`,
      message: "The job is cancelled, and can write nothing more. What it has written stays.",
      action: "Stop the job",
      danger: true,
      run: () => call("jobs.cancel", { id: job.Id }),
    });
  return (
    <Button variant="default" size={compact ? "compact-xs" : undefined} onClick={() => void (hasEnded(job) ? again() : cancel())}>
      {hasEnded(job) ? "Run again" : "Cancel job"}
    </Button>
  );
}
