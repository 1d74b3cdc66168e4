// What every screen shows of a task.
import { Anchor, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { call, type Item, type Result, useLive, useRead } from "@/api";
import { batched } from "@/api/batch";
import type { Field } from "@/fields";
import { humanize, labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Avatar } from "@/people/Avatar";
import { StatusBadge, type Tone } from "@/ui/StatusBadge";

export type Task = Result<"tasks.get">;
export type Options = Result<"tasks.options">;
export type Option = NonNullable<Options["Commands"]>[number];
export type Queue = Item<"tasks.queues">;

export const tones: Record<Task["State"], Tone> = {
  Idle: "neutral",
  InProgress: "active",
  Paused: "warning",
  Blocked: "bad",
  Postponed: "warning",
  Completed: "good",
  Cancelled: "neutral",
};

export const myWorkCrumb = { label: "Tasks", to: paths.myWork };

/** For a form that has no name of its own. */
export const partTitles = { Input: "What the work needs", Working: "What comes of it" };

/** A task's own members as fields, so that they get the inputs and the errors that any field has. */
export const members = {
  Subject: { Key: "Subject", Type: "String", MaxLength: 500 },
  Description: { Key: "Description", Type: "Text", MaxLength: 20_000 },
  DueAt: { Key: "DueAt", DisplayName: "Due", Type: "DateTime" },
  // A decimal is a string, which holds all 64 bits.
  Priority: { Key: "Priority", Type: "Decimal", Scale: 0, Description: "The higher comes first." },
  SubPriority: {
    Key: "SubPriority",
    DisplayName: "Sub-priority",
    Type: "Decimal",
    Scale: 0,
    Description: "It decides among equal priorities.",
  },
  QueueManualRank: {
    Key: "QueueManualRank",
    DisplayName: "Rank",
    Type: "Decimal",
    Scale: 0,
    Required: true,
    Description: "The lowest comes first.",
  },
} satisfies Record<string, Field>;

/** A member as a definition needs it: required, optional, or not at all. */
export const needed = (field: Field, need: Options["DueAt"]): Field[] =>
  need === "None" ? [] : [{ ...field, Required: need === "Required" }];

export const performerOf = (task: Task) => (task.Mode === "Queue" ? task.ExecutorWorkerId : task.ResponsibleWorkerId);

/** Follows the changes of all tasks, and the loss of sight of one. */
export const useLiveTasks = () => useLive({ types: ["task", "record.Leave"] }, ["tasks", "navigation"]);

export function StateBadge({ task }: { task: Task }) {
  const waits = task.State === "Idle" && task.Mode === "Queue" && !task.ExecutorWorkerId;
  return <StatusBadge tone={tones[task.State]}>{waits ? "Waiting" : humanize(task.State)}</StatusBadge>;
}

const lookUp = batched((_, Ids) => call("tasks.workerNames", { body: { Ids } }));

export function useWorkerName(id: string | null | undefined) {
  const { data, isLoading } = useQuery({
    queryKey: ["name", "workers", id],
    queryFn: () => lookUp("", id ?? ""),
    enabled: Boolean(id),
    staleTime: 60_000,
  });
  return isLoading ? "" : (data?.Name ?? id ?? "");
}

export function WorkerName({ id }: { id: string }) {
  const name = useWorkerName(id);
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap" maw="100%" style={{ verticalAlign: "middle" }}>
      <Avatar name={name} />
      <Text span inherit truncate>
        {name}
      </Text>
    </Group>
  );
}

export const useQueues = () => useRead("tasks.queues", {}).data?.Items ?? [];

/** A queue's name, which is a link for those who have a part in it. */
export function QueueName({ queue: key }: { queue: string }) {
  const queue = useQueues().find(({ Key }) => Key === key);
  if (!queue) return humanize(key);
  return (
    <Anchor component={Link} to={paths.queues(key)}>
      {labelOf(queue)}
    </Anchor>
  );
}

export function ContextLink({ context: { Entity, Id, DisplayName } }: { context: NonNullable<Task["Context"]> }) {
  if (!Entity || !Id) {
    return (
      <Text span inherit c="dimmed">
        Hidden from you
      </Text>
    );
  }
  return (
    <Anchor component={Link} to={paths.record(Entity, Id)}>
      {DisplayName || humanize(Entity)}
    </Anchor>
  );
}
