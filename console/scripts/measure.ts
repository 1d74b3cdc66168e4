// Times a long list and a full board in Chromium, on a host of its own with the bundle that bin/purlin embeds.
// Run it on a quiet machine: node scripts/measure.ts [--records N] [--items N] [--runs N] [--sources]
import { parseArgs } from "node:util";
import { type Browser, chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium.ts";
import { type Client, connect } from "../e2e/support/client.ts";
import { startHost } from "../e2e/support/host.ts";
import { startPreview } from "../e2e/support/preview.ts";

const { values: flags } = parseArgs({
  options: {
    records: { type: "string", default: "1000000" },
    items: { type: "string", default: "10000" },
    runs: { type: "string", default: "5" },
    /** Measures today's sources, behind a proxy, in place of the embedded bundle. */
    sources: { type: "boolean" },
  },
});
const [records, items, runs] = [flags.records, flags.items, flags.runs].map(Number) as [number, number, number];
if (![records, items, runs].every(Number.isSafeInteger) || items < 0 || records < Math.max(items, 1) || runs < 1) {
  throw new Error("--records, --items and --runs take whole numbers, and each item needs a record. With --items 0 there is no board.");
}

const statuses = ["new", "planned", "working", "review"];
const subjects = ["Printer jams", "VPN drops", "Invoice is wrong", "Backup failed", "Laptop needed", "Phones are silent", "Wi-Fi is slow"];
const nth = <T>(list: T[], n: number) => list[n % list.length] as T;

/** Makes things in batches, and gives the ids of those that the board may need. */
async function inBatches(count: number, size: number, send: (numbers: number[]) => Promise<{ Outcome: string; Id?: string }[]>) {
  const ids: string[] = [];
  for (let first = 0; first < count; first += size) {
    const outcomes = await send(Array.from({ length: Math.min(size, count - first) }, (_, n) => first + n));
    const refused = outcomes.find(({ Outcome }) => Outcome !== "Created");
    if (refused) throw new Error(`The host did not take it: ${JSON.stringify(refused)}`);
    if (first < Math.max(items, size)) ids.push(...outcomes.map(({ Id = "" }) => Id));
  }
  return ids;
}

async function fill({ call }: Client) {
  await call("definitions.create", { body: { Key: "client", DisplayField: "name", Fields: [{ Key: "name", Type: "String" }] } });
  await call("definitions.create", {
    body: {
      Key: "job",
      NumberPrefix: "J-",
      DisplayField: "title",
      Tags: true,
      Search: ["title"],
      Fields: [
        { Key: "title", Type: "String", Required: true },
        { Key: "kind", Type: "Select", Options: [{ Key: "repair" }, { Key: "order" }, { Key: "question" }] },
        { Key: "priority", Type: "Integer" },
        { Key: "amount", Type: "Money", Currency: "EUR" },
        { Key: "due", Type: "Date" },
        { Key: "client", Type: "Reference", Target: "client" },
        { Key: "manager", Type: "User" },
      ],
    },
  });
  const create = (key: string, count: number, valuesOf: (n: number) => Record<string, unknown>) =>
    inBatches(count, 1000, async (numbers) => {
      return (await call("records.bulkCreate", { key, body: { Items: numbers.map((n) => ({ Values: valuesOf(n) })) } })).Items;
    });
  const clients = await create("client", 1000, (n) => ({ name: `Client ${n + 1}` }));
  const jobs = await create("job", records, (n) => ({
    title: `${nth(subjects, n)} in room ${n + 1}`,
    kind: nth(["repair", "order", "question"], n),
    priority: (n % 5) + 1,
    amount: { Amount: `${(n * 37) % 9000}.50` },
    due: new Date(Date.UTC(2027, 0, 1 + (n % 700))).toISOString().slice(0, 10),
    client: nth(clients, n * 7),
    manager: "owner",
  }));
  if (items === 0) return;

  const Statuses = statuses.map((Key, place) => ({ Key, Kind: place === 0 ? ("Initial" as const) : ("Active" as const) }));
  const Transitions = [...statuses.slice(1), "done"].map((To) => ({ Key: `to_${To}`, From: "*", To }));
  await call("boards.create", {
    body: { Key: "work", Targets: ["job"], Statuses: [...Statuses, { Key: "done", Kind: "Terminal" }], Transitions },
  });
  const At = new Date(Date.now() - 3_600_000).toISOString();
  const itemOf = (n: number) => ({
    SourceKey: String(n),
    Target: { Entity: "job", Id: nth(jobs, n) },
    Stays: [{ Status: nth(statuses, n), At }],
  });
  await inBatches(
    items,
    500,
    async (numbers) => (await call("boardImports.items", { key: "work", body: { Items: numbers.map(itemOf) } })).Items,
  );
}

interface Screen {
  name: string;
  path: string;
  /** A row or a card, and what scrolls. */
  thing: string;
  scroller: string;
}

/** Runs in the page. It marks the end of the first frame that has one of the things on screen. */
function markFirst(thing: string) {
  function look() {
    if (!document.querySelector(thing)?.checkVisibility()) requestAnimationFrame(look);
    else setTimeout(() => performance.mark("first thing"));
  }
  requestAnimationFrame(look);
}

/** Runs in the page. It scrolls for five seconds at 2,400 pixels a second, and gives the time of each frame. */
async function scroll(selector: string) {
  const scroller = document.querySelector(selector);
  if (!scroller) throw new Error(`The page has no ${selector}.`);
  const frames: number[] = [];
  const start = await new Promise(requestAnimationFrame);
  for (let last = start; last - start < 5000;) {
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    scroller.scrollTop += (now - last) * 2.4;
    last = now;
  }
  return { frames, scrolled: scroller.scrollTop, asked: frames.reduce((sum, one) => sum + one) * 2.4 };
}

const at = (share: number, numbers: number[]) =>
  (numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1] ?? NaN).toFixed(1);

