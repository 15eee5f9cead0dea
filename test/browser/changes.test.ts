import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { BrowserScene } from "../support/browser.ts";
import { calls, says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const shell = (command: string) => calls("shell", { command });
const lines = Array.from({ length: 40 }, (_, index) => `line ${index + 1} of the notes\n`).join("");
const BINARY = Buffer.from([0, 255, 13, 10]);
const files = { "a.txt": lines, "b.txt": BINARY, "node_modules/x.js": "", "test.sh": "echo '1 failed'; exit 1" };
const work = [
  calls("read_file", { path: "a.txt" }),
  calls("edit_file", { path: "a.txt", find: "line 20 of the", replacement: "line 20 of our" }),
  shell("rm b.txt; echo new > c.txt"),
];

/** The window after a first turn, whose writes were allowed. */
async function afterWork(scene: BrowserScene = {}) {
  const chat = await openChat({ script: work, files, ...scene });
  const { page, workspace } = chat;
  await chat.say("Tidy the notes");
  await chat.button(/^(Allow this turn|允许这一轮)$/).click();
  const summary = page.getByRole("region", { name: /^(Summary of this turn|本轮小结)$/ });
  await summary.waitFor();
  const dialog = page.getByRole("dialog");
  return {
    ...chat,
    summary,
    dialog,
    press: (name: string) => dialog.getByRole("button", { name, exact: true }).click(),
    read: (path: string) => (existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), "latin1") : null),
  };
}

test("no-undo: a turn is previewed, undone byte for byte, and brought back", async () => {
  const { page, summary, dialog, press, read, button } = await afterWork();
  await button("Undo").click();
  await dialog.getByRole("region", { name: "Undo cannot restore" }).getByText("node_modules").waitFor();
  const planned = await dialog.getByRole("region", { name: "Will be undone" }).getByRole("listitem").allTextContents();
  expect(planned).toEqual(["a.txtRestore", "b.txtBring back", "c.txtRemove"]);
  expect(read("c.txt")).toBe("new\n");

  await press("Undo");
  await dialog.getByRole("button", { name: "Done" }).waitFor();
  const results = await dialog.getByRole("region", { name: "Undone" }).getByRole("listitem").allTextContents();
  expect(results).toEqual(["a.txtRestored", "b.txtBrought back", "c.txtRemoved"]);
  await press("Done");
  expect(["a.txt", "b.txt", "c.txt"].map(read)).toEqual([lines, BINARY.toString("latin1"), null]);

  // The focus is back where it was, on a button that now says "Undo the undo".
  await summary.getByRole("button", { name: "Undo the undo" }).and(page.locator(":focus")).press("Enter");
  await press("Undo");
  await dialog.getByRole("button", { name: "Done" }).and(page.locator(":focus")).press("Enter");
  await button("Undo").waitFor();
  expect(["b.txt", "c.txt"].map(read)).toEqual([null, "new\n"]);

  await button("Review").click();
  await page.getByLabel("Changes shown").click();
  await page.getByText("· Undo: Undo: Tidy the notes").waitFor();
  await page.getByText("· Undo: Tidy the notes (undone)").waitFor();
});

test("the person's later edit is a conflict and is kept, and one file is undone alone", async () => {
  const { page, summary, dialog, press, read, button, workspace } = await afterWork();
  writeFileSync(join(workspace, "a.txt"), "mine");
  await summary.getByRole("button", { name: "c.txt" }).click();
  await page.getByRole("region", { name: "c.txt" }).getByRole("button", { name: "Undo file" }).click();
  await press("Undo");
  await press("Done");
  expect(["b.txt", "c.txt"].map(read)).toEqual([null, null]);

  await button("Finish undoing").click();
  await dialog.getByRole("region", { name: "In conflict" }).getByText("It has changed since").waitFor();
  await press("Undo");
  await press("Done");
  expect(["a.txt", "b.txt"].map(read)).toEqual(["mine", BINARY.toString("latin1")]);

  await button("Finish undoing").click();
  await dialog.getByRole("checkbox").check();
  await press("Undo");
  await press("Done");
  expect(read("a.txt")).toBe(lines);
});

test("what changed while a command ran is chosen singly or all at once, and what undo removed is got back", async () => {
  const slow = shell("touch ready; until [ -e essay.md ]; do sleep 0.1; done; sleep 2");
  const { page, say, button, workspace } = await openChat({
    script: [shell("mv a.txt b.md; git add b.md"), slow],
    files,
  });
  const has = (path: string) => existsSync(join(workspace, path));
  execSync("git init -q", { cwd: workspace });
  await say("Rename it");
  await button("Allow this turn").click();
  await expect.poll(() => has("ready"), { timeout: 20_000 }).toBe(true);
  for (const path of ["draft.md", "essay.md"]) writeFileSync(join(workspace, path), "mine");
  const summary = page.getByRole("region", { name: "Summary of this turn" });
  await summary.getByText("a.txt → b.md").waitFor();
  const dialog = page.getByRole("dialog");
  const press = (name: string) => dialog.getByRole("button", { name, exact: true }).click();

  await button("Undo").click();
  await dialog.getByRole("region", { name: "In the repository" }).getByText("The index changed").waitFor();
  await dialog.getByRole("checkbox", { name: "draft.md" }).check();
  await press("Undo");
  await press("Done");
  expect(["a.txt", "b.md", "draft.md", "essay.md"].map(has)).toEqual([true, false, false, true]);

  await summary.getByText("Partly undone").waitFor();
  await summary.getByText("1 path not undone").waitFor();
  await button("Finish undoing").click();
  await dialog.getByRole("checkbox", { name: "Undo all of these too" }).check();
  await press("Undo");
  await press("Done");
  await summary.getByText("Undone", { exact: true }).waitFor();
  expect(has("essay.md")).toBe(false);

  await button("Review").click();
  await button("Removed by undo").click();
  await dialog.getByRole("listitem").filter({ hasText: "essay.md" }).getByRole("button", { name: "Get back" }).click();
  await dialog.getByText("Written to essay.md").waitFor();
  expect(readFileSync(join(workspace, "essay.md"), "utf8")).toBe("mine");
});

