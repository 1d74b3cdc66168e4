import type { Item, Problem } from "@/api";
import { labelOf } from "@/format/labels";
import { messagesOf } from "@/work/problems";
import { type BoardItem, type Outline, statusOf } from "../board";

export type Verdict = Item<"items.moves">;

/** Whether a card can go somewhere: at once, after the user has supplied something, or not at all. */
export interface Way {
  kind: "open" | "asks" | "refused";
  /** The transition's name, or what stands in the way. */
  words: string;
  verdict?: Verdict;
}

/** Values or links that come with a move may satisfy a constraint or a hook, but not access, a limit or the state of other items. */
const isFinal = ({ Code }: Problem) => /^(security|boards)\./.test(Code) && Code !== "boards.move.linksMissing";

export function transitionName(board: Outline, { Transition, ToStatus }: Verdict) {
  const found = board.Transitions?.find(({ Key }) => Key === Transition);
  return labelOf(found ? { ...found, Key: found.Key ?? ToStatus } : statusOf(board, ToStatus));
}

export function wayOf(board: Outline, verdict: Verdict): Way {
  if (verdict.Allowed) return { kind: "open", words: transitionName(board, verdict), verdict };
  return { kind: verdict.Errors?.some(isFinal) ? "refused" : "asks", words: messagesOf(verdict.Errors), verdict };
}

/** The best of the ways to a status. An item's own status needs none. */
export function wayTo(board: Outline, item: BoardItem, to: string, verdicts: Verdict[]): Way | undefined {
  if (to === item.Status) return undefined;
  const ways = verdicts.filter(({ ToStatus }) => ToStatus === to).map((verdict) => wayOf(board, verdict));
  const best = ways.find(({ kind }) => kind === "open") ?? ways.find(({ kind }) => kind === "asks") ?? ways[0];
  return best ?? { kind: "refused", words: `No transition leads here from ${labelOf(statusOf(board, item.Status))}.` };
}
