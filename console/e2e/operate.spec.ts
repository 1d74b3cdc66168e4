import { randomUUID } from "node:crypto";
import { password } from "./support/host.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

test("a service user gets a key that is shown once and can be revoked", async ({ page, signIn, baseURL }) => {
  await signIn("owner");
  const name = `robot-${randomUUID().slice(0, 8)}`;
  const dialog = page.getByRole("dialog");
  await page.goto("/operate/users?new=Service");
  await dialog.getByRole("textbox", { name: /^User name/ }).fill(name);
  await dialog.getByRole("button", { name: "Create user" }).click();
  await expect(page.getByRole("heading", { name })).toBeVisible();
  await page.getByLabel("Display name").fill(`The ${name}`);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading", { name: `The ${name}` })).toBeVisible();

  await page.getByRole("button", { name: "New API key" }).click();
  await dialog.getByRole("textbox", { name: /^Name/ }).fill("Ledger");
  await dialog.getByRole("button", { name: "Issue key" }).click();
  const headers = { Authorization: `Bearer ${await dialog.locator("pre").innerText()}` };
  const status = async () => (await fetch(`${baseURL}/api/workspace/auth/me`, { headers })).status;
  expect(await status()).toBe(200);
  await dialog.getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: "Revoke" }).click();
  await dialog.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("It has no key yet")).toBeVisible();
  expect(await status()).toBe(401);

  await page.getByRole("link", { name: "Audit trail" }).click();
  await page.getByRole("link", { name: "API key: revoke" }).first().click();
  await expect(dialog).toContainText(name);
});

test("the overview leads to a job, which is cancelled and run again", async ({ page, signIn }) => {
  const owner = await signIn("owner");
  const { JobId } = await owner.call("jobs.enqueue", { key: "ticket.raiseOverdue", DelaySeconds: 3600, body: {} });
  await page.goto("/operate");
  await expect(page.getByRole("heading", { name: "Backlog" })).toBeVisible();
  await expectAccessible(page);
  await page.goto(`/operate/jobs/${JobId}`);
  await page.getByRole("button", { name: "Cancel job" }).click();
  await page.getByRole("button", { name: "Stop the job" }).click();
  await expect(page.getByText("Cancelled", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Run again" }).click();
  await page.getByRole("table", { name: "Attempts" }).getByRole("link").click();
  await expect(page.getByRole("heading", { name: "From the same cause" })).toBeVisible();
});

test("a user changes their password", async ({ page, signIn, clientOf }) => {
  const UserName = `user-${randomUUID().slice(0, 8)}`;
  await (await clientOf("owner")).call("users.create", { body: { UserName, Password: password } });
  const user = await signIn(UserName);
  await page.goto("/account");
  await page.getByLabel("Current password").fill(password);
  await page.getByLabel("New password").fill("another password");
  await page.getByLabel("Repeat it").fill("another password");
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await user.call("auth.login", { body: { UserNameOrEmail: UserName, Password: "another password" } });
});