test("a diff marks words, folds lines and splits when wide; its call, approval and request are a click away", async () => {
  const { page, button, transcript } = await afterWork();
  const link = (name: string) => page.getByRole("list", { name: "Changed by" }).getByRole("link", { name }).click();
  const openChanges = () => page.keyboard.press("ControlOrMeta+Shift+D");
  await openChanges();
  const file = page.getByRole("region", { name: "a.txt" });
  await button("16 unchanged lines").click();
  await file.getByText("line 1 of the notes").waitFor();
  expect(await file.locator("mark").allTextContents()).toEqual(["the", "our"]);
  await page.setViewportSize({ width: 1500, height: 720 });
  await expect.poll(() => file.getByText("line 1 of the notes").count(), { timeout: 20_000 }).toBe(2);

  await link("Request");
  await page.getByRole("tab", { name: "Requests", selected: true }).waitFor();
  await openChanges();
  await file.waitFor();
  await page.keyboard.press("End");
  await page.getByRole("region", { name: "c.txt" }).getByText("rm b.txt").waitFor();
  await link("Approval");
  await page
    .getByRole("treeitem", { selected: true })
    .getByText(/allowed/i)
    .waitFor();
  await openChanges();
  await page.getByRole("region", { name: "c.txt" }).waitFor();
  await link("Call");
  await transcript.getByText("You allowed it").waitFor();
});

test("10,000 changed files are listed, filtered and previewed without being drawn", async () => {
  const command = "mkdir many; for n in {10000..19999}; do : > many/$n.txt; done";
  const { page, summary, button, dialog } = await afterWork({ script: [shell(command)] });
  await summary.getByText("10,000 files changed").waitFor();
  await button("Review").click();
  await page.getByRole("region", { name: "many/10000.txt" }).waitFor();
  await page.keyboard.press("End");
  await page.getByRole("treeitem", { name: "19999.txt", selected: true }).waitFor();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);
  await page.getByLabel("Filter files").fill("12345");
  await page.getByRole("region", { name: "many/12345.txt" }).waitFor();
  await button("Undo turn").click();
  await dialog.getByText("and 9,993 more").waitFor();
});

test("a rewind forks the conversation, restores the files and gives the words back", async () => {
  const { page, transcript, press, read, box, api } = await afterWork();
  await transcript.getByRole("button", { name: "Rewind to here" }).first().click();
  await press("Rewind");
  await press("Done");
  expect([read("a.txt"), read("c.txt"), await box.inputValue()]).toEqual([lines, null, "Tidy the notes"]);
  expect(await page.getByRole("article").count()).toBe(0);
  expect(await api["session/list"]({})).toHaveLength(2);
});

test("false-done: the turn's end shows the open task, the failed command and the files, whatever the model says", async () => {
  const tasks = calls("tasks", { add: [{ text: "修复解析器" }] });
  const script = [tasks, ...work, shell("bash test.sh"), says("全部完成，测试通过"), says("不客气")];
  const { summary, say, transcript } = await afterWork({ script, context: { locale: "zh-CN", colorScheme: "dark" } });
  const shown = await summary.textContent();
  for (const part of ["最后一次运行是失败的", "bash test.sh退出码 1", "修复解析器", "改动了 3 个文件"]) {
    expect(shown).toContain(part);
  }

  // The cost comes with the summary, so a turn that only talked has had its chance to show one.
  await say("谢谢");
  await transcript
    .getByText(/token · \$/)
    .nth(1)
    .waitFor();
  expect(await summary.count()).toBe(1);
});

test("the card names what undo cannot restore, and a return to the session tells what ended meanwhile", async () => {
  const { page, say, api, sidebar, next, reaches, session, button } = await openChat({
    script: [shell("echo > c.txt; exit 2")],
    files,
  });
  await say("Work alone");
  await page.getByText("Undo cannot restore changes to node_modules.").waitFor();
  await page.getByText(/sandbox.* use the network/).waitFor();
  await page.keyboard.press("ControlOrMeta+N");
  await page.getByRole("heading", { name: "Work alone" }).waitFor({ state: "detached" });
  await api["need/approve"]({ need: (await next("need")).need.id, allow: true });
  await reaches(session, "unread");

  await sidebar.getByText("Work alone").click();
  const away = page.getByRole("region", { name: "While you were away" });
  await away.getByText("1 turn ended · 1 file changed · 1 command failed").waitFor();
  await button("Dismiss").click();
  await away.waitFor({ state: "detached" });
});
