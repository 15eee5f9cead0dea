import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { calls, says } from "../support/model.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

test("New goal proposes the project's check, and its plan is edited and started in Needs you", async () => {
  const steps = [{ text: "Draft the notes", check: "test -f notes.txt" }, { text: "Polish them" }];
  const script = [calls("report", { status: "plan", text: "Two steps.", steps }), says("Planned.")];
  const { page, api, model } = await openWindow({
    script,
    files: { "package.json": '{"scripts": {"test": "false"}}' },
  });
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+G");
  await page.getByRole("main").getByRole("button", { name: "New goal" }).click();
  await page.getByLabel("Objective").fill("Write the notes");
  await page.getByText("Proposed from the project's files").waitFor();
  expect(await page.getByLabel("Check", { exact: true }).inputValue()).toBe("npm test");
  await press(page, "Create");
  await press(page, "Grant and start");

  const plan = page.getByRole("group", { name: "Start on this plan?" });
  await plan.waitFor();
  const [{ id: goal }] = await api["goal/list"]({});
  await page.keyboard.press("ControlOrMeta+I");
  await page.locator(".needs").getByRole("button", { name: "Edit “Polish them”" }).click();
  await page.getByLabel("What to do").fill("Shorten them");
  await page.keyboard.press("ControlOrMeta+Enter");
  await plan.getByText("Shorten them").waitFor();
  expect((await api["goal/status"]({ goal })).gates).toMatchObject([{ kind: "plan" }]);
  expect(model.requests).toHaveLength(2);

  await press(page, "Start the work");
  await model.received(3);
  expect((await api["goal/status"]({ goal })).todos.slice(0, 2)).toMatchObject([
    { check: "test -f notes.txt" },
    { text: "Shorten them" },
  ]);
});
