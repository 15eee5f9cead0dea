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

test("a limit on money holds the goal, and deleting its agent's session warns first", async () => {
  const { page, api, workspace } = await openWindow();
  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace, check: "false" });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await press(page, "Actions for this goal");
  await page.getByRole("menuitem", { name: "Change the budget" }).click();
  await page.getByLabel("Cost limit").fill("0.001");
  await press(page, "Save");
  await press(page, "Start");
  await press(page, "Grant and start");
  await page.getByText(/^Cost: \$[\d.]+ used of \$0\.001\./).waitFor();
  expect((await api["goal/status"]({ goal })).attempts).toBe(1);

  const sidebar = page.getByRole("navigation");
  await sidebar.getByText("Ship it").last().hover();
  await sidebar.getByRole("button", { name: /^Actions for .*Ship it/ }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByText("An agent of the goal “Ship it” works in it.").waitFor();
});
