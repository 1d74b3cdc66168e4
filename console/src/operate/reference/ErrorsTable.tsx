import { Group, Text } from "@mantine/core";
import type { Item } from "@/api";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { RowsTable } from "@/ui/PagedTable";
import { Mono } from "../parts/Code";
import { TextLink } from "../parts/TextLink";

const shownOperations = 4;

export function ErrorsTable({ errors, withOperations }: { errors: Item<"api.errors">[]; withOperations?: boolean }) {
  return (
    <RowsTable
      label="Error codes"
      rows={withOperations ? errors : errors.toSorted((a, b) => a.Status - b.Status)}
      rowKey={(error) => error.Code}
      empty={<EmptyState title="No error code matches" />}
      columns={[
        { title: "Status", cell: (error) => error.Status, width: 60 },
        {
          title: "Code and meaning",
          cell: ({ Code, Meaning, Operations = [] }) => (
            <>
              <Mono>{Code}</Mono>
              <Text c="dimmed">{Meaning}</Text>
              {withOperations && (
                <Group gap="0 12px" fz="xs">
                  {Operations.slice(0, shownOperations).map((name) => (
                    <TextLink key={name} to={paths.operate.api(name)}>
                      {name}
                    </TextLink>
                  ))}
                  {Operations.length > shownOperations && <span>and {Operations.length - shownOperations} more</span>}
                </Group>
              )}
            </>
          ),
        },
      ]}
    />
  );
}
