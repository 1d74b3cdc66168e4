import { useWindowEvent } from "@mantine/hooks";

/** Saves on Ctrl+S and Ctrl+Enter, or the same with ⌘, unless a dialog has the focus. */
export function useSaveKeys(save: (() => void) | undefined) {
  useWindowEvent("keydown", (event) => {
    if (!save || !(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    if (event.target instanceof Element && event.target.closest("[role=dialog]")) return;
    event.preventDefault();
    save();
  });
}
