import { ActionIcon, Menu, Text } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { Fragment } from "react";
import { useRead } from "@/api";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { withinWindow } from "@/work/menus";
import { type Task, useQueues } from "../parts";
import { type Action, actions, commands } from "./catalog";
import { offersOf } from "./offers";
import type { Give } from "./useCommands";

interface CommandMenuProps {
  task: Task;
  give: Give;
  /** Draws its button as those of a page's header are. */
  framed?: boolean;
}

const groupStarts: Action[] = ["AssignExecutor", "EditDetails"];
const groupOf = (action: Action) => groupStarts.filter((start) => actions.indexOf(start) <= actions.indexOf(action)).length;

/** Every command that the user may give. The host is asked when it opens. */
export function CommandMenu({ task, give, framed }: CommandMenuProps) {
  return (
    <Menu width={260} middlewares={withinWindow}>
      <Menu.Target>
        <ActionIcon aria-label={`Commands for ${task.Number}`} {...(framed && { variant: "default", size: 32 })}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown mah="80dvh" style={{ overflowY: "auto" }}>
        <Entries task={task} give={give} />
      </Menu.Dropdown>
    </Menu>
  );
}

function Entries({ task, give }: CommandMenuProps) {
  const { data, error } = useRead("tasks.options", { id: task.Id });
  const offers = offersOf(task, data, useQueues());
  if (error) return <ErrorAlert error={error} />;
  if (offers.length === 0) return <Menu.Label aria-busy={!data}>{data ? "You can only view this task." : "Loading…"}</Menu.Label>;
  return offers.map(({ action, obstacle }, place) => {
    const { label, icon: Icon, asks } = commands[action];
    return (
      <Fragment key={action}>
        {groupOf(offers[place - 1]?.action ?? action) !== groupOf(action) && <Menu.Divider />}
        <Menu.Item
          leftSection={<Icon />}
          aria-disabled={Boolean(obstacle)}
          closeMenuOnClick={!obstacle}
          c={obstacle ? "dimmed" : undefined}
          onClick={() => !obstacle && give(task, action)}
        >
          {label}
          {asks && "…"}
          {obstacle && <Text size="xs">{obstacle}</Text>}
        </Menu.Item>
      </Fragment>
    );
  });
}
