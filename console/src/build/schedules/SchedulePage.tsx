import { Button, Group, Paper, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMemo } from "react";
import { useParams } from "react-router";
import { call, type Item, problemsOf, type Result, useRead, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { StatusBadge } from "@/ui/StatusBadge";
import type { Binding } from "../editor/binding";
import { Columns, labelled, NumberControl, SelectControl, TextControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { type Kind, onePage, requireFreeKey } from "../editor/kind";
import { SchemaInputs, startOf } from "../editor/SchemaInputs";
import { Section } from "../editor/Section";
import { idOf } from "../functions/catalog";
import { JobProgress } from "../functions/runs";

type Schedule = Result<"schedules.put">;

const usual = {
  "*/15 * * * *": "Every 15 minutes",
  "0 * * * *": "Hourly",
  "0 2 * * *": "Nightly",
  "0 8 * * mon-fri": "Weekdays",
  "0 0 1 * *": "Monthly",
};

export default function SchedulePage() {
  const { key } = useParams();
  const list = useRead("schedules.list", {});
  const data = useMemo(() => list.data && { Items: list.data.Items.map((one) => one.Schedule) }, [list.data]);
  const status = list.data?.Items.find((one) => one.Schedule.Key === key);
  const put = (at: string, body: Schedule) => call("schedules.put", { key: at, body });
  const kind: Kind<Schedule> = {
    noun: "schedule",
    plural: "Schedules",
    pathOf: paths.build.schedules,
    keyOf: ({ Key = "" }) => Key,
    titleOf: ({ Key = "" }) => Key,
    blank: { Job: "", Cron: "0 2 * * *" },
    create: (body) => put(requireFreeKey(body.Key, data?.Items.map(({ Key }) => Key) ?? []), body),
    replace: put,
    remove: status?.InCode
      ? undefined
      : {
          consequence: "If the code has a schedule with this key, that one applies again.",
          run: (at) => call("schedules.delete", { key: at }),
        },
  };
  return (
    <Editor
      kind={kind}
      list={{ ...list, data }}
      tabs={(schedule, stored) =>
        onePage(
          <>
            {status && <Standing status={status} />}
            <Settings schedule={schedule} saved={Boolean(stored)} />
          </>,
        )
      }
    />
  );
}

function Standing({
  status: {
    Schedule: { Key: key = "" },
    Paused,
    Disabled,
    InCode,
    LastJobId,
  },
}: {
  status: Item<"schedules.list">;
}) {
  const toggle = useWrite(Paused ? "schedules.resume" : "schedules.pause");
  const run = useWrite("schedules.run");
  const job = run.data?.JobId ?? LastJobId;
  return (
    <Paper withBorder p="sm">
      <Group gap="xs">
        <StatusBadge tone={Paused || Disabled ? "warning" : "good"}>
          {Paused ? "Paused" : Disabled ? "Its job is disabled" : "Active"}
        </StatusBadge>
        <Button variant="default" size="xs" ml="auto" loading={toggle.isPending} onClick={() => toggle.mutate({ key })}>
          {Paused ? "Resume" : "Pause"}
        </Button>
        <Button variant="default" size="xs" loading={run.isPending} onClick={() => run.mutate({ key })}>
          Run now
        </Button>
      </Group>
      {job && (
        <Group gap="xs" mt="xs">
          <Text c="dimmed">Last job</Text>
          <JobProgress id={job} />
        </Group>
      )}
      {InCode && (
        <Text c="dimmed" mt="xs">
          The Go code declares this schedule. What you save here takes its place.
        </Text>
      )}
    </Paper>
  );
}

function Settings({ schedule: { at, value, update }, saved }: { schedule: Binding<Schedule>; saved: boolean }) {
  const format = useFormat();
  const jobs = useRead("project.functions", {}).data?.Items.filter(({ Kind }) => Kind === "Job") ?? [];
  const jobOf = (name: string) => jobs.find((job) => job.Key === name || job.Id === name);
  const [Cron] = useDebouncedValue(value.Cron, 400);
  const slots = useRead("schedules.preview", Cron ? { body: { Cron, TimeZone: value.TimeZone, Count: 5 } } : null, { keepPrevious: true });
  const cron = { ...at("Cron"), error: at("Cron").error ?? (slots.error ? problemsOf(slots.error)[0]?.Message : undefined) };
  const setJob = (Job = "") =>
    update((old) => ({
      ...old,
      Job,
      Key: saved || (old.Key && old.Key !== old.Job) ? old.Key : Job,
      Arguments: startOf(jobOf(Job)?.Arguments),
    }));
  const job = jobOf(value.Job);
  return (
    <>
      <Columns>
        <SelectControl<string>
          required
          label="Job"
          choices={jobs.map((one) => ({ value: idOf(one), label: one.Name || one.Key }))}
          bind={{ ...at("Job"), set: setJob }}
        />
        <TextControl required code label="Key" disabled={saved} bind={at("Key")} />
      </Columns>
      <Section title="When">
        <Columns>
          <TextControl
            required
            code
            label="Cron expression"
            description="Minute, hour, day, month and weekday, or @every 90s."
            bind={cron}
          />
          <SelectControl
            label="Time zone"
            placeholder={`The workspace's: ${format.TimeZone}`}
            choices={["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => ({ value: zone, label: zone }))}
            bind={at("TimeZone")}
          />
        </Columns>
        <Group gap={6}>
          {labelled(usual).map((one) => (
            <Button key={one.value} variant="default" size="compact-xs" onClick={() => cron.set(one.value)}>
              {one.label}
            </Button>
          ))}
        </Group>
        {slots.data?.Slots && (
          <div>
            <Text fw={500}>The next times, in {format.TimeZone}</Text>
            {slots.data.Slots.map((slot) => (
              <Text key={slot} c="dimmed">
                {format.instant(slot)}
              </Text>
            ))}
          </div>
        )}
        <Columns>
          <SelectControl
            label="While the last job still runs"
            usual="Wait"
            choices={labelled({ Wait: "Wait for it", Skip: "Skip this time", Allow: "Run beside it" })}
            bind={at("Overlap")}
          />
          <SelectControl
            label="Times that were missed"
            usual="Once"
            choices={labelled({ Once: "Run the latest", Skip: "Skip them", All: "Run them all" })}
            bind={at("Missed")}
          />
          {(value.Missed === "All" || Boolean(value.MaxMissed)) && (
            <NumberControl label="The most to catch up" placeholder="100" bind={at("MaxMissed")} />
          )}
        </Columns>
      </Section>
      {job && (
        <Section title="Arguments">
          <SchemaInputs key={job.Key} noun="arguments" schema={job.Arguments} bind={at("Arguments")} />
        </Section>
      )}
    </>
  );
}
