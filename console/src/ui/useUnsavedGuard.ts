import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useEffectEvent } from "react";
import { useBlocker } from "react-router";
import { confirm } from "./confirm";

/** The options of a navigation that follows a save, which the guard lets pass. */
export const afterSaving = { state: { saved: true } };

/** Asks before the user leaves the page with unsaved changes. The router takes one guard at a time. */
export function useUnsavedGuard(dirty: boolean) {
  const blocker = useBlocker(({ currentLocation: from, nextLocation: to, historyAction }) => {
    const saved = String(historyAction) !== "POP" && (to.state as { saved?: boolean } | null)?.saved;
    return dirty && from.pathname !== to.pathname && !saved;
  });
  useWindowEvent("beforeunload", (event) => dirty && event.preventDefault());
  const answer = useEffectEvent((leave: boolean) => (leave ? blocker.proceed?.() : blocker.reset?.()));
  useEffect(() => {
    if (blocker.state !== "blocked") return;
    void confirm({
      title: "Leave without saving?",
      message: "Your changes here will be lost.",
      action: "Discard changes",
      danger: true,
    }).then((leave) => answer(leave));
  }, [blocker.state]);
}
