import { SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useLive } from "@/api";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { BoardContext, useLoadedBoard } from "./board";

export const boardsCrumb = { label: "Boards", to: paths.boards };

function Follow({ context }: { context: string }) {
  useLive({ context }, ["boards.overview", "items"]);
  return null;
}

/** Gives the board in the address to the pages within, and keeps what they show of it up to date. */
export function BoardScope({ children }: { children: ReactNode }) {
  const { key = "" } = useParams();
  const { board, outlines } = useLoadedBoard(key);
  useLive({ types: ["cycle"] }, ["cycles"]);
  if (board) {
    return (
      <BoardContext value={board}>
        {[...new Set([key, ...(board.Targets ?? [])])].map((context) => (
          <Follow key={context} context={context} />
        ))}
        {children}
      </BoardContext>
    );
  }
  return (
    <Page title="Board" crumbs={[boardsCrumb]}>
      <Loaded query={outlines}>
        {() => (
          <EmptyState icon={SquareKanban} title="There is no such board">
            It may have been removed, or you may have no access to its items.
          </EmptyState>
        )}
      </Loaded>
    </Page>
  );
}
