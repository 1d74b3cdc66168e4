import type { Client } from "../support/client.ts";
import { password } from "../support/host.ts";

/** Makes a board of its own cards, a queue with its kind of task, and a worker who may use just those. All are named by `key`. */
export async function addWorkshop(owner: Client, key: string) {
  await owner.call("roles.create", { body: { Id: key, Name: `Crew ${key}` } });
  await owner.call("users.create", {
    body: { Id: key, UserName: key, DisplayName: "Workshop Fitter", Password: password, RoleIds: [key] },
  });
  await owner.call("workers.create", { body: { Id: key, UserId: key, DisplayName: "Workshop Fitter", Profile: "technician" } });
  await owner.call("boards.create", {
    body: {
      Key: key,
      DisplayName: `Workshop ${key}`,
      NumberPrefix: "W-",
      Tags: true,
      Relations: ["blocks", "duplicates"],
      Statuses: [
        { Key: "backlog", Kind: "Initial" },
        { Key: "doing", Limit: 5 },
        { Key: "review" },
        { Key: "done", Kind: "Terminal" },
        { Key: "dropped", Kind: "Terminal" },
      ],
      Transitions: [
        { Key: "start", From: "backlog", To: "doing" },
        { Key: "submit", From: "doing", To: "review" },
        { Key: "approve", From: "*", To: "done", Roles: ["agent"] },
        { Key: "drop", From: "backlog", To: "dropped", Links: [{ Relation: "duplicates", Count: 1 }] },
      ],
      Fields: [
        { Key: "kind", Type: "Select", Options: [{ Key: "repair" }, { Key: "upgrade" }] },
        { Key: "hours", Type: "Integer", Minimum: 1 },
        { Key: "fitter", Type: "Responsibility" },
      ],
      Constraints: [
        { Code: "workshop.hours", On: "Entry", Status: "review", Check: "item.hours != null", Message: "Say how many hours it took." },
      ],
      Access: [{ Role: key, Allow: ["View", "Create", "Update", "ViewHistory", "Comment", "Attach"] }],
    },
  });
  await owner.call("task-forms.create", {
    body: {
      Key: key,
      DisplayName: "Report",
      Fields: [
        { Key: "findings", Type: "Text", Required: true },
        { Key: "customer", Type: "Reference", Target: "customer" },
      ],
    },
  });
  await owner.call("task-definitions.create", {
    body: {
      Key: key,
      DisplayName: "Inspection",
      NumberPrefix: "I-",
      Mode: "Queue",
      Contexts: ["ticket"],
      Working: key,
      Instructions: "Switch the machine **off** first.",
      Outcomes: [{ Key: "passed" }, { Key: "failed", NeedsComment: true }],
      Grants: [{ Allow: ["Create"], To: ["Dispatcher"] }],
    },
  });
  await owner.call("task-queues.create", {
    body: { Key: key, DisplayName: `Inspections ${key}`, Definitions: [key], Workers: [key], Order: "Manual", Return: "AllowedWithReason" },
  });
}
