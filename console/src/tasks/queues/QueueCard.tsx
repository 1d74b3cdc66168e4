import { Anchor, Group, Paper, Text } from "@mantine/core";
import { Link } from "react-router";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Queue } from "../parts";
import { TakeNext } from "./TakeNext";

export function QueueCard({ queue }: { queue: Queue }) {
  const format = useFormat();
  const notes = [
    `${format.number(queue.Unfinished)} unfinished`,
    queue.CanDispatch && "you dispatch",
    queue.State !== "Active" && queue.State.toLowerCase(),
  ];
  return (
    <Paper withBorder radius="lg" p="md">
      <Group justify="space-between" wrap="nowrap">
        <div>
          <Anchor component={Link} to={paths.queues(queue.Key)} c="inherit" fz="md" fw={600}>
            {labelOf(queue)}
          </Anchor>
          <Text c="dimmed">{notes.filter(Boolean).join(" · ")}</Text>
        </div>
        {queue.CanAcquire && queue.Unfinished > 0 && <TakeNext queue={queue.Key} />}
      </Group>
    </Paper>
  );
}
