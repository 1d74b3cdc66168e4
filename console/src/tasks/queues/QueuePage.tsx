import { Button, SegmentedControl, Text } from "@mantine/core";
import { X } from "lucide-react";
import { useParams } from "react-router";
import { useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUrlState } from "@/ui/useUrlState";
import { finishedStates, unfinishedStates, useTaskFilters } from "../filters";
import { NewTaskButton } from "../NewTaskButton";
import { type Queue, useLiveTasks, useWorkerName } from "../parts";
import { TaskTable } from "../TaskTable";
import { TakeNext } from "./TakeNext";
import { Workload } from "./Workload";

const crumbs = [{ label: "Queues", to: paths.queues() }];

export default function QueuePage() {
  const { key } = useParams();
  const queues = useRead("tasks.queues", {});
  const queue = queues.data?.Items.find(({ Key }) => Key === key);
  useLiveTasks();
  if (queue) return <QueueView queue={queue} />;
  return (
    <Page title="Queue" crumbs={crumbs}>
      <Loaded query={queues}>
        {() => <EmptyState title="There is no such queue">It may have been removed, or you may have no part in it.</EmptyState>}
      </Loaded>
    </Page>
  );
}

function QueueView({ queue }: { queue: Queue }) {
  const { Key, CanAcquire, CanDispatch, CanViewWorkload, Acquisition, State } = queue;
  const views = [
    CanAcquire && { value: "available", label: "Available" },
    { value: "unfinished", label: CanDispatch ? "Dispatch" : "Unfinished" },
    { value: "finished", label: "Finished" },
    CanViewWorkload && { value: "workload", label: "Workload" },
  ].filter((view) => view !== false);
  const [chosen, setChosen] = useUrlState("view", "");
  const [worker, setWorker] = useUrlState("worker", "");
  const workerName = useWorkerName(worker);
  const view = (views.find(({ value }) => value === chosen) ?? views[0])?.value;
  const [available, finished] = [view === "available", view === "finished"];
  const { query, controls, noMatch } = useTaskFilters(
    available ? [] : finished ? finishedStates : unfinishedStates,
    finished ? "-Number" : "Queue",
  );
  const ofWorker = !available && view !== "workload" && worker;
  const scope = available ? { Scope: "Available" as const } : finished ? { States: query.States ?? finishedStates } : { Unfinished: true };
  return (
    <Page
      title={labelOf(queue)}
      crumbs={crumbs}
      badge={State !== "Active" && <StatusBadge tone="warning">{State}</StatusBadge>}
      actions={CanAcquire ? <TakeNext queue={Key} filled /> : <NewTaskButton queue={Key} filled />}
      toolbar={
        <>
          <SegmentedControl aria-label="View" size="xs" data={views} value={view} onChange={setChosen} />
          {view !== "workload" && controls}
          {ofWorker && (
            <Button
              variant="light"
              rightSection={<X size={13} />}
              aria-label={`Show more than the tasks of ${workerName}`}
              onClick={() => setWorker("")}
            >
              {workerName}
            </Button>
          )}
        </>
      }
    >
      {available && Acquisition !== "Any" && (
        <Text c="dimmed" mb="sm">
          This queue offers only its {Acquisition.toLowerCase()} waiting task.
        </Text>
      )}
      {view === "workload" ? (
        <Workload queue={Key} />
      ) : (
        <TaskTable
          key={view}
          label={`Tasks in ${labelOf(queue)}`}
          query={{ ...query, ...scope, Queue: Key, PerformerWorkerId: ofWorker || undefined }}
          withPerformer={!available}
          quick={(task) => (available ? "Take" : CanDispatch && !task.ExecutorWorkerId ? "AssignExecutor" : undefined)}
          empty={
            noMatch || (
              <EmptyState title={finished ? "Nothing finished yet" : available ? "No task is waiting" : "No unfinished tasks"}>
                {finished ? "Completed and cancelled tasks are kept here." : "New tasks appear here as they arrive."}
              </EmptyState>
            )
          }
        />
      )}
    </Page>
  );
}
