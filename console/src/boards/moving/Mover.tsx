import { createContext, lazy, type ReactNode, Suspense, use, useMemo, useState } from "react";
import { type Body, call, notifyError, queryClient, readOptions, refresh } from "@/api";
import { labelOf } from "@/format/labels";
import { type BoardItem, statusOf, titleOf, useBoard } from "../board";
import { wayTo } from "./ways";

const MoveDialog = lazy(() => import("./MoveDialog"));

export interface Move {
  item: BoardItem;
  to: string;
  /** By default it is the best one to that status. */
  transition?: string;
  neighbours?: Pick<Body<"items.move">, "AfterItemId" | "BeforeItemId">;
  /** Gives the focus to the card in its new place. */
  keepFocus?: boolean;
}

interface Moving {
  /** Makes a move, asks for what it needs, or says why it cannot be made. It answers with a sentence about that. */
  move: (move: Move) => Promise<string>;
  /** Opens the dialog of a move, whether or not it needs anything. */
  ask: (move: Move) => void;
}

const MovingContext = createContext<Moving>({ move: () => Promise.resolve(""), ask: () => undefined });
const Settling = createContext<Move[]>([]);

export const useMover = () => use(MovingContext);

/** The moves that the host has yet to confirm. */
export const useSettling = () => use(Settling);

/** A column's cards as they will be after some moves. */
export function withSettling(cards: BoardItem[], status: string, moves: Move[]) {
  return moves.reduce((all, { item, to, neighbours: { BeforeItemId, AfterItemId } = {} }) => {
    const others = all.filter(({ Id }) => Id !== item.Id);
    if (to !== status) return others;
    const place = others.findIndex(({ Id }) => Id === (BeforeItemId ?? AfterItemId));
    return others.toSpliced(place < 0 ? others.length : place + (AfterItemId ? 1 : 0), 0, item);
  }, cards);
}

const focusCard = ({ item, keepFocus }: Move) =>
  keepFocus && requestAnimationFrame(() => document.querySelector<HTMLElement>(`[data-card="${item.Id}"] a`)?.focus());

/** Carries out the moves of the cards, the menus and the open item within. */
export function Mover({ children }: { children: ReactNode }) {
  const board = useBoard();
  const [settling, setSettling] = useState<Move[]>([]);
  const [asked, ask] = useState<Move>();

  const moving = useMemo(() => {
    async function attempt(move: Move) {
      const { item, to, transition, neighbours } = move;
      const args = { key: board.Key, id: item.Id };
      const column = labelOf(statusOf(board, to));
      const verdicts = to === item.Status ? [] : (await queryClient.query(readOptions("items.moves", args))).Items;
      const way = wayTo(
        board,
        item,
        to,
        verdicts.filter(({ Transition }) => !transition || Transition === transition),
      );
      if (way?.kind === "refused") throw new Error(`${item.Number} cannot go to ${column}. ${way.words}`);
      if (way?.kind === "asks") {
        ask({ ...move, transition: way.verdict?.Transition });
        return "";
      }
      const body = { RowVersion: item.RowVersion, ToStatus: to, Transition: way?.verdict?.Transition, ...neighbours };
      await call("items.move", { ...args, body }).finally(() => refresh(["boards.overview", "items", "records", "activity"]));
      return `${titleOf(item)} was moved ${way ? "to" : "within"} ${column}.`;
    }
    async function move(wanted: Move) {
      setSettling((all) => [...all, wanted]);
      focusCard(wanted);
      const outcome = await attempt(wanted).catch((error: unknown) => {
        notifyError(error);
        return "";
      });
      setSettling((all) => all.filter((other) => other !== wanted));
      if (!outcome) focusCard(wanted);
      return outcome;
    }
    return { move, ask };
  }, [board]);

  return (
    <MovingContext value={moving}>
      <Settling value={settling}>{children}</Settling>
      <Suspense>
        {asked && (
          <MoveDialog
            move={asked}
            onClose={() => {
              ask(undefined);
              focusCard(asked);
            }}
          />
        )}
      </Suspense>
    </MovingContext>
  );
}
