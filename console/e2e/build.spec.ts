import { connect } from "./support/client.ts";
import { startHost } from "./support/host.ts";
import { startPreview } from "./support/preview.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

test("the tutorial needs no terminal", async ({ page, context, refusals }) => {
  test.slow(); // A new host compiles Go.
  refusals.add(422);
  await using servers = new AsyncDisposableStack();
  const host = servers.use(await startHost());
  const { url } = process.env.PURLIN_URL ? servers.use(await startPreview(host.url)) : host;
  await (await connect(host.url, "owner")).lendTo(context);
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const name = page.getByRole("textbox", { name: "Name", exact: true });

  await page.goto(`${url}/build/new/definition`);
  await name.fill("Order");
  for (const [type, label] of [
    ["Short text", "Item"],
    ["Whole number", "Quantity"],
  ] as const) {
    await button("Add field").click();
    await page.getByRole("menuitem", { name: type }).click();
    await expect(name.nth(1)).toHaveAttribute("placeholder", "Field");
    await name.nth(1).fill(label);
    await page.getByRole("switch", { name: "Required" }).check();
  }
  await button("Create").click();
  await expect(page.getByRole("heading", { name: "Order", level: 1 })).toBeVisible();

  await page.getByRole("link", { name: "Go code" }).click();
  await button("New function").click();
  await page.getByRole("textbox", { name: "Key" }).fill("order.limit");
  await button("Add").click();
  const source = page.getByRole("textbox", { name: "Source of order_limit_hook.go" });
  async function writeCheck(replaced: string, field: string) {
    await source.getByText(replaced).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Shift+Home");
    await page.keyboard.insertText(`if save.New.${field} > 100 { return sdk.Reject("quantity", "order.tooMany", "Order 100 at most.") }`);
    await button("Deploy").click();
  }
  const diagnostics = page.getByRole("region", { name: "Diagnostics" });
  await writeCheck("// Look at save.New", "Amount");
  await expect(diagnostics).toContainText(/order_limit_hook.go:12.*Amount undefined/, { timeout: 120_000 });
  await expectAccessible(page);
  await writeCheck("Order 100 at most.", "Quantity");
  await expect(diagnostics).toContainText("Revision 2 is deployed.", { timeout: 120_000 });

  await page.goto(`${url}/records/order/new`);
  const quantity = page.getByRole("textbox", { name: /^Quantity/ });
  await page.getByRole("textbox", { name: /^Item/ }).fill("Anvil");
  await quantity.fill("500");
  await button("Create").click();
  await expect(quantity).toHaveAccessibleDescription("Order 100 at most.");
  await quantity.fill("5");
  await button("Create").click();
  await expect(page).toHaveURL(/\/records\/order\/[\da-f-]{36}/);

  // The last screen is checked once the host has gone, so it must be one that asks nothing more of it.
  await page.goto(`${url}/build/definitions/order`);
  await expect(name).toHaveValue("Order");
  await expectAccessible(page);
  await context.route("**/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: '<html lang="en"><title>Done</title><link rel="icon" href="data:,"></html>' }),
  );
  await page.goto(`${url}/blank`);
});

test("a change of a record type is reviewed, keeps the rest, and can be undone", async ({ page, signIn, clientOf }) => {
  const builder = await signIn("builder");
  const key = `crate_${Date.now()}`;
  const before = await builder.call("definitions.create", {
    body: {
      Key: key,
      Fields: [
        { Key: "label", Type: "String", MaxLength: 50 },
        { Key: "weight", Type: "Integer" },
      ],
      Layout: [
        { Title: "Outside", Columns: 1, Fields: ["label"] },
        { Title: "Inside", Fields: ["weight"] },
      ],
      Rules: [{ Code: "crate.blank", Check: "record.label != 'none'", Field: "label", Message: "Give it a label." }],
      Indexes: [{ Fields: ["-label", "Number"] }],
    },
  });
  const owner = await clientOf("owner");
  const crate = await owner.call("records.create", { key, body: { Values: { label: "Nails", weight: 7 } } });
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await page.goto(`/build/definitions/${key}?open=Fields[0]`);
  await page.getByRole("textbox", { name: "Key", exact: true }).nth(1).fill("title");
  await button("Remove Weight").click();
  await button("Remove").click();
  await button("Review").click();
  await expect(button("Apply")).toBeDisabled();
  await page.getByLabel("Remove these, with their values").check();
  await button("Apply").click();
  await expect(page.getByText(/ is saved\./)).toBeVisible();
  const after = await builder.call("definitions.get", { key });
  expect(after.Fields).toEqual([{ ...before.Fields?.[0], Key: "title" }]);
  expect(after.Layout).toEqual([{ Title: "Outside", Columns: 1, Fields: ["title"] }]);
  expect(after.Indexes).toEqual([{ Fields: ["-title", "Number"] }]);
  expect(after.Rules).toMatchObject([{ Check: "record.title != 'none'", Field: "title" }]);

  await page.goto("/build/definitions?tab=removed");
  await button(`Restore ${key}.weight`).click();
  await button("Restore").click();
  await expect(page.getByText(/ is restored\./)).toBeVisible();
  expect((await owner.call("records.get", { key, id: crate.Id })).Values).toEqual({ title: "Nails", weight: 7 });
});
