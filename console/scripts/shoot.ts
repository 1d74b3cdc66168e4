// Takes screenshots of today's sources, wide and narrow, in front of the demo host at PURLIN_URL.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium.ts";
import { connect } from "../e2e/support/client.ts";
import { startPreview } from "../e2e/support/preview.ts";

const viewports = { wide: { width: 1360, height: 860 }, narrow: { width: 390, height: 844 } };

const { values: flags, positionals: addresses } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: join(tmpdir(), "purlin-screenshots") },
    user: { type: "string", default: "owner" },
    dark: { type: "boolean" },
    only: { type: "string" },
    click: { type: "string", multiple: true, default: [] },
  },
});
const host = process.env.PURLIN_URL;
if (!host || addresses.length === 0) {
  throw new Error(
    "Usage: PURLIN_URL=… npm run shoot -- [--out DIR] [--user NAME|nobody] [--dark] [--only wide|narrow] [--click SELECTOR]… PATH…",
  );
}

await using preview = await startPreview(host);
await using browser = await chromium.launch(launchOptions);
const colorScheme = flags.dark ? "dark" : "light";
const context = await browser.newContext({ baseURL: preview.url, colorScheme, reducedMotion: "reduce" });
if (flags.user !== "nobody") await (await connect(host, flags.user)).lendTo(context);
const page = await context.newPage();
page.on("pageerror", (error) => console.error(error));
page.on("console", (message) => message.type() === "error" && console.error(message.text(), message.location().url));

// The event stream never ends, so Playwright's own wait for an idle network would not either.
let lastTraffic = 0;
page.on("request", () => (lastTraffic = Date.now())).on("requestfinished", () => (lastTraffic = Date.now()));
async function settle() {
  lastTraffic = Date.now();
  while (Date.now() - lastTraffic < 600) await page.waitForTimeout(100);
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"));
}

for (const address of addresses) {
  await page.setViewportSize(flags.only === "narrow" ? viewports.narrow : viewports.wide);
  await page.goto(address);
  for (const selector of flags.click) await page.locator(selector).first().click();
  for (const [width, viewport] of Object.entries(viewports).filter(([name]) => name === (flags.only ?? name))) {
    await page.setViewportSize(viewport);
    await settle();
    const path = join(
      flags.out,
      `${address.slice(1).replaceAll(/\W+/g, "-").slice(0, 100) || "home"}.${flags.user}.${width}.${colorScheme}.png`,
    );
    await page.screenshot({ path, fullPage: true });
    console.log(path);
  }
}
