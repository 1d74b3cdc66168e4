import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { JsonView } from "@/ui/JsonView";
import { Moment } from "@/ui/Moment";
import { Panel } from "../parts/Code";
import { hasEnded, type Saga, standingOf } from "./SagaState";

function Reason({ failure: { Code, Reason: reason } }: { failure: NonNullable<Saga["Failure"]> }) {
  return (
    <Panel>
      <pre>{Code ? `${reason} (${Code})` : reason}</pre>
    </Panel>
  );
}

/** Says why a saga waits, is stuck or has failed. Its children are what can be done about that. */
export function Standing({ saga, children }: { saga: Saga; children: ReactNode }) {
  const ended = hasEnded(saga);
  const next = saga.NextAt && <Moment at={saga.NextAt} exact />;
  return (
    <Paper component="section" withBorder radius="lg" p="md">
      <Stack gap="xs">
        <Title order={2}>{ended ? `It has ${saga.Status.toLowerCase()}` : standingOf(saga)}</Title>
        {!ended && saga.Problem && (
          <>
            <Text c="dimmed">
              {saga.Attempts === 1 ? "An attempt to go on has" : `${saga.Attempts} attempts to go on have`} failed.{" "}
              {next && <>The next is at {next}.</>}
            </Text>
            <Reason failure={saga.Problem} />
          </>
        )}
        {!ended && !saga.Problem && saga.Waiting && (
          <Text c="dimmed">{next ? <>It goes on at {next}, or with a command.</> : "It goes on with its next command."}</Text>
        )}
        {saga.Failure && !ended && <Text c="dimmed">It will fail once its steps are undone, for this reason:</Text>}
        {saga.Failure && <Reason failure={saga.Failure} />}
        {saga.Result != null && (
          <Panel>
            <JsonView value={saga.Result} />
          </Panel>
        )}
        {!ended && (
          <Group gap="xs" mt={4}>
            {children}
          </Group>
        )}
      </Stack>
    </Paper>
  );
}