/** Each run has a new browser profile, so nothing is cached. */
async function measure(browser: Browser, baseURL: string, owner: Client, { name, path, thing, scroller }: Screen) {
  const opens: number[] = [];
  const frames: number[] = [];
  let [scrolled, asked] = [0, 0];
  for (let run = 0; run < runs; run++) {
    await using context = await browser.newContext({ baseURL, viewport: { width: 1360, height: 860 } });
    await owner.lendTo(context);
    await context.addInitScript(markFirst, thing);
    const page = await context.newPage();
    await page.goto(path);
    const opened = await page.waitForFunction(() => performance.getEntriesByName("first thing")[0]?.startTime, undefined, { polling: 200 });
    opens.push(Number(await opened.jsonValue()));
    const result = await page.evaluate(scroll, scroller);
    frames.push(...result.frames);
    scrolled += result.scrolled;
    asked += result.asked;
  }
  const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
  console.log(`${name}
  From navigation to visible, in ms: median ${at(0.5, opens)}, best ${at(0.001, opens)}, worst ${at(1, opens)}, of ${runs} runs
  Frames while scrolling, in ms: median ${at(0.5, frames)}, 95% ${at(0.95, frames)}, 99% ${at(0.99, frames)}, worst ${at(1, frames)}
  Frames over 25 ms: ${percent(frames.filter((one) => one > 25).length, frames.length)} of ${frames.length}
  Distance covered: ${percent(scrolled, asked)}. It is less where the scrolling had to wait for a page`);
}

await using host = await startHost();
const owner = await connect(host.url, "owner");
const began = performance.now();
await fill(owner);
console.log(`Filled in ${((performance.now() - began) / 1000).toFixed(0)} s`);

await using preview = flags.sources ? await startPreview(host.url) : undefined;
await using browser = await chromium.launch(launchOptions);
const screens: Screen[] = [
  { name: `A list of ${records} records`, path: "/records/job", thing: "[data-list-scroll] tbody tr", scroller: "[data-list-scroll]" },
  { name: `A board of ${items} items`, path: "/boards/work", thing: "[data-card]", scroller: "[data-column-scroll]" },
];
for (const screen of screens.slice(0, items > 0 ? 2 : 1)) await measure(browser, preview?.url ?? host.url, owner, screen);
