import { SegmentedControl, SimpleGrid, Stack } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { EmptyState } from "@/ui/EmptyState";
import { Page, PageSection } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import type { Action } from "./commands/catalog";
import { allStates, finishedStates, unfinishedStates, useTaskFilters } from "./filters";
import { NewTaskButton } from "./NewTaskButton";
import { type Task, useLiveTasks, useQueues } from "./parts";
import { QueueCard } from "./queues/QueueCard";
import { TaskTable } from "./TaskTable";

const todo = {
  value: "todo",
  label: "To do",
  states: unfinishedStates,
  sort: "-Priority",
  empty: "Nothing is waiting for you",
  hint: "Tasks that you take from a queue, or that are given to you, appear here.",
};
const views = [
  todo,
  {
    value: "finished",
    label: "Finished",
    states: finishedStates,
    sort: "-Number",
    empty: "Nothing finished yet",
    hint: "Your completed and cancelled tasks are kept here.",
  },
  {
    value: "all",
    label: "Everyone's",
    states: allStates,
    sort: "-Number",
    empty: "No tasks yet",
    hint: "Every task that you may view is listed here.",
  },
];

const nextStep: Partial<Record<Task["State"], Action>> = {
  Idle: "Start",
  InProgress: "Complete",
  Paused: "Resume",
  Postponed: "ReturnFromPostponement",
};

export default function MyWorkPage() {
  const [chosen, setChosen] = useUrlState("view", todo.value);
  const view = views.find(({ value }) => value === chosen) ?? todo;
  const { query, controls, noMatch } = useTaskFilters(view.states, view.sort);
  const queues = useQueues().filter(({ State }) => State !== "Inactive");
  useLiveTasks();
  const everyones = view.value === "all";
  return (
    <Page
      title="My work"
      actions={<NewTaskButton filled />}
      toolbar={
        <>
          <SegmentedControl
            aria-label="Which tasks"
            size="xs"
            data={views.map(({ value, label }) => ({ value, label }))}
            value={view.value}
            onChange={setChosen}
          />
          {controls}
        </>
      }
    >
      <Stack gap="xl">
        <TaskTable
          key={view.value}
          label="Tasks"
          query={{
            ...query,
            Mine: !everyones,
            Unfinished: view === todo,
            States: query.States ?? (view.value === "finished" ? finishedStates : undefined),
          }}
          withPerformer={everyones}
          quick={({ State }) => (everyones ? undefined : nextStep[State])}
          empty={
            noMatch || (
              <EmptyState icon={CircleCheck} title={view.empty}>
                {view.hint}
              </EmptyState>
            )
          }
        />
        {view === todo && queues.length > 0 && (
          <PageSection title="Your queues">
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {queues.map((queue) => (
                <QueueCard key={queue.Key} queue={queue} />
              ))}
            </SimpleGrid>
          </PageSection>
        )}
      </Stack>
    </Page>
  );
}
