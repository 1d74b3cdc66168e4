import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import type { Client } from "./support/client.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

/** Makes a record type of the test's own, which no other user sees. */
async function defineParts(owner: Client, more: object = {}) {
  const key = `part_${Date.now().toString(36)}`;
  await owner.call("definitions.create", {
    body: {
      Key: key,
      DisplayField: "name",
      Search: ["name"],
      Fields: [
        { Key: "name", Type: "String", Required: true },
        { Key: "stock", Type: "Integer", Minimum: 0 },
        { Key: "due", Type: "Date" },
      ],
      ...more,
    },
  });
  return key;
}

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const names = (page: Page) => page.getByRole("grid").getByRole("link");

test("a list is filtered, saved as a view, edited in bulk, and follows other people", async ({ page, signIn }) => {
  const owner = await signIn("owner");
  const key = await defineParts(owner);
  const Items = Array.from({ length: 150 }, (_, stock) => ({ Values: { name: `Bolt ${stock}`, stock } }));
  await owner.call("records.bulkCreate", { key, body: { Items } });
  await page.goto(`/records/${key}`);
  await expect(page.getByText("150 records")).toBeVisible();

  await button(page, "Filter").click();
  await page.getByRole("combobox", { name: "Field" }).click();
  await page.getByRole("option", { name: "Stock" }).click();
  await page.getByLabel("Operator").selectOption("is less than");
  await page.getByLabel("Value").fill("3");
  await expect(names(page)).toHaveText(["Bolt 2", "Bolt 1", "Bolt 0"]);
  await button(page, "Done").click();
  await button(page, "Unsaved view").click();
  await page.getByRole("menuitem", { name: "Save as a new view" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("Running low");
  await button(page, "Save").click();
  await expect(button(page, "Running low")).toBeVisible();
  await expect(button(page, "Stock is less than 3")).toBeVisible();

  await owner.call("records.create", { key, body: { Values: { name: "Washer", stock: 1 } } });
  await expect(names(page)).toHaveText(["Washer", "Bolt 2", "Bolt 1", "Bolt 0"]);
  await page.getByRole("grid").press("ArrowDown");
  await page.keyboard.press("Shift+ArrowDown");
  await expectAccessible(page);
  await button(page, "Edit").click();
  await page.getByRole("combobox", { name: "Fields to change" }).click();
  await page.getByRole("option", { name: "Stock" }).click();
  await page.getByRole("textbox", { name: "Stock" }).fill("-1");
  await button(page, "Save").click();
  await expect(page.getByText("2 records refused")).toBeVisible();
  await page.getByRole("textbox", { name: "Stock" }).fill("50");
  await button(page, "Save").click();
  await expect(names(page)).toHaveText(["Bolt 1", "Bolt 0"]);
});

test("a file is imported after its questions, and its records are ordered, merged and exported", async ({ page, signIn, refusals }) => {
  refusals.add(422);
  const key = await defineParts(await signIn("owner"), { ManualOrder: true });
  await page.goto(`/records/${key}/import`);
  const buffer = Buffer.from("Artikel;Stock;Due\nDübel;4;04/05/2027\nNut;;\nNut M4;7;\nRivet;many;\n", "latin1");
  await page.getByLabel("File to import").setInputFiles({ name: "parts.csv", mimeType: "text/csv", buffer });
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await page.getByLabel("Order of dates").selectOption("DMY");
  await page.getByRole("combobox", { name: "Field for Artikel" }).click();
  await page.getByRole("option", { name: "Name" }).click();
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("Dübel");
  await expect(page.getByRole("table", { name: "Refused rows" })).toContainText("many");
  await button(page, "Import 3 rows").click();
  await expect(page.getByText("3 created")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Open the list" }).click();
  await page.getByRole("grid").press("ArrowDown");
  await page.keyboard.press("Alt+ArrowDown");
  await expect(names(page)).toHaveText(["Nut", "Dübel", "Nut M4"]);
  await page.getByLabel("Select Nut", { exact: true }).check();
  await page.getByLabel("Select Nut M4").check();
  await button(page, "Merge").click();
  await expect(page.getByRole("radio", { name: /^Stock of .*7$/ })).toBeChecked();
  await button(page, /^Merge into/).click();
  await expect(names(page)).toHaveText(["Nut", "Dübel"]);

  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Export" }).click();
  await page.getByRole("radio", { name: "CSV" }).check();
  const download = page.waitForEvent("download");
  await button(page, "Download").click();
  expect(await readFile(await (await download).path(), "utf8")).toMatch(/Nut,7,.*\n.*Dübel,4,2027-05-04/s);
});
