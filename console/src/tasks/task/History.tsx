import { Group, Stack, Text } from "@mantine/core";
import { ArrowRight, CircleDot, Plus } from "lucide-react";
import { type Item, usePages, useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { humanize, labelOf } from "@/format/labels";
import { Deed } from "@/resource/Deed";
import { More } from "@/resource/More";
import classes from "@/resource/resource.module.css";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { StatusBadge } from "@/ui/StatusBadge";
import { type Action, commands } from "../commands/catalog";
import { ContextLink, QueueName, type Task, WorkerName } from "../parts";

type Entry = Item<"tasks.history">;
type Change = NonNullable<Entry["Changes"]>[number];

/** The entries that no command in the menu makes. */
const deeds: Record<string, string> = {
  Create: "created it",
  EditInputData: "edited what the work needs",
  EditWorkingData: "edited what comes of it",
  AutoAssign: "assigned it",
  AutoReturn: "brought it back",
};

const names: Record<string, string> = { DueAt: "Due", Context: "About", QueueManualRank: "Rank" };

/** A task's commands with their evidence, under the time that it has taken. */
export function History({ task }: { task: Task }) {
  const list = usePages("tasks.history", { id: task.Id });
  return (
    <Loaded query={list}>
      {() => (
        <Stack gap="lg">
          <Times task={task} />
          <ol aria-label="History" className={classes.list}>
            {list.items.map((entry) => (
              <Line key={entry.RowVersion} entry={entry} />
            ))}
          </ol>
          <More list={list}>Show earlier</More>
        </Stack>
      )}
    </Loaded>
  );
}

function Times({ task }: { task: Task }) {
  const format = useFormat();
  const timeline = useRead("tasks.timeline", { id: task.Id }).data;
  const kinds = [
    ["In a queue", "neutral", timeline?.Residences],
    ["Assigned", "neutral", timeline?.Assignments],
    ["Worked on", "active", timeline?.Executions],
    ["Interrupted", "warning", timeline?.Interruptions],
  ] as const;
  return (
    <Group gap={6}>
      {kinds.map(
        ([label, tone, periods = []]) =>
          periods.length > 0 && (
            <StatusBadge key={label} tone={tone}>
              {label}
              <Text span inherit c="dimmed">
                {format.duration(Math.ceil(periods.reduce((sum, { Seconds }) => sum + Seconds, 0)) * 1000)}
              </Text>
            </StatusBadge>
          ),
      )}
    </Group>
  );
}

function Line({ entry }: { entry: Entry }) {
  const command = entry.Action in commands ? commands[entry.Action as Action] : undefined;
  const Icon = command?.icon ?? (entry.Action === "Create" ? Plus : CircleDot);
  const why = entry.Outcome ?? entry.Reason;
  return (
    <Deed
      icon={Icon}
      actor={entry.ActorId}
      did={
        <>
          {command?.did ?? deeds[entry.Action] ?? humanize(entry.Action).toLowerCase()}
          {why && `: ${labelOf(why)}`}
          {entry.Function && ` by ${entry.Function}`}
          {" · "}
          <Moment at={entry.At} />
        </>
      }
    >
      <Stack gap={4} mt={4}>
        {entry.Comment && (
          <Text component="blockquote" className={classes.quote}>
            {entry.Comment}
          </Text>
        )}
        {entry.Override && (
          <Text>
            This went past the worker's limit of {entry.Override.Limit}. They had {entry.Override.Assigned}.
          </Text>
        )}
        {entry.Action !== "Create" &&
          entry.Changes?.map((change) => (
            <Group key={`${change.Part}.${change.Key}`} gap={6}>
              <Text c="dimmed">{change.Label || names[change.Key] || humanize(change.Key.replace(/WorkerId$/, ""))}</Text>
              {change.ValueKind !== "Part" && (
                <>
                  <Side change={change} value={change.Old} />
                  <ArrowRight size={13} aria-label="became" />
                  <Side change={change} value={change.New} />
                </>
              )}
            </Group>
          ))}
      </Stack>
    </Deed>
  );
}

function Side({ change: { Key, ValueKind }, value }: { change: Change; value: Change["Old"] }) {
  const format = useFormat();
  if (!value) return <span>None</span>;
  if (ValueKind === "At") return <Moment at={value.At} exact />;
  if (ValueKind === "Integer") return <span>{format.number((value.Integer as string | undefined) ?? "0")}</span>;
  if (value.Context) return <ContextLink context={value.Context} />;
  if (Key.endsWith("WorkerId")) return <WorkerName id={value.Text ?? ""} />;
  return <span>{Key === "Queue" ? <QueueName queue={value.Text ?? ""} /> : value.Text}</span>;
}
