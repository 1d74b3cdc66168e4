import { Group, Text } from "@mantine/core";
import { useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { StatusBadge } from "@/ui/StatusBadge";
import { type BoardItem, statusOf, toneOf, useBoard } from "../board";

/** How long an item has been in each status, over all its visits. */
export function Stays({ item }: { item: BoardItem }) {
  const board = useBoard();
  const format = useFormat();
  const { data, error } = useRead("items.stays", { key: board.Key, id: item.Id });
  const visited = [...new Set(data?.Items.map(({ Status }) => Status))].map((key) => statusOf(board, key));
  return (
    <Group gap={6}>
      <Text c="dimmed">Time in each status</Text>
      <ErrorAlert error={error} />
      {visited.map((status) => (
        <StatusBadge key={status.Key} tone={toneOf(status)}>
          {labelOf(status)}
          <Text span inherit c="dimmed">
            {format.duration(Math.ceil(data?.Seconds?.[status.Key] ?? 0) * 1000)}
          </Text>
        </StatusBadge>
      ))}
    </Group>
  );
}
