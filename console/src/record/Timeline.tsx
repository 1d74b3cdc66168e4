import { Modal, Text } from "@mantine/core";
import { Users } from "lucide-react";
import { usePages } from "@/api";
import type { Field } from "@/fields";
import { Subject } from "@/fields/types/responsibility";
import { labelOf } from "@/format/labels";
import { PrincipalName } from "@/people/PrincipalName";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { PagedTable } from "@/ui/PagedTable";
import type { Shown } from "./shown";

/** Everyone who has had, has or will have a responsibility. */
export function Timeline({ definition, record, field, onClose }: Shown & { field: Field; onClose: () => void }) {
  const list = usePages("responsibilities.list", { key: definition.Key, id: record.Id, Closed: true, Limit: 200 });
  return (
    <Modal opened title={`Timeline of ${labelOf(field)}`} size={720} onClose={onClose}>
      <PagedTable
        label="Assignments"
        list={{ ...list, items: list.items.filter((entry) => entry.Responsibility === field.Key) }}
        rowKey={(entry) => String(list.items.indexOf(entry))}
        empty={<EmptyState icon={Users} title="Nobody has been assigned yet" />}
        columns={[
          { title: "Assigned", cell: (entry) => <Subject {...entry} /> },
          { title: "From", cell: (entry) => <Moment at={entry.EffectiveFrom} exact /> },
          { title: "Until", cell: (entry) => (entry.EffectiveTo ? <Moment at={entry.EffectiveTo} exact /> : "No end") },
          {
            title: "Reason",
            cell: (entry) => (
              <>
                {entry.Reason}
                <Text size="xs" c="dimmed">
                  by <PrincipalName kind="users" id={entry.AssignedBy} />
                </Text>
              </>
            ),
          },
        ]}
      />
    </Modal>
  );
}
