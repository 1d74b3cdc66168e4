import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium.ts";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/setup.ts",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  retries: 1, // The report names a test that needed it as flaky.
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    launchOptions,
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    actionTimeout: 10_000,
  },
});
