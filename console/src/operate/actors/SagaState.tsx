import type { Item } from "@/api";
import { StatusBadge } from "@/ui/StatusBadge";

export type Stream = Item<"streams.list">;
export type Saga = NonNullable<Stream["Saga"]>;

const tones = { Running: "active", Compensating: "warning", Completed: "good", Failed: "bad" } as const;

export const sagaStatuses = Object.keys(tones) as Saga["Status"][];

export const hasEnded = (saga: Saga) => saga.Status === "Completed" || saga.Status === "Failed";

export function SagaState({ saga }: { saga: Stream["Saga"] }) {
  if (!saga) return <StatusBadge>Actor</StatusBadge>;
  if (saga.Problem && !hasEnded(saga)) return <StatusBadge tone="bad">Stuck</StatusBadge>;
  if (saga.Status === "Running" && saga.Waiting) return <StatusBadge>Waiting</StatusBadge>;
  return <StatusBadge tone={tones[saga.Status]}>{saga.Status}</StatusBadge>;
}

/** Where a saga stands, in a few words. */
export function standingOf(saga: Saga) {
  if (hasEnded(saga)) return saga.Failure?.Reason ?? "";
  if (saga.Step) return `${saga.Undoing ? "Undoing" : "At"} the step ${saga.Step}`;
  if (saga.Status === "Compensating") return "Undoing its steps";
  if (!saga.Waiting) return "Going on";
  return saga.Waiting.Until ? `Sleeping on the timer ${saga.Waiting.For ?? ""}` : `Waiting for ${saga.Waiting.For || "a command"}`;
}
