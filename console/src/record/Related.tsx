import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { Link2, Plus } from "lucide-react";
import { Link } from "react-router";
import { type EntityRecord, readOptions, type RecordForm, useLive, usePages } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import { type Field, FieldValue, typeOf } from "@/fields";
import { recordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { PageSection } from "@/ui/Page";
import { type Column, PagedTable } from "@/ui/PagedTable";
import type { Shown } from "./shown";

/** A reference to the shown record's definition, in another definition or in one of its tables. */
interface Relation {
  from: RecordForm;
  via: Field;
  table?: Field;
}

function relationsOf(from: RecordForm, key: string): Relation[] {
  const leadsHere = ({ Type, Target }: Field) => Type === "Reference" && Target === key;
  return (from.Fields ?? []).flatMap((field): Relation[] =>
    leadsHere(field) ? [{ from, via: field }] : (field.Fields ?? []).filter(leadsHere).map((via) => ({ from, via, table: field })),
  );
}

/** The records that refer to this one, whether or not an inverse reference names them. */
export function Related(shown: Shown) {
  const { recordTypes, may } = useSession();
  const forms = useQueries({
    queries: recordTypes.filter(({ Key }) => may("View", Key)).map(({ Key }) => readOptions("records.form", { key: Key })),
  });
  if (forms.some((form) => form.isLoading)) return <Loading />;
  const relations = forms.flatMap(({ data }) => (data ? relationsOf(data, shown.definition.Key) : []));
  return (
    <Stack gap="xl">
      <ErrorAlert error={forms.find((form) => form.error)?.error} />
      {relations.map((relation) => (
        <Referring key={`${relation.from.Key}.${relation.table?.Key}.${relation.via.Key}`} {...shown} {...relation} />
      ))}
      {relations.length === 0 && (
        <EmptyState icon={Link2} title="No related records">
          None of the records that you can see has a field that refers to this type.
        </EmptyState>
      )}
    </Stack>
  );
}

function Referring({ definition, record, from, via, table }: Shown & Relation) {
  const format = useFormat();
  const filter = table ? `any(record.${table.Key}, .${via.Key} == '${record.Id}')` : `record.${via.Key} == '${record.Id}'`;
  const fields = (from.Fields ?? [])
    .filter((field) => field !== via && field.Key !== from.DisplayField && field.Type !== "InverseReference" && !typeOf(field).wide)
    .slice(0, 3);
  const list = usePages("records.query", {
    key: from.Key,
    body: { Filter: filter, Select: ["DisplayName", ...fields.map(({ Key }) => Key)], Count: true, Limit: 10 },
  });
  useLive({ types: ["record"], context: from.Key }, ["records.query"]);

  const inverse = definition.Fields?.find(({ Target, Via }) => !table && Target === from.Key && Via === via.Key);
  const isTree = from.Key === definition.Key && via.Key === from.Parent;
  const title = inverse ? labelOf(inverse) : isTree ? "Directly below" : labelOf(from);
  const mayAdd = from.Actions?.includes("Create") && !via.ReadOnly && !table?.ReadOnly && !record.ArchivedAt;
  const link = { [via.Key]: record.Id };
  const columns: Column<EntityRecord>[] = [
    { title: "Record", cell: recordName },
    ...fields.map((field, place) => ({
      title: labelOf(field),
      wideOnly: place > 0,
      align: typeOf(field).numeric ? ("right" as const) : undefined,
      cell: (row: EntityRecord) => <FieldValue compact field={field} value={row.Values?.[field.Key]} />,
    })),
  ];
  return (
    <PageSection
      title={title}
      description={inverse || isTree ? undefined : `As ${[table, via].flatMap((field) => (field ? labelOf(field) : [])).join(" › ")}`}
      actions={
        <Group gap="sm">
          {Boolean(list.total) && (
            <Anchor component={Link} to={paths.records(from.Key, { filter })}>
              Open {format.number(list.total ?? 0)} in the list
            </Anchor>
          )}
          {mayAdd && (
            <Button
              component={Link}
              to={paths.newRecord(from.Key, table ? { [table.Key]: [{ Values: link }] } : link)}
              variant="default"
              size="xs"
              leftSection={<Plus size={14} />}
            >
              New {labelOf(from)}
            </Button>
          )}
        </Group>
      }
    >
      <PagedTable
        label={title}
        list={list}
        columns={columns}
        rowKey={(row) => row.Id}
        rowLink={(row) => paths.record(from.Key, row.Id)}
        empty={<Text c="dimmed">None yet.</Text>}
      />
    </PageSection>
  );
}
