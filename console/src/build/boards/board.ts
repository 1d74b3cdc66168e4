import type { Result } from "@/api";
import { labelOf } from "@/format/labels";

export type Board = Result<"boards.get">;
export type Status = NonNullable<Board["Statuses"]>[number];
export type Transition = NonNullable<Board["Transitions"]>[number];
export type Constraint = NonNullable<Board["Constraints"]>[number];

/** As a transition's From, it stands for every status that is not terminal. */
export const anyOpen = "*";

export const statusName = ({ Statuses }: Board, Key: string) =>
  Key === anyOpen ? "Any open status" : labelOf(Statuses?.find((status) => status.Key === Key) ?? { Key });

export const transitionName = ({ Key = "", DisplayName }: Transition) => labelOf({ Key, DisplayName });

/** Gives a member of each item its new key. With none, it drops the items that have the old one, which would otherwise apply more widely. */
function follow<T>(items: T[] | undefined, member: keyof T, from: string, to: string | undefined) {
  return items?.flatMap((item) => (item[member] === from ? (to ? [{ ...item, [member]: to }] : []) : [item]));
}

/** The board after a transition has got a new key, or with none has gone. */
export const followTransition = (board: Board, from: string, to?: string): Board => ({
  ...board,
  Constraints: follow(board.Constraints, "Transition", from, to),
});

/** The same for a status. */
export function followStatus(board: Board, from: string, to?: string): Board {
  const lost = to ? [] : (board.Transitions ?? []).filter(({ From, To }) => From === from || To === from);
  return lost.reduce<Board>((rest, { Key }) => (Key ? followTransition(rest, Key) : rest), {
    ...board,
    Transitions: follow(follow(board.Transitions, "From", from, to), "To", from, to),
    Constraints: follow(board.Constraints, "Status", from, to),
    Admit: board.Admit?.map((admission) => (admission.Status === from ? { ...admission, Status: to } : admission)),
  });
}
