import { gzipSync } from "node:zlib";
import { password } from "./support/host.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

test("a sign-in keeps the address, and an ended session keeps the typing", async ({ page, clientOf, refusals }) => {
  refusals.add(401);
  async function signIn(typed: string) {
    await page.getByLabel("User name or email").fill("night");
    await page.getByRole("textbox", { name: "Password" }).fill(typed);
    await page.getByRole("button", { name: "Sign in" }).click();
  }
  await page.goto("/records/customer/new");
  await signIn("not the password");
  await expect(page.getByRole("alert")).toContainText("wrong");
  await expectAccessible(page);
  await signIn(password);
  const name = page.getByRole("textbox", { name: /^Name/ });
  await name.fill("Half typed");

  await (await clientOf("owner")).call("sessions.endAll", { id: "night" });
  await expect(page.getByText("Your session has ended.")).toBeVisible();
  await signIn(password);
  await expect(name).toHaveValue("Half typed");

  await page.getByRole("link", { name: "Purlin" }).click();
  await page.getByRole("button", { name: "Discard changes" }).click();
  await expect(page.getByText("Welcome, Night Agent")).toBeVisible();
  await page.getByRole("button", { name: "Night Agent" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in to Purlin" })).toBeVisible();
});

test("the first screen is small, and offers only what the user may use", async ({ page, signIn }) => {
  await signIn("requester");
  const scripts: Promise<number>[] = [];
  page.on("response", (answer) => answer.url().endsWith(".js") && scripts.push(answer.body().then((body) => gzipSync(body).length)));
  await page.goto("/");
  await expect(page.getByRole("main").getByRole("link", { name: "Ticket", exact: true })).toBeVisible();
  const size = (await Promise.all(scripts)).reduce((sum, bytes) => sum + bytes);
  expect(size).toBeLessThan(300_000);
  await expect(page.getByRole("button", { name: "Build" })).toHaveCount(0);

  await page.keyboard.press("Control+k");
  await page.getByLabel("Search or run a command").fill("new");
  await expect(page.getByRole("option", { name: "New Ticket" })).toBeVisible();
  await expect(page.getByRole("option", { name: "New Customer" })).toHaveCount(0);
  await page.getByLabel("Search or run a command").fill("my acc");
  await expect(page.getByRole("option", { name: "My account" })).toHaveAttribute("data-combobox-selected");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByText("This one")).toBeVisible();
});
