import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { setTracker } from "../capabilities/support.ts";
import { openWindow } from "../support/browser.ts";
import { calls } from "../support/model.ts";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("an extension is installed, enabled, examined, rolled back and removed in the settings", async () => {
  const tracker = setTracker();
  const { page, api } = await openWindow();
  const row = region(page, "tracker");
  async function install(source: string) {
    await page.getByLabel("Folder or manifest").fill(source);
    await page.getByRole("button", { name: "Install", exact: true }).click();
  }
  async function fromMenu(name: string) {
    await row.getByRole("button", { name: "Actions for tracker" }).click();
    await page.getByRole("menuitem", { name }).click();
  }
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Extensions" }).click();

  await install(tracker.pack({ id: "Bad id" }));
  await page.getByRole("alert").getByText("small letters").waitFor();
  await install(tracker.pack());
  await row.getByRole("button", { name: "Enable" }).click();
  await row.getByText("Ready").waitFor();
  await install(tracker.pack({ version: "2.0.0" }));
  await row.getByText("2.0.0").waitFor();
  await fromMenu("Roll back to 1.0.0");
  await row.getByText("1.0.0").waitFor();

  tracker.becomes("reworded");
  await fromMenu("Run the doctor");
  await row.getByText("no longer those of revision").waitFor();
  await fromMenu("Uninstall");
  await page.getByRole("button", { name: "Uninstall" }).click();
  await row.waitFor({ state: "detached" });
  await expect.poll(() => api["extension/list"]({})).toEqual([]);
});

test("a goal is given chosen operations, and an unknown outcome is settled beside its receipt", async () => {
  const tracker = setTracker();
  const { page, api, workspace } = await openWindow({ script: [calls("tickets__create", { title: "Leak" })] });
  const todos = [{ text: "File the ticket", check: "true" }];
  const { id: goal } = await api["goal/create"]({ objective: "Report the leak", workspace, todos });
  await page.getByRole("navigation").getByRole("button", { name: "Report the leak" }).click();
  await tracker.enable(api);

  await region(page, "Capabilities").getByRole("button", { name: "Add" }).click();
  await page.getByRole("checkbox", { name: "create changes things" }).check();
  await page.getByRole("button", { name: "Allow these" }).click();
  await region(page, "Capabilities").getByText("Ready").waitFor();
  expect(await api["capability/bindings"]({ goal })).toMatchObject([{ operations: ["create"] }]);

  tracker.becomes("forgetful");
  await api["goal/grant"]({ goal });
  await api["goal/start"]({ goal });
  await region(page, "Receipts").getByRole("button", { name: "Outcome unknown" }).click();
  await region(page, "Receipts").getByText('"title": "Leak"').waitFor();
  await page.getByRole("button", { name: "It did", exact: true }).click();
  await region(page, "Receipts").getByText("by your word").waitFor();

  await page.getByRole("button", { name: "Take back tickets" }).click();
  await page.getByText("can do nothing through an extension").waitFor();
});
