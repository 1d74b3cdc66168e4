import { Alert, Button, Stack } from "@mantine/core";
import { Copy } from "lucide-react";
import { useEffect, useRef } from "react";
import { useNavigate, useParams } from "react-router";
import { call, type EntityRecord, notify, type RecordForm, useRead, type Values } from "@/api";
import { useSession } from "@/auth/session";
import { RecordLink, useValuesForm, ValuesForm } from "@/fields";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { focusFirst } from "@/ui/focus";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { afterSaving, useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";
import { copyOf } from "./copy";
import { fieldsOf, numberOf } from "./shown";
import { useSaveKeys } from "./useSaveKeys";

export default function NewRecordPage() {
  const { key = "" } = useParams();
  const [from] = useUrlState("from", "");
  const source = useRead("records.get", from ? { key, id: from } : null);
  return (
    <Loaded query={useRead("records.form", { key })}>
      {(definition) =>
        from ? (
          <Loaded query={source}>{(record) => <NewRecord key={from} definition={definition} source={record} />}</Loaded>
        ) : (
          <NewRecord definition={definition} />
        )
      }
    </Loaded>
  );
}

function NewRecord({ definition, source }: { definition: RecordForm; source?: EntityRecord }) {
  const key = definition.Key;
  const navigate = useNavigate();
  const { may } = useSession();
  const [given] = useUrlState<Values>("values", {});
  const fields = fieldsOf(definition).filter(({ Type }) => Type !== "Responsibility" || may("Assign", key));
  const form = useValuesForm({
    fields,
    given: { ...(source && copyOf(definition, source.Values)), ...given },
    owner: { kind: "EntityInstance", key },
    dryRun: (Values, signal) => call("records.validate", { key, body: { Values } }, signal),
  });
  useUnsavedGuard(form.dirty);

  const frame = useRef<HTMLFormElement>(null);
  const { generation } = form;
  useEffect(() => {
    focusFirst(frame.current);
    scrollTo(0, 0);
  }, [generation]);

  const create = (then: "open" | "stay") =>
    form.onSubmit(async (Values) => {
      const record = await call("records.create", { key, body: { Values } });
      notify(`${numberOf(record) || "The record"} is created.`);
      // Someone who may not see what they made gets only its id.
      if (record.Number && then === "open") await navigate(paths.record(key, record.Id), afterSaving);
    });
  useSaveKeys(create("open"));

  return (
    <form ref={frame} onSubmit={create("open")} noValidate>
      <Page
        title={`New ${labelOf(definition)}`}
        crumbs={may("View", key) ? [{ label: labelOf(definition), to: paths.records(key) }] : []}
        width="narrow"
        actions={
          <>
            <Button variant="default" visibleFrom="xs" disabled={form.saving} onClick={create("stay")}>
              Save and add another
            </Button>
            <Button type="submit" loading={form.saving}>
              Create
            </Button>
          </>
        }
      >
        <Stack gap="lg">
          {source && (
            <Alert color="gray" icon={<Copy />} p="sm" role="note">
              This starts as a copy of <RecordLink entity={key} id={source.Id} />, without its unique values, responsibilities, comments,
              attachments and tags.
            </Alert>
          )}
          <ValuesForm form={form} layout={definition.Layout} />
        </Stack>
      </Page>
    </form>
  );
}
