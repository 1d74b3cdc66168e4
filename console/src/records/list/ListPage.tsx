import { useMemo } from "react";
import { useParams } from "react-router";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { List } from "./List";

export default function ListPage() {
  const { key = "" } = useParams();
  const { recordTypes } = useSession();
  const [viewId] = useUrlState("view", "");
  const form = useRead("records.form", { key });
  const can = useRead("records.capabilities", { key });
  const views = useRead("views.list", { key });
  const listing = useMemo(() => form.data && can.data && { key, form: form.data, can: can.data }, [key, form.data, can.data]);
  if (listing && (views.data || !viewId)) return <List key={viewId} listing={listing} views={views.data?.Items ?? []} viewId={viewId} />;

  const waiting = [form, can, views].find(({ error }) => error) ?? form;
  return (
    <Page title={labelOf(recordTypes.find(({ Key }) => Key === key) ?? { Key: key })}>
      <Loaded query={{ error: waiting.error, refetch: waiting.refetch, data: undefined }}>{() => null}</Loaded>
    </Page>
  );
}
