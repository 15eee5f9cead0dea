import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { pair, TEAM } from "../lark/support.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";
import { startLark } from "../support/lark.ts";
import { type Script, says } from "../support/model.ts";
import { ASKS_FIRST, escalates, hangs, startCodexHome } from "./codex-support.ts";

const hello = says("Hello.");
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** The window on a goal, beside a Codex home. */
async function openGoal(script: Script = [], scene: BrowserScene = {}) {
  const codex = await startCodexHome(script);
  const window = await openWindow(scene);
  const { page, api, workspace } = window;
  const { id: goal } = await api["goal/create"]({ objective: "Ship it", workspace, todos: [{ text: "Build" }] });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  const pane = page.getByRole("complementary");

  async function attachThread(options = {}) {
    const owner = await codex.shared();
    const thread = await owner.thread(workspace, options);
    const [{ ref }] = await api["attach/discover"]({ goal });
    await api["attach/codex"]({ goal, ref });
    await pane.getByText("Hello.", { exact: true }).waitFor();
    return { owner, thread };
  }

  async function type(words: string, key = "Enter") {
    await pane.getByRole("textbox").last().fill(words);
    await page.keyboard.press(key);
  }
  return { ...window, codex, goal, pane, attachThread, type };
}

test("the person finds a thread, picks it, copies the prompt and detaches", async () => {
  const { page, pane, codex, workspace } = await openGoal([], {
    context: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  await press(page, "Attach a running session");
  await page.getByText("No running Codex answers").waitFor();
  const owner = await codex.shared();
  await owner.thread(codex.home, {}, "Plan the holiday");
  const thread = await owner.thread(workspace, {}, "Fix the parser");

  await press(page, "Look again");
  expect(await page.getByRole("radio", { name: /holiday.*another folder/ }).isDisabled()).toBe(true);
  await page.getByRole("radio", { name: /Fix the parser/ }).check();
  await press(page, "Attach");
  await pane.getByText("Attached · Codex · Live").waitFor();
  await pane.getByText("Typed in the host").waitFor();

  await press(page, "Automation prompt");
  await page.getByRole("dialog").getByRole("button", { name: "Copy" }).last().click();
  const prompt = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, "Send the prompt");
  await pane.getByText("Done.").nth(1).waitFor();
  expect(prompt).toContain("next_todo");
  expect((await owner.turns(thread)).at(-1)).toEqual([prompt]);

  await press(page, "Detach");
  await page.getByRole("dialog").getByRole("button", { name: "Detach" }).click();
  await pane.getByText("nothing runs in its place").waitFor();
  expect(await owner.loaded()).toContain(thread);
});

test("the attached conversation streams, steers, answers an approval and stops", async () => {
  const script = [
    hello,
    hangs("Looking at the parser"),
    escalates("echo made > made.txt"),
    hangs("Nearly there"),
    says("Last."),
  ];
  const { page, pane, workspace, attachThread, type } = await openGoal(script);
  const { owner, thread } = await attachThread(ASKS_FIRST);

  await type("Fix it");
  await pane.getByText("Looking at the parser").waitFor();
  await type("Then this", "Alt+Enter");
  await type("Make the file instead");
  const card = pane.getByRole("group", { name: "Run this command?" });
  expect(await card.innerText()).toMatch(/echo made > made\.txt.*It must write/s);
  await press(page, "Allow once");
  await pane.getByText("Nearly there").waitFor();
  await press(page, "Stop");
  await pane.getByText("Stopped.").waitFor();
  await press(page, "Send now");
  await pane.getByText("Last.").waitFor();

  expect(readFileSync(join(workspace, "made.txt"), "utf8")).toBe("made\n");
  expect((await owner.turns(thread)).slice(1)).toEqual([["Fix it", "Make the file instead"], ["Then this"]]);
});

test("a lost host shows as stale, and its message can be requeued or dead-lettered, in Chinese and dark", async () => {
  const context = { locale: "zh-CN", colorScheme: "dark" } as const;
  const script = [hello, hangs("正在 检查"), hangs("还在 排查"), says("修好了。")];
  const { page, pane, api, codex, attachThread, type } = await openGoal(script, { context });
  const { owner, thread } = await attachThread();
  await type("修一下解析器");
  await pane.getByText("正在 检查").waitFor();
  await type("顺便改名");
  await pane.getByText("还在 排查").waitFor();

  await owner.kill();
  await pane.getByRole("alert").getByText("宿主已失联").waitFor();
  const waiting = (words: string) => pane.getByRole("listitem").filter({ hasText: words });
  await waiting("顺便改名").getByRole("button", { name: "转为死信" }).click();
  await waiting("修一下解析器").getByRole("button", { name: "重新排队" }).click();
  const back = await codex.shared();
  await press(page, "重新连接");
  await pane.getByRole("alert").getByText("没有在 Codex 里打开").waitFor();
  await back.call("thread/resume", { threadId: thread });
  // The button may be gone by now, since Longhaul also looks by itself.
  const [{ id: attachment }] = await api["attach/list"]({});
  await api["attach/resume"]({ attachment });

  await pane.getByText("修好了。").waitFor();
  expect((await back.turns(thread)).at(-1)).toEqual(["修一下解析器"]);
  expect(await pane.getByRole("listitem").count()).toBe(0);
});

test("another program is registered in the window, and its replies show there", async () => {
  const { page, pane, api, goal, type } = await openGoal();
  await press(page, "Attach a running session");
  await page.getByRole("combobox", { name: "Host" }).click();
  await page.getByRole("option", { name: "Another program" }).click();
  await page.getByLabel("Program's name").fill("editor");
  await page.getByLabel("Its session's id").fill("s-1");
  await press(page, "Attach");
  await pane.getByText("Attached · editor · Queue only").waitFor();
  await type("Are you there?");

  const me = { goal, agent: "main", session: "s-1" };
  await api["bridge/bind"]({ ...me, surface: "editor", endpoint: "e" });
  const { turn_id } = await api["bridge/claim"]({ ...me, claim_id: "a", wait_seconds: 1800 });
  await pane.getByText("Running").waitFor();
  expect(await pane.getByRole("button", { name: "Stop" }).count()).toBe(0);
  await api["bridge/complete"]({ ...me, turn_id, claim_id: "a", completion_id: "c", response: "I am." });

  await pane.getByText("I am.").waitFor();
});

test("an attached agent's header shows its Lark connection", async () => {
  const window = await openGoal([hello]);
  const lark = await startLark();
  onTestFinished(lark.close);
  await window.attachThread();
  await pair(lark, window);

  await window.api["connector/attach"]({ goal: window.goal, source: TEAM });

  await window.pane.getByRole("button", { name: /Lark.*listening/i }).waitFor();
});
