import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { says, stalls } from "../support/model.ts";
import { openChat } from "./chat.ts";
import { writeLongSession } from "./long-session.ts";

test("a session is renamed, exported, found and, once confirmed, deleted", async () => {
  const { page, say, sidebar, transcript, button, api } = await openChat({ script: [says("The needle is here.")] });
  async function choose(title: string, action: string) {
    await button(`Actions for ${title}`).click();
    await page.getByRole("menuitem", { name: action }).click();
  }
  await say("First words");
  await transcript.getByText(/tokens · \$/).waitFor();

  await choose("First words", "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("Audit");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Audit" }).waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), choose("Audit", "Export as Markdown")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("The needle is here.");

  await sidebar.getByLabel("Search sessions").fill("NEEDLE");
  await sidebar.getByText("The needle is here.").waitFor();
  await sidebar.getByLabel("Search sessions").fill("haystack");
  await button("Clear the search").click();

  await choose("Audit", "Delete");
  await button("Cancel").click();
  expect(await api["session/list"]({})).toHaveLength(1);
  await choose("Audit", "Delete");
  await button("Delete").click();
  await page.getByText("There are no sessions yet.").waitFor();
});

test("a fork holds the conversation up to its message", async () => {
  const { say, transcript, button, api } = await openChat({ script: [says("Answer one."), says("Answer two.")] });
  await say("One");
  await transcript.getByText(/tokens · \$/).waitFor();
  await say("Two");
  await transcript
    .getByText(/tokens · \$/)
    .nth(1)
    .waitFor();

  await button("Fork from here").nth(1).click();
  await expect
    .poll(() => transcript.getByRole("article").allTextContents(), { timeout: 10_000 })
    .toEqual(["One", "Answer one."]);
  expect(await api["session/list"]({})).toHaveLength(2);
});

test("a session from another home is read-only until it is adopted", async () => {
  const { box, button, transcript } = await openChat({
    prepare: ({ workspace }) =>
      writeLongSession(workspace, scratchFolder({ "config.json": '{"ledgers":"workspace"}' }), 10),
  });
  await transcript.getByText("Answer 1.").waitFor();
  expect(await box.count()).toBe(0);
  await button("Adopt").click();
  await box.waitFor();
});

test("the sixth session waits, and says so", async () => {
  const { page, api, send, say, workspace, model, sidebar, box } = await openChat({ script: () => stalls() });
  await box.waitFor();
  for (let count = 1; count <= 5; count++) await send((await api["session/create"]({ workspace })).id, `Job ${count}`);
  await model.received(5);
  await say("Job 6");

  await page.locator("header").getByText("Queued behind 5 sessions").waitFor();
  await sidebar.getByRole("img", { name: "Waiting for a free slot" }).waitFor();
  expect(await sidebar.getByRole("img", { name: "Working" }).count()).toBe(5);
});

test("a folder is opened by its path, and a wrong path says why", async () => {
  const { page, button } = await openChat();
  const folder = scratchFolder({ "项目 (新)/a.txt": "" });
  await button("Open a folder").click();
  await page.getByLabel("Folder path").fill(`${folder}/absent`);
  await button("Open this folder").click();
  await page.getByRole("alert").getByText("absent").waitFor();

  await page.getByLabel("Folder path").fill(`${folder}/项目 (新)`);
  await button("Open this folder").click();
  await page.getByRole("heading", { name: "What should be done in 项目 (新)?" }).waitFor();
});

test("the palette runs commands, and a narrow window folds the sidebar to a rail", async () => {
  const { page, box, button } = await openChat({ context: { viewport: { width: 600, height: 720 } } });
  await box.fill("kept");
  expect(await page.getByRole("textbox", { name: "Search sessions" }).count()).toBe(0);
  await button("Search sessions").click();
  await page.getByRole("textbox", { name: "Search sessions" }).press("Escape");

  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("combobox").fill("chinese");
  await page.keyboard.press("Enter");
  await button("发送").waitFor();
  expect(await page.locator("html").getAttribute("lang")).toBe("zh");
  expect(await box.inputValue()).toBe("kept");

  await page.keyboard.press("ControlOrMeta+/");
  await page.getByRole("dialog", { name: "键盘快捷键" }).getByText("命令面板").waitFor();
});

test("a folder that goes away is marked, and its sessions and draft come back with it", async () => {
  const { page, box, workspace } = await openChat();
  const problem = page.locator(".workspace-problem");
  await box.fill("Half a thought");
  const away = join(scratchFolder(), "away");
  renameSync(workspace, away);
  await problem.waitFor().finally(() => renameSync(away, workspace));
  await problem.waitFor({ state: "detached" });
  expect(await box.inputValue()).toBe("Half a thought");
});

test("a renamed folder stays in the list, with its open session and draft", async () => {
  const { box, say, sidebar, transcript, workspace } = await openChat({ script: [says("First."), says("Second.")] });
  await say("One");
  await transcript.getByText("First.").waitFor();
  await box.fill("Half a thought");
  renameSync(workspace, `${workspace}-renamed`);
  onTestFinished(() => renameSync(`${workspace}-renamed`, workspace));

  await sidebar.getByText(/-renamed$/).waitFor();
  await expect.poll(() => box.inputValue()).toBe("Half a thought");
  await box.press("Enter");
  await transcript.getByText("Second.").waitFor();
  expect(await transcript.getByText("First.").count()).toBe(1);
});

test("a session that finishes behind the goals view is unread until it is shown again", async () => {
  const { page, box, button, send, session, reaches } = await openChat();
  await box.waitFor();
  await button("Goals").click();
  await page.getByText("Done when a check says so").waitFor();
  await send(session, "Work alone");
  await reaches(session, "unread");

  await page.keyboard.press("ControlOrMeta+Shift+G");
  await reaches(session, "idle");
});
