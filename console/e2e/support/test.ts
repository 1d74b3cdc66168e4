import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { type Client, connect } from "./client.ts";

export { expect };

/** Fails on serious findings of axe in the page as it is now. Every test ends with this. */
export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"], preload: false })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`))).toEqual([]);
}

interface Fixtures {
  /** Signs the page in as a user of the demo, and gives a client that calls as them. */
  signIn: (user: string) => Promise<Client>;
  /** Gives a client for someone else, and leaves the page alone. */
  clientOf: (user: string) => Promise<Client>;
  /** Chromium logs every refused request as an error. A test adds the statuses that it provokes. */
  refusals: Set<number>;
}

export const test = base.extend<Fixtures>({
  baseURL: ({}, provide) => provide(process.env.CONSOLE_URL),
  refusals: ({}, provide) => provide(new Set()),
  clientOf: ({ baseURL }, provide) => provide((user) => connect(baseURL ?? "", user)),
  signIn: ({ context, clientOf }, provide) =>
    provide(async (user) => {
      const client = await clientOf(user);
      await client.lendTo(context);
      return client;
    }),
  page: async ({ page, refusals }, provide) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    page.on("console", (message) => {
      const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1];
      if (message.type() === "error" && !refusals.has(Number(status))) errors.push(`${message.text()} (${message.location().url})`);
    });
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        console.error(`The policy's ${event.violatedDirective} blocked ${event.blockedURI}`),
      ),
    );
    await provide(page);
    expect(errors).toEqual([]);
    await expectAccessible(page);
  },
});
