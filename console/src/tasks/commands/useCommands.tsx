import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { call, notify, notifyError, refresh } from "@/api";
import type { Option, Options, Task } from "../parts";
import { type Action, commands, send } from "./catalog";

const CommandDialog = lazy(() => import("./CommandDialog"));

export interface Asked {
  task: Task;
  action: Action;
  option: Option;
  options: Options;
}

export type Give = (task: Task, action: Action) => void;

/** Gives commands, each at once or through its dialog. `busy` is the id of the task that one is under way for. */
export function useCommands(onLost?: () => unknown) {
  const [asked, setAsked] = useState<Asked>();
  async function carryOut(task: Task, action: Action, members?: object) {
    const after = await send(task, action, members);
    notify(`${task.Number}: you ${commands[action].did}.`);
    if (!after) await onLost?.();
  }
  const giving = useMutation({
    async mutationFn({ task, action }: { task: Task; action: Action }) {
      const options = await call("tasks.options", { id: task.Id });
      const option = options.Commands?.find(({ Action }) => Action === action);
      if (!option?.Enabled) throw new Error(option?.Message);
      if (commands[action].asks ?? option.ReasonRequired) return setAsked({ task, action, option, options });
      await carryOut(task, action);
      return refresh();
    },
    onError(error) {
      notifyError(error);
      void refresh();
    },
  });
  const give: Give = (task, action) => giving.mutate({ task, action });
  const dialog = <Suspense>{asked && <CommandDialog asked={asked} carryOut={carryOut} onClose={() => setAsked(undefined)} />}</Suspense>;
  return { give, dialog, busy: giving.isPending ? giving.variables.task.Id : undefined };
}
