import { expect, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { TARGET } from "./desktop.ts";
import { addGoal, after, fills, observes, scriptOf, setDesktop, turnOn } from "./support.ts";

test("in the window: turn it on, agree to the terms, watch, take over, hand back, and review the draft", async () => {
  const { form } = await setDesktop();
  const steps = [observes, fills("Subject", "Release 2.0")];
  const window = await openWindow({ script: scriptOf(steps) });
  const { page } = window;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const { goal, run, status } = await addGoal(window, window.workspace);

  await page.getByRole("navigation").getByRole("button", { name: "Announce the release" }).click();
  await page.keyboard.press("ControlOrMeta+,");
  await page.getByRole("tab", { name: "Extensions" }).click();
  await press("Install computer use");
  await press("Enable");
  await page.getByRole("button", { name: "Disable" }).waitFor();
  await page.keyboard.press("Escape");

  await press("Computer use");
  expect(await page.getByRole("button", { name: "Agree and allow" }).isDisabled()).toBe(true);
  await page.getByRole("combobox", { name: "Window" }).click();
  await page.getByRole("option", { name: "Notes · New post" }).click();
  await page.getByText("scripted at 127.0.0.1").waitFor();
  expect(await window.api["capability/bindings"]({ goal })).toEqual([]);
  await press("Agree and allow");
  await page.getByRole("region", { name: "Capabilities" }).getByText("Notes · New post").waitFor();

  async function takeOver() {
    await page.getByText("1 of 50 actions").waitFor();
    await press("Take over");
    await page.getByText("You took over the window.").waitFor();
  }
  steps.push(after(takeOver, fills("Body", "Too late")));
  await run();
  expect(await form.state()).toMatchObject({ subject: "Release 2.0", body: "" });

  steps.push(observes, fills("Body", "It is out."));
  await press("Let the agent go on");
  await page.getByText("no button was pressed").waitFor();
  await page.getByText("Stopped before submitting").waitFor();
  await press("Accept");
  await expect.poll(async () => (await status()).state, { timeout: 20_000 }).toBe("finished");
  expect(await form.state()).toMatchObject({ body: "It is out.", submits: 0 });
});

test("in Chinese, Stop beside an attached agent's conversation ends its draft", async () => {
  const { executors } = await setDesktop();
  const window = await openWindow({ context: { locale: "zh-CN", colorScheme: "dark" } });
  const { page, api } = window;
  await turnOn(api);
  const { goal, allow, run, status } = await addGoal(window, window.workspace);
  const caller = { goal, agent: "main", session: "s-1" };
  await api["attach/worker"]({ ...caller, surface: "editor" });
  await allow();
  await run();
  await api["work/next"](caller);
  await api["capability/host_call"]({ ...caller, computer_use: true, tool: "content-ops__observe" });

  await page.getByRole("navigation").getByRole("button", { name: "进行中 Announce the release" }).click();
  const bar = page.getByRole("region", { name: "电脑操作" });
  await bar.getByText(`正在 ${TARGET.application} 中起草`).waitFor();
  await bar.getByRole("button", { name: "停止" }).click();
  await bar.waitFor({ state: "detached" });
  await expect.poll(executors, { timeout: 20_000 }).toEqual([]);
  expect((await status()).state).toBe("stopped");
});
