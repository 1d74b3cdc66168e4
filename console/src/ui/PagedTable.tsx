import { Button, Center, Table, VisuallyHidden } from "@mantine/core";
import type { MouseEvent, ReactNode } from "react";
import { Link } from "react-router";
import { EmptyState } from "./EmptyState";
import { Loaded } from "./Loading";
import classes from "./parts.module.css";

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** Only screen readers get the title. */
  untitled?: boolean;
  /** A phone leaves the column out. */
  wideOnly?: boolean;
  align?: "right";
  width?: number;
}

interface RowsProps<T> {
  label: string;
  columns: Column<T>[];
  rowKey: (row: T) => string;
  /** Makes the first cell a link, which a click anywhere in the row follows. */
  rowLink?: (row: T) => string;
  empty?: ReactNode;
}

function followRow({ target, currentTarget }: MouseEvent) {
  const plain = target instanceof Element && currentTarget.contains(target) && !target.closest("a, button, input, label");
  if (plain && !getSelection()?.toString()) currentTarget.querySelector("a")?.click();
}

/** A table of rows that are all at hand. */
export function RowsTable<T>({ label, rows, columns, rowKey, rowLink, empty }: RowsProps<T> & { rows: T[] }) {
  if (rows.length === 0) return empty ?? <EmptyState title="Nothing here yet" />;
  const styleOf = ({ align, width, wideOnly }: Column<T>) => ({ ta: align, w: width, visibleFrom: wideOnly ? "sm" : undefined });
  return (
    <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
      <Table aria-label={label} highlightOnHover={Boolean(rowLink)} verticalSpacing={8}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} pos="relative" {...styleOf(column)}>
                {column.untitled ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)} onClick={rowLink && followRow} style={rowLink && { cursor: "pointer" }}>
              {columns.map((column, place) => (
                <Table.Td key={column.title} pos="relative" {...styleOf(column)}>
                  {rowLink && place === 0 ? (
                    <Link to={rowLink(row)} className={classes.rowLink}>
                      {column.cell(row)}
                    </Link>
                  ) : (
                    column.cell(row)
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

interface Pages<T> {
  items: T[];
  data: unknown;
  error: unknown;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
  refetch: () => unknown;
}

/** A table of what usePages gives, with its wait, its error and a way to the next page. */
export function PagedTable<T>({ list, ...table }: RowsProps<T> & { list: Pages<T> }) {
  return (
    <Loaded query={list}>
      {() => (
        <>
          <RowsTable rows={list.items} {...table} />
          {list.hasNextPage && (
            <Center mt="md">
              <Button variant="default" loading={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
                Show more
              </Button>
            </Center>
          )}
        </>
      )}
    </Loaded>
  );
}
