import { useMutation } from "@tanstack/react-query";
import { refresh } from "@/api";
import { refreshIfStale } from "@/fields/stale";
import type { Asked } from "./useCommands";

export interface DialogProps extends Asked {
  title: string;
  save: (members: object) => Promise<unknown>;
  onClose: () => void;
}

/** Sends a dialog's command, and closes the dialog if that succeeds. */
export function useSending({ save, onClose }: DialogProps) {
  return useMutation({
    mutationFn: (members: object) => save(members).catch(refreshIfStale),
    onSuccess() {
      onClose();
      void refresh();
    },
  });
}
