import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Body, usePages } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { type Column, PagedTable } from "@/ui/PagedTable";
import { Due } from "@/work/Due";
import { type Action, commands } from "./commands/catalog";
import { CommandMenu } from "./commands/CommandMenu";
import { useCommands } from "./commands/useCommands";
import { performerOf, StateBadge, type Task, WorkerName } from "./parts";

interface TaskTableProps {
  label: string;
  query: Body<"tasks.query">;
  empty: ReactNode;
  /** The command that a row has a button for. */
  quick?: (task: Task) => Action | undefined;
  withPerformer?: boolean;
}

export function TaskTable({ label, query, empty, quick, withPerformer }: TaskTableProps) {
  const format = useFormat();
  const list = usePages("tasks.query", { body: query }, { keepPrevious: true });
  const { give, busy, dialog } = useCommands();
  const performer: Column<Task> = {
    title: "Performer",
    wideOnly: true,
    cell(task) {
      const id = performerOf(task);
      return id && <WorkerName id={id} />;
    },
  };
  const columns: Column<Task>[] = [
    {
      title: "Task",
      cell: (task) => (
        <>
          <span style={{ overflowWrap: "anywhere" }}>{task.Subject}</span>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {[task.Number, task.Context?.DisplayName].filter(Boolean).join(" · ")}
          </Text>
          <Group component="span" hiddenFrom="sm" gap="xs" mt={4} fz="xs" fw={400}>
            <StateBadge task={task} />
            {task.DueAt && <Due at={task.DueAt} finished={Boolean(task.FinishedAt)} />}
          </Group>
        </>
      ),
    },
    { title: "State", wideOnly: true, width: 130, cell: (task) => <StateBadge task={task} /> },
    ...(withPerformer ? [performer] : []),
    { title: "Priority", wideOnly: true, width: 80, cell: ({ Priority }) => format.number(Priority as string) },
    { title: "Due", wideOnly: true, width: 130, cell: (task) => task.DueAt && <Due at={task.DueAt} finished={Boolean(task.FinishedAt)} /> },
    {
      title: "Actions",
      untitled: true,
      width: 140,
      cell(task) {
        const action = quick?.(task);
        return (
          !task.FinishedAt && (
            <Group gap={4} justify="end" wrap="nowrap">
              {action && (
                <Button variant="default" size="xs" loading={busy === task.Id} onClick={() => give(task, action)}>
                  {commands[action].label}
                </Button>
              )}
              <CommandMenu task={task} give={give} />
            </Group>
          )
        );
      },
    },
  ];
  return (
    <>
      <PagedTable label={label} list={list} rowKey={({ Id }) => Id} rowLink={({ Id }) => paths.task(Id)} columns={columns} empty={empty} />
      {dialog}
    </>
  );
}
