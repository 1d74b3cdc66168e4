import { Button } from "@mantine/core";
import { useNavigate, useParams } from "react-router";
import { call, notify, type RecordForm, useRead, type Values } from "@/api";
import { useSession } from "@/auth/session";
import { useValuesForm, ValuesForm } from "@/fields";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { afterSaving, useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";

export default function NewRecordPage() {
  const { key = "" } = useParams();
  return <Loaded query={useRead("records.form", { key })}>{(definition) => <NewRecord definition={definition} />}</Loaded>;
}

function NewRecord({ definition }: { definition: RecordForm }) {
  const key = definition.Key;
  const navigate = useNavigate();
  const { may } = useSession();
  const [given] = useUrlState<Values>("values", {});
  const form = useValuesForm({
    fields: definition.Fields ?? [],
    given,
    owner: { kind: "EntityInstance", key },
    dryRun: (Values, signal) => call("records.validate", { key, body: { Values } }, signal),
  });
  useUnsavedGuard(form.dirty);
  const create = form.onSubmit(async (Values) => {
    const record = await call("records.create", { key, body: { Values } });
    notify(`${record.Number ?? "The record"} is created.`);
    if (record.Number) await navigate(paths.record(key, record.Id), afterSaving);
  });
  const crumbs = may("View", key) ? [{ label: labelOf(definition), to: paths.records(key) }] : [];
  return (
    <form onSubmit={create} noValidate>
      <Page
        title={`New ${labelOf(definition)}`}
        crumbs={crumbs}
        width="narrow"
        actions={
          <Button type="submit" loading={form.saving}>
            Create
          </Button>
        }
      >
        <ValuesForm form={form} layout={definition.Layout} />
      </Page>
    </form>
  );
}
