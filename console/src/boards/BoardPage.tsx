import { ActionIcon, Box, Button, Tooltip } from "@mantine/core";
import { Archive, IterationCw, Plus, Settings } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, Outlet } from "react-router";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUrlState } from "@/ui/useUrlState";
import { useBoard } from "./board";
import { BoardScope, boardsCrumb } from "./BoardScope";
import { Columns } from "./columns/Columns";
import { useMatch } from "./filters/match";
import { Toolbar } from "./filters/Toolbar";
import { Mover } from "./moving/Mover";

const AddDialog = lazy(() => import("./AddDialog"));
const RemovedDrawer = lazy(() => import("./RemovedDrawer"));

/** How many cards of each column come with the board. */
const firstCards = 40;

export default function BoardPage() {
  return (
    <BoardScope>
      <Mover>
        <BoardView />
        <Suspense>
          <Outlet />
        </Suspense>
      </Mover>
    </BoardScope>
  );
}

function BoardView() {
  const board = useBoard();
  const { isConfigurator } = useSession();
  const [adding, setAdding] = useUrlState("add", "");
  const [removed, showRemoved] = useUrlState("removed", false);
  const match = useMatch();
  const overview = useRead("boards.overview", { key: board.Key, ...match, Limit: firstCards }, { keepPrevious: true });
  const actions = (
    <>
      {board.mayRemove && (
        <Tooltip label="Removed items">
          <ActionIcon aria-label="Removed items" visibleFrom="sm" onClick={() => showRemoved(true)}>
            <Archive />
          </ActionIcon>
        </Tooltip>
      )}
      {isConfigurator && (
        <Tooltip label="Configure the board">
          <ActionIcon component={Link} to={paths.build.boards(board.Key)} aria-label="Configure the board" visibleFrom="sm">
            <Settings />
          </ActionIcon>
        </Tooltip>
      )}
      {(board.CanManageCycles || board.cycles.length > 0) && (
        <Button component={Link} to={paths.cycles(board.Key)} variant="default" leftSection={<IterationCw size={14} />}>
          Cycles
        </Button>
      )}
      {board.mayAdd && (
        <Button leftSection={<Plus />} onClick={() => setAdding(board.Statuses?.find(({ Kind }) => Kind === "Initial")?.Key ?? "")}>
          Add
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={labelOf(board)}
      crumbs={[boardsCrumb]}
      width="fill"
      badge={board.Inactive && <StatusBadge tone="warning">Inactive</StatusBadge>}
      actions={actions}
      toolbar={<Toolbar />}
    >
      {overview.error && (
        <Box px="var(--gutter)" pt="md">
          <ErrorAlert error={overview.error} onRetry={() => void overview.refetch()} />
        </Box>
      )}
      {overview.data ? <Columns columns={overview.data.Columns ?? []} match={match} onAdd={setAdding} /> : !overview.error && <Loading />}
      <Suspense>{adding && board.mayAdd && <AddDialog status={adding} onClose={() => setAdding("")} />}</Suspense>
      <Suspense>{removed && <RemovedDrawer onClose={() => showRemoved(false)} />}</Suspense>
    </Page>
  );
}
