import { Alert, Button, Group, Stack, Title } from "@mantine/core";
import { EyeOff } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import { ApiError, useLive, useRead } from "@/api";
import { humanize, labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Comments } from "@/resource/Comments";
import { Files } from "@/resource/Files";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { Details, Prose } from "@/work/Details";
import { UnsavedScope } from "@/work/unsaved";
import { type Action, commands } from "../commands/catalog";
import { CommandMenu } from "../commands/CommandMenu";
import { offersOf } from "../commands/offers";
import { useCommands } from "../commands/useCommands";
import { Instructions } from "../Instructions";
import { myWorkCrumb, StateBadge, type Task, useQueues } from "../parts";
import { History } from "./History";
import { Part } from "./Part";
import { TaskFacts } from "./TaskFacts";

/** The commands that get a button, the likeliest first. */
const prominent: Action[] = [
  "Take",
  "TakeAndStart",
  "Start",
  "Resume",
  "Complete",
  "Pause",
  "Resolve",
  "ReturnFromPostponement",
  "AssignExecutor",
];

export default function TaskPage() {
  const { key: id = "" } = useParams();
  const task = useRead("tasks.get", { id });
  useLive({ id }, ["tasks"]);
  const lost = task.error instanceof ApiError && task.error.status === 404;
  if (task.data && !lost) {
    return (
      <UnsavedScope>
        <TaskView task={task.data} error={task.error} />
      </UnsavedScope>
    );
  }
  return (
    <Page title="Task" crumbs={[myWorkCrumb]}>
      {lost ? (
        <EmptyState icon={EyeOff} title="You cannot see this task">
          Someone else may have taken it, or it does not exist.
        </EmptyState>
      ) : (
        <Loaded query={task}>{() => null}</Loaded>
      )}
    </Page>
  );
}

function TaskView({ task, error }: { task: Task; error: unknown }) {
  const navigate = useNavigate();
  const { data: options, error: noOptions } = useRead("tasks.options", { id: task.Id });
  const instructions = useRead("tasks.instructions", { id: task.Id }).data;
  const { give, busy, dialog } = useCommands(() => navigate(paths.myWork, afterSaving));
  const offers = offersOf(task, options, useQueues());
  const may = (action: string) => Boolean(options?.Commands?.some(({ Action, Enabled }) => Action === action && Enabled));
  const [main, second] = prominent.filter((action) => offers.some((offer) => offer.action === action));
  const owner = { Kind: "Task", Context: task.Definition, Id: task.Id };
  const button = (action: Action | undefined, filled: boolean) => {
    if (!action) return null;
    const { label, icon: Icon } = commands[action];
    return (
      <Button
        variant={filled ? "filled" : "default"}
        visibleFrom={filled ? undefined : "sm"}
        leftSection={<Icon size={14} />}
        disabled={Boolean(busy)}
        onClick={() => give(task, action)}
      >
        {label}
      </Button>
    );
  };
  return (
    <Page
      title={/^\d+$/.test(task.Number) ? `Task ${task.Number}` : task.Number}
      crumbs={[myWorkCrumb]}
      actions={
        <>
          {button(second, false)}
          {button(main, true)}
          {offers.length > 0 && <CommandMenu task={task} give={give} framed />}
        </>
      }
    >
      <Details
        facts={
          <TaskFacts task={task} editing={(action) => offers.some((offer) => offer.action === action) && (() => give(task, action))} />
        }
        tabs={[
          { title: "Comments", content: <Comments owner={owner} readOnly={!options?.CanComment} /> },
          { title: "Files", content: <Files owner={owner} readOnly={!options?.CanAttach} /> },
          { title: "History", content: <History task={task} /> },
        ]}
      >
        <Stack gap="xs">
          <ErrorAlert error={error ?? noOptions} />
          <Group gap="xs">
            <Title order={2} fz="xl">
              {task.Subject}
            </Title>
            <StateBadge task={task} />
          </Group>
          <Prose>{task.Description}</Prose>
          <Standing task={task} />
        </Stack>
        {instructions && <Instructions instructions={instructions} />}
        {options?.InputRowVersion && <Part task={task} part="Input" editable={may("EditInputData")} />}
        {options?.WorkingRowVersion && <Part task={task} part="Working" editable={may("EditWorkingData")} />}
      </Details>
      {dialog}
    </Page>
  );
}

const colours: Partial<Record<Task["State"], string>> = {
  Paused: "yellow",
  Postponed: "yellow",
  Blocked: "red",
  Completed: "teal",
  Cancelled: "gray",
};

/** Why the task has come to rest. */
function Standing({ task }: { task: Task }) {
  const why = task.Outcome ?? task.Reason;
  if (!colours[task.State]) return null;
  return (
    <Alert color={colours[task.State]} p="sm" mt={4}>
      <b>
        {humanize(task.State)}
        {why && `: ${labelOf(why)}`}
      </b>
      {" · "}
      <Moment at={task.StateSince} />
      {task.PostponedUntil && (
        <>
          {", until "}
          <Moment at={task.PostponedUntil} exact />
        </>
      )}
      <Prose>{task.Comment}</Prose>
    </Alert>
  );
}
