import { Drawer } from "@mantine/core";
import { Archive } from "lucide-react";
import { usePages } from "@/api";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { PagedTable } from "@/ui/PagedTable";
import { titleOf, useBoard } from "./board";

/** The items that were taken off the board. They stay until they are deleted, and keep their records from being deleted. */
export default function RemovedDrawer({ onClose }: { onClose: () => void }) {
  const { Key: key } = useBoard();
  return (
    <Drawer opened title="Removed items" size={520} onClose={onClose}>
      <PagedTable
        label="Removed items"
        list={usePages("items.query", { key, body: { Archived: "Only", Sort: ["-Number"] } })}
        rowKey={({ Id }) => Id}
        rowLink={({ Id }) => paths.item(key, Id)}
        columns={[
          {
            title: "Item",
            cell: (item) => (
              <span style={{ overflowWrap: "anywhere" }}>
                {item.Number} {titleOf(item)}
              </span>
            ),
          },
          { title: "Removed", width: 130, cell: ({ ArchivedAt }) => <Moment at={ArchivedAt} /> },
        ]}
        empty={
          <EmptyState icon={Archive} title="Nothing has been removed">
            An item that is taken off the board is kept here, with its history.
          </EmptyState>
        }
      />
    </Drawer>
  );
}
