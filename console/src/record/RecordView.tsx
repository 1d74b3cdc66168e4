import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Archive } from "lucide-react";
import { ValuesForm, ValuesView } from "@/fields";
import { recordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import ActionDialog from "@/resource/ActionDialog";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { focusFirst } from "@/ui/focus";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { Aside } from "./Aside";
import { Menus } from "./Menus";
import { PastVersion } from "./PastVersion";
import classes from "./record.module.css";
import { RecordTabs } from "./RecordTabs";
import { numberOf, type Shown } from "./shown";
import { useCommands } from "./useCommands";
import { useEditing } from "./useEditing";
import { useSaveKeys } from "./useSaveKeys";

export function RecordView({ error, onDeleted, ...shown }: Shown & { error: unknown; onDeleted: () => void }) {
  const { definition, record } = shown;
  const [tab, setTab] = useUrlState("tab", "details");
  const [at] = useUrlState("at", "");
  const [launched, setLaunched] = useUrlState("action", "");
  const { form, editing, save, cancel } = useEditing(shown);
  const commands = useCommands(shown, editing, onDeleted);
  const action = commands.actions.find(({ Key }) => Key === launched);
  const restore = commands.others.find(({ label }) => label === "Restore");

  function saveInSight() {
    setTab("details");
    save();
  }
  useSaveKeys(editing ? saveInSight : undefined);
  useHotkeys([["e", () => !document.querySelector("[role=dialog]") && commands.edit?.run()]]);

  // Responsibilities have a version of their own, and stand at the side.
  const arrangement = {
    layout: definition.Layout,
    hidden: form.fields.filter(({ Type }) => Type === "Responsibility").map(({ Key }) => Key),
  };
  const details = editing ? (
    <form ref={focusFirst} onSubmit={save} noValidate>
      <ValuesForm form={form} {...arrangement} />
      <input type="submit" hidden />
    </form>
  ) : at ? (
    <PastVersion {...shown} {...arrangement} />
  ) : (
    <ValuesView fields={form.fields} values={record.Values} {...arrangement} />
  );

  return (
    <Page
      title={recordName(record)}
      crumbs={[{ label: labelOf(definition), to: paths.records(definition.Key) }]}
      badge={
        recordName(record) !== record.Number && (
          <Text c="dimmed" flex="none" visibleFrom="xs">
            {numberOf(record)}
          </Text>
        )
      }
      actions={
        editing ? (
          <>
            <Button variant="default" onClick={() => void cancel()}>
              Cancel
            </Button>
            <Button loading={form.saving} onClick={saveInSight}>
              Save
            </Button>
          </>
        ) : (
          <Menus {...commands} />
        )
      }
    >
      <div className={classes.columns} data-tab={tab}>
        <Stack gap="xl">
          <ErrorAlert error={error} />
          {record.ArchivedAt && (
            <Alert color="gray" icon={<Archive />} p="sm" role="note">
              <Group justify="space-between" gap="xs" wrap="nowrap" align="start">
                <span>
                  This record was archived <Moment at={record.ArchivedAt} />. It cannot be changed.
                </span>
                {restore && (
                  <Button variant="default" size="compact-xs" flex="none" onClick={restore.run}>
                    Restore
                  </Button>
                )}
              </Group>
            </Alert>
          )}
          <RecordTabs {...shown} details={details} />
        </Stack>
        <Aside {...shown} />
      </div>
      {action && (
        <ActionDialog
          key={action.Key}
          action={action}
          target={action.Scope === "Selection" ? { Ids: [record.Id] } : { Id: record.Id, RowVersion: record.RowVersion }}
          scope={`It runs on ${numberOf(record)}.`}
          onClose={() => setLaunched("")}
        />
      )}
    </Page>
  );
}
