import { Button } from "@mantine/core";
import { FileQuestion } from "lucide-react";
import { useState } from "react";
import { flushSync } from "react-dom";
import { Link, Navigate, useParams } from "react-router";
import { ApiError, refresh, useEvents, useLive, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { RecordView } from "./RecordView";

const changes = ["record.Update", "record.Archive", "record.Restore", "record.Leave", "record.Enter", "responsibility"];

export default function RecordPage() {
  const { key = "", id = "" } = useParams();
  const [deleted, setDeleted] = useState<string>();
  if (deleted === id) return <Navigate to={paths.records(key)} replace />;
  // At once, so that nothing reads the deleted record again.
  return <Fetched key={id} entity={key} id={id} onDeleted={() => flushSync(() => setDeleted(id))} />;
}

function Fetched({ entity: key, id, onDeleted }: { entity: string; id: string; onDeleted: () => void }) {
  const form = useRead("records.form", { key });
  const record = useRead("records.get", { key, id, WithActions: true });
  const { me } = useSession();
  useLive({ types: changes, context: key, id }, ["records.get", "actions.ofRecord", "responsibilities"]);
  // The user's own delete leaves the page by itself.
  useEvents({ types: ["record.Delete"], context: key, id }, ({ ActorId }) => ActorId !== me.Id && void refresh(["records.get"]));
  if (form.data && record.data)
    return <RecordView definition={form.data} record={record.data} error={record.error} onDeleted={onDeleted} />;

  const list = { label: labelOf(form.data ?? { Key: key }), to: paths.records(key) };
  return (
    <Page title="Record" crumbs={[list]}>
      {record.error instanceof ApiError && record.error.status === 404 ? (
        <EmptyState
          icon={FileQuestion}
          title="This record is not here"
          action={
            <Button component={Link} to={list.to} variant="default">
              Back to the list
            </Button>
          }
        >
          It may have been deleted, or you may not be allowed to see it.
        </EmptyState>
      ) : (
        <Loaded query={form.data ? record : form}>{() => null}</Loaded>
      )}
    </Page>
  );
}
