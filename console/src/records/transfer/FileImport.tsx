import { Alert, Button, Group, Progress, Stack, Text, ThemeIcon } from "@mantine/core";
import { CircleHelp, FileSpreadsheet } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { problemsOf, type RecordForm } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import { paths } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { PageSection } from "@/ui/Page";
import { useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useCounted } from "../words";
import { ColumnMapping } from "./ColumnMapping";
import { ImportFrame } from "./ImportFrame";
import { Matching } from "./Matching";
import { Outcomes } from "./Outcomes";
import { isReadingSetting, ReadingSetting, ReadingSettings } from "./ReadingSettings";
import { type Import, useImport } from "./useImport";

function Working({ verb, progress }: { verb: string; progress: Import["progress"] }) {
  const format = useFormat();
  return (
    <div aria-busy>
      <Text c="dimmed" mb={6}>
        {progress ? `${verb} row ${format.number(progress.Done)} of ${format.number(progress.Rows)}…` : "Reading the file…"}
      </Text>
      <Progress aria-label="Progress" animated={!progress} value={progress ? (100 * progress.Done) / (progress.Rows || 1) : 100} />
    </div>
  );
}

/** What the host could not tell about the file. Each question stays, with its answer, once it is asked. */
function Questions({ work }: { work: Import }) {
  const [asked, setAsked] = useState<Record<string, string>>({});
  const problem = work.trial.error ? problemsOf(work.trial.error)[0] : undefined;
  const setting = problem?.Field ?? "";
  if (problem && isReadingSetting(setting) && asked[setting] !== problem.Message) setAsked({ ...asked, [setting]: problem.Message });
  return (
    <>
      {Object.entries(asked).map(
        ([name, message]) =>
          isReadingSetting(name) && (
            <Alert key={name} color={name === setting ? "yellow" : "gray"} icon={<CircleHelp />} p="sm">
              <Text mb="xs">{message}</Text>
              <ReadingSetting name={name} work={work} maw={320} />
            </Alert>
          ),
      )}
      {!isReadingSetting(setting) && <ErrorAlert error={work.trial.error} />}
    </>
  );
}

export function FileImport({ definition, file, onAnother }: { definition: RecordForm; file: File; onAnother: () => void }) {
  const { may, format } = useSession();
  const counted = useCounted();
  const work = useImport(definition.Key, file);
  const { trial, run, checking } = work;
  useUnsavedGuard(run.isPending || (run.isIdle && Object.keys(work.settings).length > 0));
  const saved = trial.data && !checking ? trial.data.Created + trial.data.Updated : 0;

  function action() {
    if (run.isPending) {
      return (
        <Button variant="default" onClick={work.stop}>
          Stop
        </Button>
      );
    }
    if (run.isSuccess) {
      return (
        may("View", definition.Key) && (
          <Button component={Link} to={paths.records(definition.Key)}>
            Open the list
          </Button>
        )
      );
    }
    return (
      <Button disabled={saved === 0} onClick={() => run.mutate()}>
        {run.isError ? "Go on" : saved > 0 ? `Import ${counted(saved, "row")}` : "Import"}
      </Button>
    );
  }

  return (
    <ImportFrame definition={definition} actions={action()}>
      <Stack gap="xl">
        <Group gap="sm" wrap="nowrap">
          <ThemeIcon variant="default" size={40} radius="lg" c="dimmed">
            <FileSpreadsheet size={20} />
          </ThemeIcon>
          <Stack gap={0} flex={1} miw={0}>
            <Text fw={600} truncate>
              {file.name}
            </Text>
            <Text c="dimmed">
              {[format.bytes(file.size), trial.data && counted(trial.data.Rows, "row"), trial.data?.File.Sheet].filter(Boolean).join(" · ")}
            </Text>
          </Stack>
          <Button variant="default" flex="none" disabled={run.isPending} onClick={onAnother}>
            Another file
          </Button>
        </Group>
        {run.isIdle && (
          <>
            <Questions work={work} />
            {work.columns.length > 0 && (
              <PageSection title="Columns" description="Say which field each column fills.">
                <ColumnMapping definition={definition} work={work} />
              </PageSection>
            )}
            <Stack gap="md">
              <Matching definition={definition} work={work} />
              <ReadingSettings work={work} />
            </Stack>
            {(checking || trial.data) && (
              <PageSection title="Preview" description="Every row is checked against the rules. Nothing is saved yet.">
                {trial.data && !checking ? (
                  <Outcomes definition={definition} result={trial.data} />
                ) : (
                  <Working verb="Checking" progress={work.progress} />
                )}
              </PageSection>
            )}
          </>
        )}
        {run.isPending && <Working verb="Saving" progress={work.progress} />}
        {run.isError && (
          <Stack gap="xs">
            <ErrorAlert error={run.error} />
            <Text>
              The rows that were saved until then stay{work.progress && `: it had come to row ${format.number(work.progress.Done)}`}. If you
              go on from this page, none is saved twice.
            </Text>
          </Stack>
        )}
        {run.data && (
          <PageSection title="The import is done">
            <Outcomes definition={definition} result={run.data} />
          </PageSection>
        )}
      </Stack>
    </ImportFrame>
  );
}
