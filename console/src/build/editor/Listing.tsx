import { Button, Center, Text } from "@mantine/core";
import { type LucideIcon, Plus, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { type Column, RowsTable } from "@/ui/PagedTable";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import classes from "./editor.module.css";

const pageSize = 100;

/** For what has a Key and a DisplayName. */
export const byKey = { keyOf: ({ Key }: { Key: string }) => Key, nameOf: labelOf };

interface ListingProps<T> {
  title: string;
  /** Stands before the search. */
  toolbar?: ReactNode;
  list: { data: { Items: T[] } | undefined; error: unknown; refetch: () => unknown };
  keyOf: (row: T) => string;
  nameOf: (row: T) => string;
  pathOf: (key: string) => string;
  /** Those after the name. */
  columns: Column<T>[];
  /** The word in the address of a new one, and its noun. */
  create?: [string, string];
  empty: { icon: LucideIcon; title: string; text: string; action?: ReactNode };
}

/** The page that lists all of one kind. */
export function Listing<T>({ title, toolbar, list, keyOf, nameOf, pathOf, columns, create, empty }: ListingProps<T>) {
  const [search, setSearch] = useUrlState("search", "");
  const [limit, setLimit] = useState(pageSize);
  const matches = (row: T) => `${nameOf(row)} ${keyOf(row)}`.toLowerCase().includes(search.trim().toLowerCase());
  const creator = (variant: string) =>
    create && (
      <Button variant={variant} component={Link} to={paths.build.create(create[0])} leftSection={<Plus />}>
        New {create[1]}
      </Button>
    );
  const name = (row: T) => (
    <>
      {nameOf(row)}{" "}
      {nameOf(row) !== keyOf(row) && (
        <Text span c="dimmed" ml={4} visibleFrom="sm" className={classes.code}>
          {keyOf(row)}
        </Text>
      )}
    </>
  );
  return (
    <Page
      title={title}
      actions={creator("filled")}
      toolbar={
        <>
          {toolbar}
          <SearchInput value={search} onChange={setSearch} />
        </>
      }
    >
      <Loaded query={list}>
        {({ Items }) => {
          const rows = Items.filter(matches);
          if (Items.length === 0)
            return (
              <EmptyState icon={empty.icon} title={empty.title} action={empty.action ?? creator("default")}>
                {empty.text}
              </EmptyState>
            );
          return (
            <>
              <RowsTable
                label={title}
                rows={rows.slice(0, limit)}
                rowKey={keyOf}
                rowLink={(row) => pathOf(keyOf(row))}
                columns={[{ title: "Name", cell: name }, ...columns]}
                empty={<EmptyState icon={SearchX} title="Nothing matches" />}
              />
              {rows.length > limit && (
                <Center mt="md">
                  <Button variant="default" onClick={() => setLimit(limit + pageSize)}>
                    Show more
                  </Button>
                </Center>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
