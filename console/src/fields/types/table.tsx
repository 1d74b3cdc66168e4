import { ActionIcon, Box, Button, Group, Table, VisuallyHidden } from "@mantine/core";
import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, use, useEffect, useRef } from "react";
import { newId } from "@/api";
import { labelOf } from "@/format/labels";
import { Composite } from "../Composite";
import { type DisplayProps, type Field, type FieldType, type InputProps, isEmpty } from "../field";
import classes from "../fields.module.css";
import type { Row } from "../rows";
import { defaultsOf, ErrorsAt } from "../useValuesForm";

interface GridProps {
  field: Field;
  rows: Row[];
  /** Gives a cell's input. Without one, its value is shown. */
  edit?: (cell: Field, row: Row, place: number) => ReactNode;
  controls?: (place: number) => ReactNode;
}

/** A table's cells are fields too, so it gets the way to their types. */
export function tableOf(typeOf: (field: Field) => FieldType<unknown>): FieldType<Row[]> {
  function Grid({ field, rows, edit, controls }: GridProps) {
    const errorsAt = use(ErrorsAt);
    const cells = field.Fields ?? [];
    const align = (cell: Field) => (typeOf(cell).numeric && (!edit || cell.ReadOnly) ? "right" : undefined);
    function show(cell: Field, row: Row, place: number) {
      const { Display } = typeOf(cell);
      const value = row.Values?.[cell.Key];
      return (
        <Composite framing={{ error: edit && errorsAt(`${field.Key}[${place}].${cell.Key}`) }}>
          <div className={classes.cell}>{!isEmpty(value) && <Display field={cell} value={value} />}</div>
        </Composite>
      );
    }
    return (
      <Box className={classes.rows} data-editing={edit && true} tabIndex={edit ? undefined : 0}>
        <Table aria-label={labelOf(field)} horizontalSpacing={edit ? 6 : 12} verticalSpacing={edit ? 6 : 3}>
          <Table.Thead>
            <Table.Tr>
              {cells.map((cell) => (
                <Table.Th key={cell.Key} ta={align(cell)} py={6}>
                  {labelOf(cell)}
                </Table.Th>
              ))}
              {controls && (
                <Table.Th w={72}>
                  <VisuallyHidden>Actions</VisuallyHidden>
                </Table.Th>
              )}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((row, place) => (
              <Table.Tr key={row.Id ?? place}>
                {cells.map((cell) => (
                  <Table.Td key={cell.Key} ta={align(cell)}>
                    {edit && !cell.ReadOnly ? edit(cell, row, place) : show(cell, row, place)}
                  </Table.Td>
                ))}
                {controls && <Table.Td>{controls(place)}</Table.Td>}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Box>
    );
  }

  function Input({ field, value, onChange, framing, owner }: InputProps<Row[]>) {
    const errorsAt = use(ErrorsAt);
    const rows = value ?? [];
    // An upload reports long after the render that began it.
    const latest = useRef(rows);
    useEffect(() => {
      latest.current = rows;
    });
    function setCell(id: string, key: string, cell: unknown) {
      onChange(
        latest.current.map((row) =>
          row.Id === id ? { ...row, Values: { ...row.Values, [key]: cell }, Edited: { ...row.Edited, [key]: cell } } : row,
        ),
      );
    }
    function edit(cell: Field, row: Row, place: number) {
      const { Input: Cell } = typeOf(cell);
      const around = {
        "aria-label": `${labelOf(cell)}, row ${place + 1}`,
        withAsterisk: cell.Required,
        error: errorsAt(`${field.Key}[${place}].${cell.Key}`),
      };
      return (
        <Cell
          field={cell}
          value={row.Values?.[cell.Key] ?? null}
          onChange={(next) => setCell(row.Id, cell.Key, next)}
          framing={around}
          owner={owner}
          path={`${field.Key}.${cell.Key}`}
          draft={row.Values}
        />
      );
    }
    const controls = (place: number) => (
      <Group gap={0} wrap="nowrap" h={32} justify="end">
        {place > 0 && (
          <ActionIcon
            aria-label={`Move row ${place + 1} up`}
            onClick={() => onChange(rows.toSpliced(place - 1, 2, ...rows.slice(place - 1, place + 1).toReversed()))}
          >
            <ArrowUp size={14} />
          </ActionIcon>
        )}
        <ActionIcon aria-label={`Remove row ${place + 1}`} onClick={() => onChange(rows.toSpliced(place, 1))}>
          <X size={14} />
        </ActionIcon>
      </Group>
    );
    return (
      <Composite framing={framing}>
        {rows.length > 0 && <Grid field={field} rows={rows} edit={edit} controls={controls} />}
        <Button
          variant="default"
          size="xs"
          mt={rows.length > 0 ? 8 : 0}
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...rows, { Id: newId(), Values: defaultsOf(field.Fields ?? []), Edited: {}, Added: true }])}
        >
          Add a row
        </Button>
      </Composite>
    );
  }

  const Display = ({ field, value, compact }: DisplayProps<Row[]>) =>
    compact ? `${value.length} ${value.length === 1 ? "row" : "rows"}` : <Grid field={field} rows={value} />;

  return { wide: true, Input, Display };
}
