import { Button, Group, Text } from "@mantine/core";
import { useEffect } from "react";
import { type Item, usePages } from "@/api";
import { isNested } from "@/api/json";
import { paths, withQuery } from "@/paths";
import { PrincipalName } from "@/people/PrincipalName";
import { JsonView } from "@/ui/JsonView";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import type { Tone } from "@/ui/StatusBadge";
import { Panel } from "../parts/Code";
import { TextLink } from "../parts/TextLink";
import classes from "./actors.module.css";

type StreamEvent = Item<"streams.events">;

/** The members that the events of the saga framework have between them. */
interface SagaData {
  Step?: string;
  Input?: unknown;
  Result?: unknown;
  Reason?: string;
  For?: string;
  Until?: string;
}

/** Puts the framework's events into words. The workspace's own keep their names and data. */
function describe({ Name, Data }: StreamEvent): { title: string; tone: Tone; text?: string; data?: unknown; until?: string } {
  const { Step, Input, Result, Reason, For, Until } = (Data ?? {}) as SagaData;
  switch (Name) {
    case "saga.started":
      return { title: "Started", tone: "neutral" };
    case "saga.stepBegun":
      return { title: `Began ${Step}`, tone: "neutral", data: Input };
    case "saga.stepDone":
      return { title: `Finished ${Step}`, tone: "good", data: Result };
    case "saga.stepFailed":
      return { title: `${Step} failed`, tone: "bad", text: Reason };
    case "saga.waiting":
      return { title: Until ? `Set the timer ${For}` : `Began to wait for ${For || "a command"}`, tone: "neutral", until: Until };
    case "saga.compensating":
      return { title: "Began to undo its steps", tone: "warning", text: Reason };
    case "saga.undoBegun":
      return { title: `Began to undo ${Step}`, tone: "neutral" };
    case "saga.stepUndone":
      return { title: `Undid ${Step}`, tone: "warning" };
    case "saga.completed":
      return { title: "Completed", tone: "good", data: Result };
    case "saga.failed":
      return { title: "Failed", tone: "bad", text: Reason };
    default:
      return { title: Name, tone: "active", data: Data };
  }
}

function Entry({ event }: { event: StreamEvent }) {
  const { title, tone, text, data, until } = describe(event);
  const user = event.Origin.OnBehalfOfId ?? event.Origin.ActorId;
  return (
    <li data-tone={tone}>
      <Group gap="0 8px" align="baseline">
        <Text fw={500}>{title}</Text>
        <Text size="xs" c="dimmed" ml="auto">
          {event.Origin.Source !== "Saga" && (
            <>
              <PrincipalName kind="users" id={user} /> ·{" "}
            </>
          )}
          <Moment at={event.At} exact /> · #{event.Version}
        </Text>
        <Text size="xs">
          <TextLink to={withQuery(paths.operate.runs(), { correlation: event.Origin.CorrelationId })}>Runs</TextLink>
        </Text>
      </Group>
      {text && <Text c="dimmed">{text}</Text>}
      {until && (
        <Text c="dimmed">
          Until <Moment at={until} exact />
        </Text>
      )}
      {data != null && !(isNested(data) && Object.keys(data).length === 0) && (
        <Panel>
          <JsonView value={data} />
        </Panel>
      )}
    </li>
  );
}

/** A stream's events, oldest first. It reads on when the stream has come to a later `version`. */
export function Timeline({ type, id, version }: { type: string; id: string; version: number }) {
  const events = usePages("streams.events", { type, id, Limit: 100 });
  const { refetch } = events;
  const behind = events.isSuccess && !events.hasNextPage && events.items.length < version && version;
  useEffect(() => {
    if (behind) void refetch();
  }, [behind, refetch]);
  return (
    <Loaded query={events}>
      {() => (
        <>
          <ol className={classes.timeline} aria-label="Events">
            {events.items.map((event) => (
              <Entry key={event.Version} event={event} />
            ))}
          </ol>
          {events.hasNextPage && (
            <Button variant="default" loading={events.isFetchingNextPage} onClick={() => void events.fetchNextPage()}>
              Show later events
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
