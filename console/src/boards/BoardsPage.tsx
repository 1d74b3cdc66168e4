import { Anchor, Button, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { Plus, SquareKanban } from "lucide-react";
import { Link } from "react-router";
import { useLive, useRead } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { type Outline, toneOf } from "./board";

export default function BoardsPage() {
  const { isConfigurator } = useSession();
  useLive({ types: ["boardItem"] }, ["boards.overview"]);
  const create = isConfigurator && (
    <Button component={Link} to={paths.build.create("board")} leftSection={<Plus />}>
      New board
    </Button>
  );
  return (
    <Page title="Boards" actions={create}>
      <Loaded query={useRead("boards.outlines", {})}>
        {({ Items }) =>
          Items.length === 0 ? (
            <EmptyState icon={SquareKanban} title="No boards yet">
              A board lays a process over records, as columns of cards. Those whose items you may view appear here.
            </EmptyState>
          ) : (
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {Items.map((board) => (
                <Summary key={board.Key} board={board} />
              ))}
            </SimpleGrid>
          )
        }
      </Loaded>
    </Page>
  );
}

function Summary({ board }: { board: Outline }) {
  const format = useFormat();
  const { recordTypes } = useSession();
  const columns = useRead("boards.overview", { key: board.Key, Limit: 1 }).data?.Columns;
  const kinds = board.Targets?.map((Key) => labelOf(recordTypes.find((type) => type.Key === Key) ?? { Key })) ?? [];
  return (
    <Paper withBorder radius="lg" p="md">
      <Stack gap="sm">
        <div>
          <Group gap="xs" justify="space-between">
            <Anchor component={Link} to={paths.board(board.Key)} c="inherit" fz="md" fw={600}>
              {labelOf(board)}
            </Anchor>
            {board.Inactive && <StatusBadge tone="warning">Inactive</StatusBadge>}
          </Group>
          <Text c="dimmed">{[...kinds, ...(board.SelfContained ? ["Cards of its own"] : [])].join(", ")}</Text>
        </div>
        <Group gap={6}>
          {board.Statuses?.map((status, place) => (
            <StatusBadge key={status.Key} tone={toneOf(status)}>
              {labelOf(status)}
              <Text span inherit c="dimmed">
                {columns && format.number(columns[place]?.TotalCount ?? 0)}
              </Text>
            </StatusBadge>
          ))}
        </Group>
      </Stack>
    </Paper>
  );
}
