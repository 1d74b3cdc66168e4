import { execFile } from "node:child_process";
import { cpSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Values } from "../../src/api/types.ts";
import { type Client, connect } from "../support/client.ts";
import { password, program, repository } from "../support/host.ts";
import { definitions } from "./definitions.ts";

const users = [
  { Id: "agent", DisplayName: "Day Agent", RoleIds: ["agent"], GroupIds: ["desk"] },
  { Id: "night", DisplayName: "Night Agent", RoleIds: ["agent"], GroupIds: ["desk"] },
  { Id: "technician", DisplayName: "Field Technician", GroupIds: ["field"] },
  { Id: "trainee", DisplayName: "Trainee Technician", GroupIds: ["field"] },
  { Id: "builder", DisplayName: "Workspace Builder", RoleIds: ["configurator"] },
  { Id: "requester", DisplayName: "Office Requester" },
];
const companies = [
  "Harbour Bakery",
  "Northside Clinic",
  "Mill Lane School",
  "Riverbank Logistics",
  "Old Town Library",
  "Summit Dental",
  "Greenfield Farms",
];
const troubles = [
  "Printer jams on every second page",
  "VPN drops after ten minutes",
  "Invoice shows the wrong tax rate",
  "Card reader does not start",
  "Shared calendar is out of step",
  "Backup failed overnight",
  "New starter needs a laptop",
  "Wi-Fi is slow",
  "Phones ring but have no sound",
];
const places = ["reception", "the warehouse", "accounts", "the second floor"];

const nth = <T>(list: T[], n: number) => list[n % list.length] as T;
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
const create = (client: Client, key: string, Values: Values) => client.call("records.create", { key, body: { Values } });

/** Applies the helpdesk to an empty host, and fills it through REST. */
export async function fillDemo(url: string) {
  const owner = await connect(url, "owner");
  using workspace = mkdtempDisposableSync(join(tmpdir(), "purlin-helpdesk-")); // An apply writes into its folder.
  cpSync(join(repository, "examples/helpdesk"), workspace.path, { recursive: true });
  await promisify(execFile)(program, ["apply", workspace.path, "--url", url], { env: { ...process.env, PURLIN_TOKEN: owner.token } });
  await configure(owner);

  const agent = await connect(url, "agent");
  const customers: string[] = [];
  for (const name of companies) {
    customers.push((await create(agent, "customer", { name, email: `office@${name.toLowerCase().replaceAll(" ", "-")}.example` })).Id);
  }
  await addTickets({ owner, agent, requester: await connect(url, "requester"), technician: await connect(url, "technician") }, customers);
  await addContracts(owner, customers);
}

async function configure(owner: Client) {
  await owner.call("groups.create", { body: { Id: "desk", Name: "Service desk" } });
  await owner.call("groups.create", { body: { Id: "field", Name: "Field team" } });
  await owner.call("permissions.grant", { id: "agent", permission: "purlin.directory.search" });
  for (const user of users) {
    await owner.call("users.create", { body: { ...user, UserName: user.Id, Email: `${user.Id}@helpdesk.example`, Password: password } });
    if (user.GroupIds?.includes("field")) {
      await owner.call("workers.create", { body: { Id: user.Id, UserId: user.Id, DisplayName: user.DisplayName, Profile: "technician" } });
    }
  }
  const customer = await owner.call("definitions.get", { key: "customer" });
  await owner.call("definitions.replace", { key: "customer", body: { ...customer, Search: ["name", "email"] } });
  for (const body of definitions) await owner.call("definitions.create", { body });
  const contracts = { Key: "contracts", Type: "InverseReference", Target: "contract", Via: "customer" } as const;
  const searchable = await owner.call("definitions.get", { key: "customer" });
  await owner.call("definitions.replace", { key: "customer", body: { ...searchable, Fields: [...(searchable.Fields ?? []), contracts] } });
}

