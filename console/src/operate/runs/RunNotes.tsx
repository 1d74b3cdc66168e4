import { Alert, Stack, Text } from "@mantine/core";
import { useFormat } from "@/auth/session";
import { PageSection } from "@/ui/Page";
import { CopyBlock, Mono, Panel } from "../parts/Code";
import classes from "./runs.module.css";
import type { Run } from "./RunsTable";

/** Why a run failed, and what a webhook or an endpoint answered. */
export function RunErrors({ run: { Errors = [], Detail, Answer } }: { run: Run }) {
  return (
    <>
      {(Errors.length > 0 || Detail) && (
        <PageSection title="What went wrong">
          <Stack gap="xs">
            {Errors.map(({ Code, Message, Field }, place) => (
              <Alert key={place} color="red" p="sm">
                <Text>{Message ?? "This concerns a record or a field that you may not see."}</Text>
                <Mono>{Field ? `${Code} at ${Field}` : Code}</Mono>
              </Alert>
            ))}
            {Detail && <CopyBlock name="the error" text={Detail} />}
          </Stack>
        </PageSection>
      )}
      {Answer && (
        <PageSection title="Answer">
          <CopyBlock name="the answer" text={Answer} />
        </PageSection>
      )}
    </>
  );
}

export function RunLog({ run: { Log = [], StartedAt } }: { run: Run }) {
  const format = useFormat();
  if (Log.length === 0) return <Text c="dimmed">It logged nothing. What a function writes to sdk.Log(ctx) appears here.</Text>;
  return (
    <Panel>
      <ol className={classes.log} aria-label="Log">
        {Log.map(({ At, Level, Text: text }, place) => (
          <li key={place} data-level={Level.toLowerCase()}>
            <time dateTime={At} title={format.instant(At)}>
              +{format.duration(Math.max(Date.parse(At) - Date.parse(StartedAt), 0))}
            </time>
            <b>{Level}</b>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
