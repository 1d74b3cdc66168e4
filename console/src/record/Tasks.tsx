import { ActionIcon, Stack, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link } from "react-router";
import { readOptions, useLive, usePages, useRead } from "@/api";
import { paths } from "@/paths";
import { More } from "@/resource/More";
import { StateBadge } from "@/tasks/parts";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Moment } from "@/ui/Moment";
import { Part } from "./Part";
import classes from "./record.module.css";
import type { Shown } from "./shown";

/** The tasks about a record. */
export function Tasks({ definition: { Key: entity }, record }: Shown) {
  const list = usePages("tasks.query", { body: { Context: { Entity: entity, Id: record.Id }, Limit: 8 } });
  useLive({ types: ["task"] }, ["tasks.query"]);
  const kinds = useRead("tasks.outlines", {}).data?.Items ?? [];
  const forms = useQueries({ queries: kinds.map(({ Key }) => readOptions("tasks.createForm", { key: Key })) });
  const fitting = forms.flatMap(({ data }) => (data?.Contexts?.includes(entity) && !record.ArchivedAt ? data.Key : []));
  if (fitting.length === 0 && list.items.length === 0) return null;

  const to = paths.newTask({ entity, id: record.Id, definition: fitting.length === 1 ? fitting[0] : undefined });
  return (
    <Part
      title="Tasks"
      action={
        fitting.length > 0 && (
          <ActionIcon component={Link} to={to} size="sm" aria-label="New task" title="New task">
            <Plus size={14} />
          </ActionIcon>
        )
      }
    >
      <ErrorAlert error={list.error} />
      {list.data && list.items.length === 0 && <Text c="dimmed">No tasks</Text>}
      {list.items.map((task) => (
        <Link key={task.Id} to={paths.task(task.Id)} className={classes.link}>
          <Stack component="span" gap={0} flex={1} miw={0}>
            <Text span truncate>
              {task.Subject}
            </Text>
            <Text span size="xs" c="dimmed">
              {task.Number}
              {task.DueAt && !task.FinishedAt && (
                <>
                  {" · due "}
                  <Moment at={task.DueAt} />
                </>
              )}
            </Text>
          </Stack>
          <StateBadge task={task} />
        </Link>
      ))}
      <More list={list} />
    </Part>
  );
}
