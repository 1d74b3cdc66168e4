import {
  Blocks,
  CalendarClock,
  ClipboardList,
  Code,
  History,
  Layers,
  Plus,
  ShieldCheck,
  SquareFunction,
  Undo2,
  Webhook,
  Workflow,
} from "lucide-react";
import { queryClient, readOptions } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area, AreaRoute } from "@/shell/area";

type Page = AreaRoute["page"];

const to = paths.build;
const route = (path: string, page: Page): AreaRoute => ({ path, page, allowed: (session) => session.isConfigurator });
const withKey = (pathOf: (key: string) => string) => pathOf("KEY").replace("KEY", ":key");

/** What can be made: its word in the address, its noun, its addresses and its editor. */
const editors: [string, string, (key: string) => string, Page][] = [
  ["definition", "record type", to.definitions, () => import("./definitions/DefinitionPage")],
  ["board", "board", to.boards, () => import("./boards/BoardPage")],
  ["task", "task type", to.tasks, () => import("./tasks/TaskTypePage")],
  ["form", "task form", to.forms, () => import("./tasks/TaskFormPage")],
  ["queue", "queue", to.queues, () => import("./tasks/QueuePage")],
  ["worker", "worker", to.workers, () => import("./tasks/WorkerPage")],
  ["profile", "worker profile", to.profiles, () => import("./tasks/ProfilePage")],
  ["schedule", "schedule", to.schedules, () => import("./schedules/SchedulePage")],
  ["webhook", "webhook", to.webhooks, () => import("./webhooks/WebhookPage")],
];

const places = [
  { label: "Record types", icon: Blocks, to: to.definitions(), page: () => import("./definitions/DefinitionsPage") },
  { label: "Board designs", icon: Workflow, to: to.boards(), page: () => import("./boards/BoardsPage") },
  { label: "Task types", icon: ClipboardList, to: to.tasks(), page: () => import("./tasks/TaskTypesPage") },
  { label: "Queues and workers", icon: Layers, to: to.queues(), page: () => import("./tasks/QueuesPage") },
  { label: "Go code", icon: Code, to: to.project(), page: () => import("./project/ProjectPage") },
  { label: "Functions", icon: SquareFunction, to: to.functions(), page: () => import("./functions/FunctionsPage") },
  { label: "Schedules", icon: CalendarClock, to: to.schedules(), page: () => import("./schedules/SchedulesPage") },
  { label: "Invariants", icon: ShieldCheck, to: to.invariants(), page: () => import("./invariants/InvariantsPage") },
  { label: "Webhooks", icon: Webhook, to: to.webhooks(), page: () => import("./webhooks/WebhooksPage") },
];

export const build: Area = {
  title: "Build",
  routes: [
    ...places.map((place) => route(place.to, place.page)),
    ...editors.flatMap(([what, , pathOf, page]) => [route(to.create(what), page), route(withKey(pathOf), page)]),
    route(withKey(to.functions), () => import("./functions/FunctionPage")),
    route(withKey(to.invariants), () => import("./invariants/InvariantPage")),
  ],
  navigation: ({ isConfigurator }) => (isConfigurator ? places : []),
  commands: ({ isConfigurator }) =>
    isConfigurator
      ? [
          ...editors.map(([what, noun]) => ({ label: `New ${noun}`, icon: Plus, run: to.create(what) })),
          { label: "New hook, command, job or trigger", icon: Plus, run: `${to.project()}?adding=function` },
          { label: "History of the Go code", icon: History, run: `${to.project()}?tab=builds` },
          { label: "Restore a removed field or record type", icon: Undo2, run: `${to.definitions()}?tab=removed` },
        ]
      : [],
  async search({ isConfigurator }, text) {
    if (!isConfigurator) return [];
    const [definitions, boards, functions] = await Promise.all([
      queryClient.query(readOptions("definitions.list", {})),
      queryClient.query(readOptions("boards.list", {})),
      queryClient.query(readOptions("project.functions", {})),
    ]);
    return [
      ...definitions.Items.map((one) => ({ label: labelOf(one), hint: "Record type", icon: Blocks, run: to.definitions(one.Key) })),
      ...boards.Items.map((one) => ({ label: labelOf(one), hint: "Board design", icon: Workflow, run: to.boards(one.Key) })),
      ...functions.Items.map(({ Key }) => ({ label: Key, hint: "Function", icon: SquareFunction, run: to.functions(Key) })),
    ]
      .filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()))
      .slice(0, 8);
  },
};
