import { Select, Table, Text } from "@mantine/core";
import type { RecordForm } from "@/api";
import type { Field } from "@/fields";
import { humanize, labelOf } from "@/format/labels";
import { useTargets } from "../list/listing";
import type { FileColumn } from "./importFile";
import type { Import } from "./useImport";

const parts: Partial<Record<Field["Type"], string[]>> = {
  Money: ["Amount", "CurrencyCode"],
  Address: ["Line1", "Line2", "City", "Region", "PostalCode", "Country", "Latitude", "Longitude"],
};
const dateOrders = { DMY: "day first", MDY: "month first", YMD: "year first" };

function choicesOf({ Fields = [] }: RecordForm, targets: RecordForm[]) {
  function ofField(field: Field) {
    const keys = targets.find(({ Key }) => Key === field.Target)?.Fields?.filter(({ Unique }) => Unique) ?? [];
    return [
      { value: field.Key, label: labelOf(field) },
      ...(parts[field.Type] ?? []).map((part) => ({
        value: `${field.Key}.${part}`,
        label: `${labelOf(field)}: ${humanize(part).toLowerCase()}`,
      })),
      ...keys.map((by) => ({ value: `${field.Key}.${by.Key}`, label: `${labelOf(field)}, by ${labelOf(by)}` })),
    ];
  }
  const fillable = Fields.filter(({ Type, ReadOnly, Unique }) => Type !== "InverseReference" && (Unique || !ReadOnly));
  return [...fillable.flatMap(ofField), { value: "Id", label: "The record's id" }, { value: "Number", label: "The record's number" }];
}

/** How the host reads a column whose values could be read in another way. */
const readingOf = ({ DateOrder, DecimalSeparator, TimeZone }: FileColumn) =>
  [
    DateOrder && `Dates have the ${dateOrders[DateOrder]}.`,
    DecimalSeparator && `Numbers have a decimal ${DecimalSeparator === "," ? "comma" : "point"}.`,
    TimeZone && `Times are in ${TimeZone}.`,
  ]
    .filter(Boolean)
    .join(" ");

export function ColumnMapping({ definition, work: { columns, settings, change } }: { definition: RecordForm; work: Import }) {
  const choices = choicesOf(definition, useTargets(definition).targets);
  return (
    <Table aria-label="Columns" layout="fixed" verticalSpacing={8} horizontalSpacing={4}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>In the file</Table.Th>
          <Table.Th>Field</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {columns.map((column, place) => {
          const at = `#${place + 1}`;
          const header = column.Header || `Column ${place + 1}`;
          const path = settings.Mapping?.[at] ?? column.Field;
          return (
            <Table.Tr key={at}>
              <Table.Td>
                <Text fw={500} truncate>
                  {header}
                </Text>
                <Text size="xs" c="dimmed" truncate>
                  {column.Samples?.join(" · ") || "No values"}
                </Text>
              </Table.Td>
              <Table.Td>
                <Select
                  aria-label={`Field for ${header}`}
                  placeholder="Left out"
                  description={readingOf(column)}
                  searchable
                  clearable
                  comboboxProps={{ keepMounted: false }}
                  data={!path || choices.some(({ value }) => value === path) ? choices : [...choices, path]}
                  value={path || null}
                  onChange={(chosen) => change({ Mapping: { ...settings.Mapping, [at]: chosen ?? "" } })}
                />
              </Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}
