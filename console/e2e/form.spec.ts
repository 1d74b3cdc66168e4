import { expect, expectAccessible, test } from "./support/test.ts";

const pixel = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64");

test("a form takes every kind of value, and shows refusals at their fields", async ({ page, signIn, refusals }) => {
  refusals.add(422);
  const agent = await signIn("agent");
  const input = (name: string) => page.getByLabel(new RegExp(`^${name}( \\*)?$`)).and(page.locator("input, textarea, [contenteditable]"));
  async function pick(name: string, option: string) {
    await input(name).click();
    await page.getByRole("option", { name: option }).click();
  }
  await page.goto("/records/contract/new");
  await input("Title").fill("<b>Roof</b> repairs");
  await expect(input("Margin")).toHaveCount(0);
  await input("Customer").fill("summ");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.getByRole("option", { name: "Summit Dental" }).click();
  await pick("Stage", "Signed");
  await page.getByRole("button", { name: "Add a row" }).click();
  await input("Quantity, row 1").fill("3");
  await input("Price, row 1").fill("9,007,199,254,740,993.10");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(input("Starts")).toHaveAccessibleDescription(/required/);
  await expect(input("Item, row 1")).toHaveAccessibleDescription(/required/);
  await expectAccessible(page);

  await input("Starts").fill("2027-7-1");
  await input("Item, row 1").fill("Slates");
  await expect(page.getByRole("group", { name: "Total" })).toContainText("€27,021,597,764,222,979.30");
  await input("Signed at, date").fill("2027-06-30");
  await input("Signed at, time").fill("2:30 pm");
  await input("Billing address, latitude").fill("53.8");
  await input("Billing address, longitude").fill("-1.5");
  await pick("Manager", "Night Agent");
  await pick("On call, groups", "Field team");
  await page.getByRole("button", { name: "Browse for Site" }).click();
  await page.getByRole("button", { name: "Open South" }).click();
  await page.getByRole("button", { name: "River office", exact: true }).click();
  await input("Terms").fill("<script>alert(1)</script>\n\n");
  await page.locator("input[accept]").setInputFiles({ name: "plan.png", mimeType: "image/png", buffer: pixel });
  await expect(input("Terms")).toHaveValue(/purlin-attachment/);
  await page
    .getByRole("group", { name: "Scan" })
    .locator("input")
    .setInputFiles({ name: "Übersicht.txt", mimeType: "text/plain", buffer: Buffer.from("Signed") });
  await expect(page.getByRole("button", { name: "Übersicht.txt" })).toBeVisible();
  await input("Integration").fill('"typed over"');
  await page.keyboard.press("Control+a");
  await page.keyboard.type("12");
  await expect(input("Integration")).toHaveText("12");
  await input("Integration").fill('{"id": 12345678901234567890123}');

  await input("Seats").fill("1,5");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("alert")).toContainText("Seats: Enter a whole number.");
  await input("Seats").fill("15");
  await page.getByRole("button", { name: "Create" }).click();

  await expect(page.getByRole("heading", { name: "<b>Roof</b> repairs" })).toBeVisible();
  await expect(page.getByText("12345678901234567890123")).toBeVisible();
  await expect(page.getByText("<script>alert(1)</script>")).toBeVisible();
  await expect(page.getByRole("img", { name: "plan.png" })).toHaveJSProperty("naturalWidth", 1);
  await expect(page.getByRole("link", { name: "River office" })).toBeVisible();
  const id = page.url().split("/").at(-1) ?? "";
  const { Values, RowVersion } = await agent.call("records.get", { key: "contract", id });
  expect(Values).toMatchObject({
    starts: "2027-07-01",
    signed_at: "2027-06-30T14:30:00Z",
    seats: 15,
    renews: true,
    manager: "night",
    on_call: [{ GroupId: "field" }],
    lines: [{ Values: { price: "9007199254740993.10" } }],
  });

  await agent.call("records.update", { key: "contract", id, body: { RowVersion, Values: { title: "Changed elsewhere" } } });
  await expect(page.getByRole("heading", { name: "Changed elsewhere" })).toBeVisible();
});

test("a save whose answer is lost is sent again, and writes once", async ({ page, signIn, refusals }) => {
  refusals.add(503);
  const agent = await signIn("agent");
  const name = `Depot ${Date.now()}`;
  await page.route(
    "**/entity/site/instances",
    async (route) => {
      await route.fetch();
      await route.fulfill({ status: 503, body: "" });
    },
    { times: 1 },
  );
  await page.goto(`/records/site/new?values=${JSON.stringify({ name })}`);
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("heading", { name })).toBeVisible();
  expect((await agent.call("records.query", { key: "site", body: { Search: name } })).Items).toHaveLength(1);
});
