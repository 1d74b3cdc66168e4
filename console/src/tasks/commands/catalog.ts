import {
  ArrowRightLeft,
  ArrowUpDown,
  Ban,
  CalendarClock,
  Check,
  CircleX,
  Clock,
  Flag,
  Hand,
  Link2,
  LockOpen,
  type LucideIcon,
  Pause,
  Pencil,
  Play,
  RotateCcw,
  Square,
  Undo2,
  UserCheck,
  UserCog,
  UserRoundPlus,
  Users,
} from "lucide-react";
import { call } from "@/api";
import type { Task } from "../parts";

interface Command {
  label: string;
  icon: LucideIcon;
  /** What someone did, as the history says it. */
  did: string;
  /** Its dialog. Without one, it asks only if the host needs a reason. */
  asks?: "reason" | "assignee" | "values" | "context";
}

const catalog = {
  TakeAndStart: { label: "Take and start", icon: Play, did: "took and started it" },
  Take: { label: "Take", icon: Hand, did: "took it" },
  Start: { label: "Start", icon: Play, did: "started it" },
  Resume: { label: "Resume", icon: Play, did: "resumed it" },
  Complete: { label: "Complete", icon: Check, did: "completed it", asks: "reason" },
  Resolve: { label: "Unblock", icon: LockOpen, did: "unblocked it", asks: "reason" },
  ReturnFromPostponement: { label: "Bring back", icon: RotateCcw, did: "brought it back" },
  ReturnFromPostponementAndStart: { label: "Bring back and start", icon: Play, did: "brought it back and started it" },
  Pause: { label: "Pause", icon: Pause, did: "paused it" },
  Stop: { label: "Stop", icon: Square, did: "stopped it" },
  ReturnToIdle: { label: "Set to idle", icon: Square, did: "set it to idle" },
  Postpone: { label: "Postpone", icon: Clock, did: "postponed it", asks: "reason" },
  Block: { label: "Block", icon: Ban, did: "blocked it", asks: "reason" },
  Cancel: { label: "Cancel the task", icon: CircleX, did: "cancelled it", asks: "reason" },

  AssignExecutor: { label: "Assign", icon: UserRoundPlus, did: "changed its executor", asks: "assignee" },
  HandOff: { label: "Hand off", icon: Users, did: "handed it off", asks: "assignee" },
  ReturnToQueue: { label: "Return to the queue", icon: Undo2, did: "returned it to its queue", asks: "reason" },
  Transfer: { label: "Transfer", icon: ArrowRightLeft, did: "transferred it", asks: "assignee" },
  AssignResponsible: { label: "Change the responsible", icon: UserCheck, did: "changed who is responsible", asks: "assignee" },
  AssignOwner: { label: "Change the owner", icon: UserCog, did: "changed its owner", asks: "assignee" },

  EditDetails: { label: "Edit details", icon: Pencil, did: "edited its details", asks: "values" },
  ChangeDueDate: { label: "Change the due date", icon: CalendarClock, did: "changed its due date", asks: "values" },
  ChangePriority: { label: "Change the priority", icon: Flag, did: "changed its priority", asks: "values" },
  ChangeRank: { label: "Change the rank", icon: ArrowUpDown, did: "changed its rank", asks: "values" },
  ChangeContext: { label: "Change what it is about", icon: Link2, did: "changed what it is about", asks: "context" },
} satisfies Record<string, Command>;

export type Action = keyof typeof catalog;

/** Every command but the edits of the Parts, in the order of the menu. */
export const commands: Record<Action, Command> = catalog;

export const actions = Object.keys(commands) as Action[];

/** Gives a command. It answers with null if the user can no longer see the task. */
export function send(task: Task, action: Action, members: object = {}) {
  const name = `tasks.${action.charAt(0).toLowerCase()}${action.slice(1)}` as `tasks.${Uncapitalize<Action>}`;
  return call(name, { id: task.Id, body: { RowVersion: task.RowVersion, ...members } });
}
