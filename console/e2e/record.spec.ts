import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/test.ts";

const unique = (name: string) => `${name} ${Date.now()}`;
const textbox = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function giveReason(page: Page, action: string) {
  await textbox(page, "Reason").fill("Agreed by phone");
  await page.getByRole("dialog").getByRole("button", { name: action, exact: true }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("two people edit one record, and neither loses anything", async ({ page, signIn, clientOf, refusals }) => {
  refusals.add(409);
  const [agent, night] = [await signIn("agent"), await clientOf("night")];
  const key = "ticket";
  const door = unique("Door");
  const { Id: id } = await agent.call("records.create", { key, body: { Values: { title: door } } });
  async function changeElsewhere(Values: Record<string, unknown>) {
    const { RowVersion } = await night.call("records.get", { key, id });
    await night.call("records.update", { key, id, body: { RowVersion, Values } });
  }

  await page.goto(`/records/ticket/${id}`);
  await button(page, "Edit").click();
  await textbox(page, "Priority").fill("9");
  await expect(textbox(page, "Priority")).toHaveAccessibleDescription("The priority runs from 1 to 5.");
  await textbox(page, "Priority").fill("2");
  await textbox(page, "Title").fill(`${door} sticks`);
  await textbox(page, "Description").fill("Half a sen");

  await changeElsewhere({ title: `${door} jams`, priority: 4, due: "2031-05-06" });
  await expect(textbox(page, "Due")).toHaveValue("2031-05-06");
  await page.keyboard.type("tence");
  const conflict = (name: string) => page.getByRole("alert", { name: `Conflict in ${name}` });
  await expect(conflict("Title")).toContainText(/jams.*sticks/);
  await page.keyboard.press("Control+s");
  await expect(conflict("Title")).toBeFocused();
  await expectAccessible(page);
  await conflict("Title").getByRole("button", { name: "Keep mine" }).click();
  await conflict("Priority").getByRole("button", { name: "Use theirs" }).click();

  // One more save lands just before ours.
  await page.route(
    ({ pathname }) => pathname.endsWith(`/instances/${id}`),
    async (route) => {
      if (route.request().method() === "PATCH" && route.request().postDataJSON().RowVersion === "2")
        await changeElsewhere({ amount: "5.00" });
      await route.continue();
    },
  );
  await button(page, "Save").click();
  await expect(button(page, "Edit")).toBeVisible();
  expect((await agent.call("records.get", { key, id })).Values).toMatchObject({
    title: `${door} sticks`,
    description: "Half a sentence",
    priority: 4,
    due: "2031-05-06",
    amount: "5.00",
  });

  // Typing goes on while a save is under way.
  await button(page, "Edit").click();
  await textbox(page, "Description").fill("Sent");
  const typed = Promise.withResolvers<void>();
  await page.route(`**/instances/${id}`, (route) => typed.promise.then(() => route.continue()), { times: 1 });
  await page.keyboard.press("Control+s");
  await page.keyboard.type(" and more");
  typed.resolve();
  const description = async () => (await agent.call("records.get", { key, id })).Values?.description;
  await expect.poll(description).toBe("Sent");
  await button(page, "Save").click();
  await expect.poll(description).toBe("Sent and more");

  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("list", { name: "Activity" })).toContainText(`Before: ${door} jamsAfter: ${door} sticks`);
});

test("a record is discussed, assigned, acted on, copied and retired", async ({ page, signIn }) => {
  const owner = await signIn("owner");
  const { Id: id } = await owner.call("records.create", { key: "ticket", body: { Values: { title: unique("Lamp"), priority: 2 } } });
  await page.goto(`/records/ticket/${id}?tab=comments`);

  await textbox(page, "New comment").fill("<i>Over</i> to @nig");
  await page.getByRole("button", { name: "Night Agent" }).click();
  await page.getByRole("switch", { name: "Internal note" }).press("Space");
  const note = { name: "meter.txt", mimeType: "text/plain", buffer: Buffer.from("230 V") };
  await page.getByLabel("Files of the comment").setInputFiles(note);
  await expect(button(page, "Remove meter.txt")).toBeVisible();
  await page.reload();
  await button(page, "Comment").click();
  await expect(page.getByRole("list", { name: "Comments" })).toContainText("<i>Over</i> to @Night Agent");
  const comments = await owner.call("comments.list", { OwnerContext: "ticket", OwnerId: id });
  expect(comments.Items).toMatchObject([
    { Roles: ["owner"], Relations: [{ UserId: "night" }], Files: [{ Name: "meter.txt", Roles: ["owner"] }] },
  ]);

  await page.getByRole("combobox", { name: "Tags" }).fill("lighting");
  await page.keyboard.press("Enter");
  await button(page, "Change Assignee").click();
  await page.getByLabel("Assigned, users").fill("night");
  await page.getByRole("option", { name: "Night Agent" }).click();
  await giveReason(page, "Assign");
  await expect(page.getByRole("region", { name: "Assignee" })).toContainText("Night Agent");
  expect((await owner.call("tags.list", { OwnerContext: "ticket", OwnerId: id })).Items).toContainEqual(
    expect.objectContaining({ Name: "lighting" }),
  );
  await expectAccessible(page);

  await choose(page, "Actions", "Follow up");
  await textbox(page, "What is left to do").fill("Order a ballast");
  await button(page, "Follow up").click();
  await expect(page.getByRole("heading", { name: /^Follow-up of/ })).toBeVisible();

  await choose(page, "More", "Duplicate");
  await expect(textbox(page, "Description")).toHaveValue("Order a ballast");
  await textbox(page, "Title").fill(unique("Second lamp"));
  await page.getByRole("combobox", { name: "Status" }).click();
  await page.getByRole("option", { name: "Closed" }).click();
  await button(page, "Create").click();
  await expect(page.getByRole("heading", { name: "Second lamp" })).toBeVisible();
  await choose(page, "More", "Archive");
  await giveReason(page, "Archive");
  await expect(button(page, "Edit")).toHaveCount(0);
  await button(page, "Restore").click();
  await giveReason(page, "Restore");
  await expect(button(page, "Edit")).toBeVisible();
});

test("an upload in parts goes on where it was interrupted", async ({ page, signIn, refusals }) => {
  refusals.add(504);
  const owner = await signIn("owner");
  const { Id: id } = await owner.call("records.create", { key: "site", body: { Values: { name: unique("Store room") } } });
  const parts: string[] = [];
  page.on("request", (request) => request.url().includes("/parts/") && parts.push(request.url().slice(-1)));
  await page.route("**/uploads/*/complete", (route) => route.fulfill({ status: 504 }), { times: 1 });
  await page.goto(`/records/site/${id}?tab=files`);
  const size = 2 ** 20;
  const chooseFile = () =>
    page.getByLabel("Files to upload").evaluate((input: HTMLInputElement, bytes) => {
      const chosen = new DataTransfer();
      chosen.items.add(new File([new Uint8Array(bytes)], "survey.zip", { lastModified: 1 }));
      input.files = chosen.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    }, size);
  await chooseFile();
  await expect(page.getByRole("alert")).toContainText("Choose the file again");
  await chooseFile();
  await expect(page.getByRole("list", { name: "Files" })).toContainText("survey.zip");
  expect(parts).toEqual(["0"]);
  expect((await owner.call("attachments.list", { OwnerContext: "site", OwnerId: id })).Items).toMatchObject([{ Size: size }]);
});
