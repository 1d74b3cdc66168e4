import { CircleCheck, Gauge, Inbox, ListChecks, Plus } from "lucide-react";
import { call } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const tasks: Area = {
  title: "Tasks",
  routes: [
    { path: paths.myWork, page: () => import("./MyWorkPage") },
    { path: paths.newTask(), page: () => import("./NewTaskPage") },
    { path: paths.queues(), page: () => import("./queues/QueuesPage") },
    { path: "/tasks/queues/:key", page: () => import("./queues/QueuePage") },
    { path: "/tasks/:key", page: () => import("./task/TaskPage") },
  ],
  async navigation() {
    const [queues, mine] = await Promise.all([
      call("tasks.queues", {}),
      call("tasks.query", { body: { Mine: true, Unfinished: true, Count: true, Limit: 1 } }),
    ]);
    const hasPart =
      queues.Items.length + mine.Items.length > 0 ||
      (await call("tasks.outlines", {})).Items.length > 0 ||
      (await call("tasks.query", { body: { Limit: 1 } })).Items.length > 0;
    return [
      hasPart && { label: "My work", icon: CircleCheck, to: paths.myWork, count: mine.TotalCount || undefined },
      ...queues.Items.filter(({ State }) => State !== "Inactive").map((queue) => ({
        label: labelOf(queue),
        icon: Inbox,
        to: paths.queues(queue.Key),
      })),
    ];
  },
  async commands() {
    const [definitions, queues] = await Promise.all([call("tasks.outlines", {}), call("tasks.queues", {})]);
    return [
      ...definitions.Items.map((one) => ({ label: `New task: ${labelOf(one)}`, icon: Plus, run: paths.newTask({ definition: one.Key }) })),
      queues.Items.length > 0 && { label: "All queues", icon: ListChecks, run: paths.queues() },
      ...queues.Items.map(
        (queue) =>
          queue.CanViewWorkload && { label: `Workload of ${labelOf(queue)}`, icon: Gauge, run: `${paths.queues(queue.Key)}?view=workload` },
      ),
    ];
  },
  async search(_session, text, signal) {
    // The search has no index, and unfinished tasks are few. It takes 16 words at most.
    const Search = text.slice(0, 500).split(/\s+/).slice(0, 16).join(" ");
    const { Items } = await call("tasks.query", { body: { Search, Unfinished: true, Limit: 5 } }, signal);
    return Items.map((task) => ({ label: task.Subject, hint: task.Number, icon: CircleCheck, run: paths.task(task.Id) }));
  },
};
