import { ActionIcon, Button, Group, Menu } from "@mantine/core";
import { ChevronDown, Play } from "lucide-react";
import { useNavigate } from "react-router";
import { notify, useWrite } from "@/api";
import { paths } from "@/paths";

/** Takes the task that is next in a queue, and opens it. */
export function TakeNext({ queue: key, filled }: { queue: string; filled?: boolean }) {
  const navigate = useNavigate();
  const take = useWrite("tasks.takeNext", {
    onSuccess(task) {
      notify(`${task?.Number ?? "The task"} is yours.`);
      return task && navigate(paths.task(task.Id));
    },
  });
  const variant = filled ? "filled" : "default";
  return (
    <Group gap={0} wrap="nowrap">
      <Button
        variant={variant}
        loading={take.isPending}
        style={{ borderStartEndRadius: 0, borderEndEndRadius: 0 }}
        onClick={() => take.mutate({ key, body: {} })}
      >
        Take next
      </Button>
      <Menu>
        <Menu.Target>
          <ActionIcon
            variant={variant}
            color="accent"
            size={32}
            ml={filled ? 1 : -1}
            aria-label="Other ways to take the next task"
            style={{ borderStartStartRadius: 0, borderEndStartRadius: 0 }}
          >
            <ChevronDown size={14} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Play />} onClick={() => take.mutate({ key, body: { Start: true } })}>
            Take next and start
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}
