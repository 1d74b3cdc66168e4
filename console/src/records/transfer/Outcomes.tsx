import { Group, Pagination, Stack, Text, Title } from "@mantine/core";
import { useState } from "react";
import type { RecordForm } from "@/api";
import { useFormat } from "@/auth/session";
import { FieldValue } from "@/fields";
import { labelOf } from "@/format/labels";
import { type Column, RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import type { ImportResult } from "./importFile";

type PreviewRow = NonNullable<ImportResult["Preview"]>[number];

const outcomes = {
  Created: { tone: "good", before: "new", after: "created" },
  Updated: { tone: "active", before: "changed", after: "updated" },
  Unchanged: { tone: "neutral", before: "unchanged", after: "unchanged" },
  Archived: { tone: "warning", before: "archived, and left alone", after: "archived, and left alone" },
  Refused: { tone: "bad", before: "refused", after: "refused" },
} as const;

const errorsPerPage = 20;

function Refusals({ errors, refused }: { errors: NonNullable<ImportResult["Errors"]>; refused: number }) {
  const [page, setPage] = useState(1);
  const format = useFormat();
  const listed = new Set(errors.map(({ Row }) => Row)).size;
  return (
    <div>
      <Title order={3}>Refused rows</Title>
      <Text c="dimmed">They leave the other rows alone.{listed < refused && ` These are the first ${format.number(listed)}.`}</Text>
      <RowsTable
        label="Refused rows"
        rows={errors.slice((page - 1) * errorsPerPage, page * errorsPerPage)}
        rowKey={(error) => String(errors.indexOf(error))}
        columns={[
          { title: "Row", width: 60, cell: (error) => error.Row },
          { title: "Column", wideOnly: true, cell: (error) => error.Column },
          { title: "Why", cell: (error) => error.Message },
        ]}
      />
      <Pagination
        size="sm"
        mt="xs"
        hideWithOnePage
        withControls={false}
        total={Math.ceil(errors.length / errorsPerPage)}
        value={page}
        onChange={setPage}
      />
    </div>
  );
}

/** What became of a file's rows, or would. */
export function Outcomes({ definition: { Fields = [] }, result }: { definition: RecordForm; result: ImportResult }) {
  const format = useFormat();
  const { DryRun, Errors = [], Preview = [], Columns = [] } = result;
  const filled = Fields.filter(({ Key }) => Columns.some(({ Field }) => Field.split(".")[0] === Key));
  const columns: Column<PreviewRow>[] = [
    { title: "Row", width: 60, cell: (row) => row.Row },
    {
      title: "Outcome",
      cell: ({ Outcome }) => <StatusBadge tone={outcomes[Outcome].tone}>{Outcome === "Created" ? "New" : Outcome}</StatusBadge>,
    },
    ...filled.map((field) => ({
      title: labelOf(field),
      cell: (row: PreviewRow) => (
        <Text component="div" truncate maw={240}>
          <FieldValue field={field} value={row.Values?.[field.Key]} compact />
        </Text>
      ),
    })),
  ];
  const counts = (Object.keys(outcomes) as (keyof typeof outcomes)[]).filter((outcome) => result[outcome] > 0);
  return (
    <Stack gap="lg">
      <Group gap="xs" component="output">
        {counts.map((outcome) => (
          <StatusBadge key={outcome} tone={outcomes[outcome].tone}>
            {format.number(result[outcome])} {outcomes[outcome][DryRun ? "before" : "after"]}
          </StatusBadge>
        ))}
        {counts.length === 0 && "The file has no rows."}
      </Group>
      {Errors.length > 0 && <Refusals errors={Errors} refused={result.Refused} />}
      {Preview.length > 0 && (
        <div>
          <Title order={3}>{Preview.length < result.Rows ? `The first ${Preview.length} rows` : "The rows"}</Title>
          <RowsTable label="Preview" rows={Preview} rowKey={(row) => String(row.Row)} columns={columns} />
        </div>
      )}
    </Stack>
  );
}
