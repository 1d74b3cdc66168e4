import { Group, Progress, Text } from "@mantine/core";
import { Users } from "lucide-react";
import { useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { WorkerName } from "../parts";

/** What each worker of a queue's pool has, against their limits. */
export function Workload({ queue }: { queue: string }) {
  const format = useFormat();
  // Their work elsewhere may be hidden from the user, and then sends no events.
  const workload = useRead("tasks.workload", { key: queue }, { every: 30_000 });
  const most = Math.max(1, ...(workload.data?.Items.map(({ Assigned }) => Assigned) ?? []));
  const outOf = (count: number, limit: number | null | undefined) =>
    format.number(count) + (limit == null ? "" : ` of ${format.number(limit)}`);
  return (
    <Loaded query={workload}>
      {({ Items }) => (
        <>
          <RowsTable
            label="Workload"
            rows={Items}
            rowKey={({ WorkerId }) => WorkerId}
            rowLink={({ WorkerId }) => `${paths.queues(queue)}?${new URLSearchParams({ view: "unfinished", worker: WorkerId })}`}
            empty={
              <EmptyState icon={Users} title="The pool has no workers">
                A configurator adds workers or profiles to the queue.
              </EmptyState>
            }
            columns={[
              { title: "Worker", cell: ({ WorkerId }) => <WorkerName id={WorkerId} /> },
              { title: "Profile", wideOnly: true, cell: ({ Profile }) => labelOf(Profile) },
              {
                title: "Assigned",
                cell: ({ Assigned, Profile: { MaxAssigned }, Overloaded }) => (
                  <Group gap="xs" wrap="nowrap">
                    <Progress
                      aria-label="Assigned"
                      visibleFrom="sm"
                      w={120}
                      size="sm"
                      color={Overloaded ? "red" : undefined}
                      value={Math.min(100, (100 * Assigned) / (MaxAssigned || most))}
                    />
                    {outOf(Assigned, MaxAssigned)}
                  </Group>
                ),
              },
              { title: "In progress", wideOnly: true, cell: ({ Executing, Profile }) => outOf(Executing, Profile.MaxExecuting) },
              { title: "Postponed", wideOnly: true, cell: ({ Postponed, Profile }) => outOf(Postponed, Profile.MaxPostponed) },
              {
                title: "Room",
                cell({ Overloaded, Assigned, Profile }) {
                  if (Overloaded) return <StatusBadge tone="bad">Overloaded</StatusBadge>;
                  const full = Assigned >= (Profile.MaxAssigned ?? Infinity);
                  return <StatusBadge tone={full ? "warning" : "good"}>{full ? "Full" : "Has room"}</StatusBadge>;
                },
              },
            ]}
          />
          <Text c="dimmed" mt="md">
            The counts are of all their work, in this queue or not.
          </Text>
        </>
      )}
    </Loaded>
  );
}