async function addTickets(
  { owner, agent, requester, technician }: Record<"owner" | "agent" | "requester" | "technician", Client>,
  customers: string[],
) {
  for (let n = 0; n < troubles.length * places.length; n++) {
    const requested = n % 6 === 1;
    const trouble = nth(troubles, n);
    const { Id } = await create(requested ? requester : agent, "ticket", {
      title: `${trouble} in ${nth(places, n)}`,
      description: "It began this week, and happens several times a day. A restart helps for about an hour.",
      priority: nth([3, 2, 4, 3, 1, 5, 3], n),
      due: inDays(((n * 5) % 23) - 4).slice(0, 10),
      customer: nth(customers, n),
      ...(!requested && { amount: `${40 + n * 15}.50`, assignee: [{ UserId: nth(["agent", "night"], n) }] }),
    });
    const Owner = { Kind: "EntityInstance", Context: "ticket", Id };
    if (n % 3 === 0)
      await agent.call("tags.add", { body: { Owner, Names: nth([["hardware"], ["urgent", "recurring"], ["billing"]], n / 3) } });
    if (n < 4) {
      await agent.call("comments.create", {
        body: { Owner, Text: "Thanks for the report. Does it happen on **every** device, or just one?" },
      });
      await owner.call("comments.create", {
        body: { Owner, Text: "We saw this last month too:\n\n- check the firmware\n- then the cable", Roles: ["agent"] },
      });
      const log = new Blob([`${trouble}\nerror 0x1f at 09:14\n`]);
      await owner.call("attachments.upload", { OwnerContext: "ticket", OwnerId: Id, Name: "device-log.txt", MediaType: "text/plain" }, log);
    }

    const [item] = (await agent.call("items.query", { key: "support", body: { Filter: "record.Id == params.id", Params: { id: Id } } }))
      .Items;
    if (!item) throw new Error("The board did not admit a ticket.");
    if (n % 4 === 3) {
      await agent.call("commands.call", { key: "ticket.resolve", body: { Ticket: Id, Resolution: "Updated the firmware." } });
    } else if (n % 4 === 0) {
      await agent.call("items.move", { key: "support", id: item.Id, body: { RowVersion: item.RowVersion, ToStatus: "working" } });
      await agent.call("tasks.create", {
        body: {
          Definition: "visit",
          Queue: "field",
          Subject: trouble,
          DueAt: inDays(n / 4 - 1),
          Priority: String(n % 5),
          Context: { Entity: "ticket", Id },
          Input: { address: `${n + 3} Mill Lane` },
        },
      });
    }
  }
  await technician.call("tasks.takeNext", { key: "field", body: { Start: true } });
  await technician.call("tasks.takeNext", { key: "field", body: {} });
}

async function addContracts(owner: Client, customers: string[]) {
  const sites: string[] = [];
  for (const [region, towns] of Object.entries({ North: ["Harbour depot", "Hill campus"], South: ["River office", "Airport store"] })) {
    const parent = (await create(owner, "site", { name: region })).Id;
    for (const name of towns) sites.push((await create(owner, "site", { name, parent })).Id);
  }
  for (const [n, customer] of customers.entries()) {
    const copy = new Blob(["Signed by both parties.\n"]);
    const scan = await owner.call(
      "attachments.upload",
      { OwnerContext: "contract", Field: "scan", Name: "signed-copy.txt", MediaType: "text/plain" },
      copy,
    );
    await create(owner, "contract", {
      title: `${nth(["Managed IT", "Network care", "Device lease"], n)} for ${nth(companies, n)}`,
      customer,
      stage: nth(["signed", "signed", "draft", "ended"], n),
      services: nth([["hardware", "backup"], ["network"], ["hardware", "training"]], n),
      summary: "Support on working days, with a visit on site within one day.",
      starts: inDays(-40 * n).slice(0, 10),
      signed_at: inDays(-40 * n - 7),
      service_window: "08:30",
      seats: 8 + n * 7,
      margin: "0.2150",
      lines: [
        { Values: { item: "Support per seat", quantity: 8 + n * 7, price: "39.00" } },
        { Values: { item: "Off-site backup", price: "240.00" } },
      ],
      setup_fee: { Amount: "1200.00" },
      site: nth(sites, n),
      address: { Line1: `${n + 3} Mill Lane`, City: "Leeds", PostalCode: "LS1 4AP", Country: "United Kingdom" },
      manager: nth(["agent", "night"], n),
      approvers: "admin",
      team: "desk",
      on_call: [{ GroupId: "field" }],
      terms:
        "## Response times\n\n| Priority | Within |\n|---|---|\n| 1 | 2 hours |\n| 2 to 5 | 1 day |\n\nEither party may end it with **three months** of notice.",
      scan: scan.Id,
      integration: { ledger: `AC-${1040 + n}`, export: true },
    });
  }
}
