import { SimpleGrid } from "@mantine/core";
import { useRead } from "@/api";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { myWorkCrumb, useLiveTasks } from "../parts";
import { QueueCard } from "./QueueCard";

export default function QueuesPage() {
  useLiveTasks();
  return (
    <Page title="Queues" crumbs={[myWorkCrumb]}>
      <Loaded query={useRead("tasks.queues", {})}>
        {({ Items }) =>
          Items.length === 0 ? (
            <EmptyState title="You have no part in any queue">
              A queue holds tasks until a worker of its pool takes one, or a dispatcher gives it to them.
            </EmptyState>
          ) : (
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {Items.map((queue) => (
                <QueueCard key={queue.Key} queue={queue} />
              ))}
            </SimpleGrid>
          )
        }
      </Loaded>
    </Page>
  );
}
