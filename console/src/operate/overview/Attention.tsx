import { Group, Paper, Text, Title } from "@mantine/core";
import { ChevronRight, CircleCheck, TriangleAlert } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths, withQuery } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { nearLimit } from "../settings/limits";
import type { Overview } from "./Chart";
import classes from "./overview.module.css";

interface Concern {
  title: string;
  detail?: string;
  to: string;
}

const shownSagas = 5;

function useConcerns(failing: NonNullable<Overview["Failing"]>) {
  const { isAdmin, format } = useSession();
  const often = { every: 15_000 };
  const project = useRead("project.status", {}, often);
  const stuck = useRead("streams.list", isAdmin ? { Stuck: true, Limit: shownSagas } : null, often);
  const usage = useRead("usage.get", isAdmin ? {} : null, often);
  const damaged = useRead("attachments.damaged", isAdmin ? { Limit: 1 } : null, often);

  const concerns: Concern[] = [];
  if (project.data?.Problem)
    concerns.push({ title: "The Go project has a problem", detail: project.data.Problem, to: paths.build.project() });
  for (const [name, measure, write] of [
    ["records", usage.data?.Records, format.number],
    ["storage", usage.data?.Storage, (size: number) => format.bytes(size)],
  ] as const) {
    if (!measure?.Limit || !nearLimit(measure)) continue;
    concerns.push({
      title: `The limit on ${name} is ${measure.Reached ? "reached" : "near"}`,
      detail: `${write(measure.Used)} of ${write(measure.Limit)}`,
      to: withQuery(paths.operate.settings, { tab: "usage" }),
    });
  }
  if (damaged.data?.Items.length)
    concerns.push({ title: "Stored files are damaged", to: withQuery(paths.operate.settings, { tab: "files" }) });
  for (const { Type, Id, Saga } of stuck.data?.Items ?? []) {
    concerns.push({ title: `The saga ${Type}/${Id} is stuck`, detail: Saga?.Problem?.Reason, to: paths.operate.stream(Type, Id) });
  }
  if (stuck.data?.NextCursor) concerns.push({ title: "More sagas are stuck", to: withQuery(paths.operate.actors(), { status: "Stuck" }) });
  for (const { Kind, Name, Jobs, LastCode } of failing.filter((entry) => entry.Jobs > 0)) {
    const noun = Kind === "Job" ? ["job", "jobs"] : ["delivery", "deliveries"];
    concerns.push({
      title: `${format.number(Jobs)} ${noun[Jobs === 1 ? 0 : 1]} of ${Name} failed`,
      detail: LastCode,
      to: withQuery(paths.operate.jobs(), { name: Name, state: "Failed" }),
    });
  }
  const reads = isAdmin ? [project, stuck, usage, damaged] : [project];
  return { concerns, known: reads.every((read) => read.data), error: reads.find((read) => read.error)?.error };
}

/** What someone should look at, each with the way there. */
export function Attention({ failing }: { failing: NonNullable<Overview["Failing"]> }) {
  const { concerns, known, error } = useConcerns(failing);
  return (
    <>
      <ErrorAlert error={error} />
      <Paper component="section" withBorder radius="lg" className={classes.attention} aria-busy={!known && !error}>
        {concerns.length === 0 ? (
          <Group gap="xs" px="md" h={44}>
            {known && <CircleCheck color="var(--mantine-color-teal-6)" />}
            {known && <Text>Nothing needs attention.</Text>}
          </Group>
        ) : (
          <Title order={2} px="md" py="sm">
            Needs attention
          </Title>
        )}
        {concerns.map(({ title, detail, to }) => (
          <Link key={title} to={to}>
            <TriangleAlert color="var(--mantine-color-error)" />
            <span>
              <b>{title}</b> <small>{detail}</small>
            </span>
            <ChevronRight size={14} />
          </Link>
        ))}
      </Paper>
    </>
  );
}
