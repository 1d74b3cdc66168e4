import type { Locator, Page } from "@playwright/test";
import { addWorkshop } from "./demo/work.ts";
import { password } from "./support/host.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

const uniqueKey = () => `w${crypto.randomUUID().slice(0, 6)}`;
const column = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** Carries a card over a column, and keeps the button down. */
async function carry(page: Page, card: Locator, to: Locator) {
  await card.hover();
  await page.mouse.down();
  const { x = 0, y = 0, height = 0 } = (await to.boundingBox()) ?? {};
  await page.mouse.move(x + 60, y + height / 2, { steps: 4 });
}

test("a restricted user's day: a board, a queue, a comment and an upload", async ({ page, clientOf }) => {
  const key = uniqueKey();
  const owner = await clientOf("owner");
  await addWorkshop(owner, key);
  await owner.call("items.add", { key, body: { Subject: "Mend the <b>lathe</b>" } });
  await owner.call("tasks.create", { body: { Definition: key, Queue: key, Subject: "Inspect the hoist" } });

  await page.setViewportSize({ width: 1600, height: 800 });
  await page.goto("/");
  await page.getByLabel("User name or email").fill(key);
  await page.getByLabel("Password").first().fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
  const sidebar = page.getByRole("navigation").first();
  await sidebar.getByRole("link", { name: `Workshop ${key}` }).click();
  await expect(sidebar.getByRole("link", { name: `Inspections ${key}` })).toBeVisible();
  await expect(sidebar.getByRole("link", { name: /Record types|Users|Audit/ })).toHaveCount(0);
  await expect(page.getByRole("link", { name: /Configure the board|Cycles/ })).toHaveCount(0);

  const card = page.getByRole("link", { name: "Mend the <b>lathe</b>" });
  await carry(page, card, column(page, "Doing"));
  await expect(column(page, "Review")).toContainText("No transition leads here from Backlog.");
  await expect(column(page, "Done")).toContainText("None of your roles may take the transition approve.");
  await page.mouse.up();
  await expect(column(page, "Doing")).toContainText("1 of 5");
  await expect(column(page, "Doing").getByRole("button", { name: "Move W-1 to" })).toBeEnabled();

  await card.press("Space");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("[data-announcement]")).toContainText("Review, position 1. It needs more first. Say how many hours it took.");
  await page.keyboard.press("Space");
  const move = page.getByRole("dialog", { name: "Move W-1 to Review" });
  await move.getByLabel("Hours").fill("3");
  await move.getByRole("button", { name: "Move", exact: true }).click();
  await expect(column(page, "Review")).toContainText("Hours3");

  await owner.call("items.add", { key, body: { Subject: "Added by someone else" } });
  await expect(column(page, "Backlog")).toContainText("Added by someone else");
  await expectAccessible(page);

  await sidebar.getByRole("link", { name: `Inspections ${key}` }).click();
  await expect(page.getByRole("radio", { name: "Workload" })).toHaveCount(0);
  await page.getByRole("button", { name: "Take next", exact: true }).click();
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText("Switch the machine off first.");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await page.getByLabel("Findings").fill("The chain is sound.");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("Your changes are saved.")).toBeVisible();

  await page.getByRole("textbox", { name: /comment/i }).fill("Oiled it too.");
  await page.getByRole("button", { name: "Comment", exact: true }).click();
  await expect(page.getByRole("list", { name: "Comments" })).toContainText("Oiled it too.");
  await page.getByRole("tab", { name: "Files" }).click();
  await page
    .getByLabel("Files to upload")
    .setInputFiles({ name: "checklist.txt", mimeType: "text/plain", buffer: Buffer.from("All in order.") });
  await expect(page.getByRole("button", { name: "checklist.txt", exact: true })).toBeVisible();

  await page.getByRole("button", { name: "Complete", exact: true }).click();
  await page.getByRole("radio", { name: "Passed" }).check();
  await page.getByRole("dialog").getByRole("button", { name: "Complete" }).click();
  await expect(page.getByText("Completed: Passed")).toBeVisible();
});

test("a lead plans a cycle, fills it, and rolls it over", async ({ page, signIn }) => {
  const key = uniqueKey();
  const owner = await signIn("owner");
  await addWorkshop(owner, key);
  await owner.call("cycles.create", { key, body: { Key: "later" } });
  const dialog = page.getByRole("dialog");

  await page.goto(`/boards/${key}/cycles`);
  await page.getByRole("button", { name: "Plan a cycle" }).click();
  await dialog.getByLabel("Key").fill("week-1");
  await dialog.getByLabel("Name").fill("First week");
  await dialog.getByRole("button", { name: "Plan" }).click();
  const row = page.getByRole("row", { name: "First week" });
  await row.getByRole("button", { name: "Start" }).click();
  await expect(row).toContainText("Active");

  await row.getByRole("link").click();
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await dialog.getByLabel("Subject").fill("Sharpen the saws");
  await dialog.getByRole("button", { name: "Add item" }).click();
  await expect(column(page, "Backlog")).toContainText("First week");

  await page.getByRole("link", { name: "Cycles" }).click();
  await row.getByRole("button", { name: "Close…" }).click();
  await expect(dialog).toContainText("It has 1 open item.");
  await dialog.getByRole("button", { name: "Close the cycle" }).click();
  await expect(page.getByRole("row", { name: "Later" })).toContainText("0 of 1 closed");

  const [item] = (await owner.call("items.query", { key, body: {} })).Items;
  await page.goto(`/boards/${key}/items/${item?.Id}?tab=history`);
  await expect(dialog.getByRole("list", { name: "Activity" })).toContainText("Later");
});
