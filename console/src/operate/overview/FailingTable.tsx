import { useFormat } from "@/auth/session";
import { paths, withQuery } from "@/paths";
import { Moment } from "@/ui/Moment";
import { PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { Mono } from "../parts/Code";
import type { Overview } from "./Chart";

export function FailingTable({ figures: { Failing = [], Partial } }: { figures: Overview }) {
  const format = useFormat();
  if (Failing.length === 0) return null;
  return (
    <PageSection
      title="What fails most"
      description={Partial ? "There are too many failed runs to count them all. These are the newest." : undefined}
    >
      <RowsTable
        label="What fails most"
        rows={Failing}
        rowKey={({ Kind, Name }) => `${Kind} ${Name}`}
        rowLink={({ Kind, Name }) => withQuery(paths.operate.runs(), { name: Name, kind: Kind, failed: "true" })}
        columns={[
          { title: "Function", cell: (row) => row.Name },
          { title: "Kind", cell: (row) => row.Kind, wideOnly: true },
          { title: "Last error", cell: (row) => <Mono>{row.LastCode}</Mono>, wideOnly: true },
          { title: "Last failed", cell: (row) => <Moment at={row.LastAt} /> },
          { title: "Runs", cell: (row) => format.number(row.Runs), align: "right" },
        ]}
      />
    </PageSection>
  );
}
