import { Progress, Stack, Text } from "@mantine/core";
import type { Item } from "@/api";
import { useFormat } from "@/auth/session";
import { StatusBadge } from "@/ui/StatusBadge";

export type Job = Item<"jobs.list">;

const tones = { Queued: "neutral", Running: "active", Succeeded: "good", Failed: "bad", Cancelled: "neutral" } as const;

export const jobStates = Object.keys(tones) as Job["State"][];

export const hasEnded = (job: Job) => job.State !== "Queued" && job.State !== "Running";

export function JobState({ job }: { job: Job }) {
  if (job.State === "Queued" && job.FailureCode) return <StatusBadge tone="warning">Will retry</StatusBadge>;
  return <StatusBadge tone={tones[job.State]}>{job.State}</StatusBadge>;
}

/** What a job last said of itself. */
export function JobProgress({ job }: { job: Job }) {
  const format = useFormat();
  if (!job.Progress) return null;
  const { Done, Total, Message } = job.Progress;
  const count = Total > 0 ? `${format.number(Done)} of ${format.number(Total)}` : format.number(Done);
  return (
    <Stack gap={4}>
      {Total > 0 && (
        <Progress aria-label="Progress" size="sm" color={hasEnded(job) ? "gray" : undefined} value={Math.min((100 * Done) / Total, 100)} />
      )}
      <Text size="xs" c="dimmed" lineClamp={2}>
        {Message ? `${count} · ${Message}` : count}
      </Text>
    </Stack>
  );
}
