import { type Options, type Queue, type Task } from "../parts";
import { actions } from "./catalog";

/** Refusals that the user can do something about, or would wonder at. Commands with any other are not shown at all. */
const worthTelling = /^tasks\.runtime\.(capacity\.|working\.required)/;

/** The commands to show for a task, in the order of the menu. */
export function offersOf(task: Task, options: Options | undefined, queues: Queue[]) {
  const ranked = queues.some(({ Key, Order }) => Key === task.Queue && Order === "Manual");
  return actions.flatMap((action) => {
    const option = options?.Commands?.find(({ Action }) => Action === action);
    const shown = option && (option.Enabled || worthTelling.test(option.Code ?? "")) && (action !== "ChangeRank" || ranked);
    return shown ? [{ action, obstacle: option.Enabled ? undefined : option.Message }] : [];
  });
}
