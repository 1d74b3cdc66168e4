import { useParams } from "react-router";
import { useLive, useRead } from "@/api";
import { ValuesView } from "@/fields";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";

export default function RecordPage() {
  const { key = "", id = "" } = useParams();
  const form = useRead("records.form", { key });
  const record = useRead("records.get", { key, id });
  useLive({ context: key, id }, ["records.get"]);
  return (
    <Page
      title={record.data?.DisplayName ?? "Record"}
      crumbs={[{ label: labelOf(form.data ?? { Key: key }), to: paths.records(key) }]}
      width="narrow"
    >
      <Loaded query={form}>
        {({ Fields = [], Layout }) => (
          <Loaded query={record}>{({ Values }) => <ValuesView fields={Fields} layout={Layout} values={Values} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}
