import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { formatLine, readLines, wholeRecords } from "../../src/system/jsonl.ts";
import { calls, says } from "../support/model.ts";
import { openAfterTurn } from "./after-turn.ts";

const MARKUP = '<img src=x onerror="throw 1">';
const reading = {
  files: { "notes.md": `A heron stands still. ${MARKUP}` },
  script: [calls("read_file", { path: "notes.md" }), says("It is about a heron.")],
};

const row = (page: Page, id: string) => page.getByRole("treeitem", { name: new RegExp(`^${id}\\b`) });
const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });
const shows = (page: Page, title: string) =>
  inspector(page).getByRole("heading", { name: title, exact: true }).waitFor();

async function openLedger(page: Page) {
  await page.keyboard.press("Control+Shift+L");
  await page.getByRole("tree", { name: "Messages" }).waitFor();
}

function rewrite(path: string, change: (text: string) => string) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

test("ids lead from a message to its event and its request, and Back retraces them", async () => {
  const { page, folder } = await openAfterTurn(reading);
  await openLedger(page);
  await row(page, "m3").click();
  await inspector(page).getByText(MARKUP).waitFor();
  expect(await inspector(page).locator("img").count()).toBe(0);

  await inspector(page)
    .getByRole("link", { name: /^call_/ })
    .click();
  await shows(page, "Model m2");
  await inspector(page)
    .getByRole("link", { name: /^e\d+$/ })
    .click();
  await inspector(page).getByRole("link", { name: "c1", exact: true }).click();
  await shows(page, "Request c1");
  await inspector(page).getByRole("link", { name: /^t_/ }).click();
  await shows(page, "Start e1");

  for (let step = 0; step < 3; step++) await page.getByRole("button", { name: "Back to the previous place" }).click();
  await shows(page, "Model m2");
  await page.getByRole("tab", { name: "Meta" }).click();
  await page.getByText(folder).waitFor();
});

test("an answer's request shows what is new, and gives the bytes that the model received", async () => {
  const { page, model } = await openAfterTurn({
    ...reading,
    context: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  await page.getByRole("button", { name: "Show the request behind this" }).last().click();
  await shows(page, "Request c2");
  await page.getByText("The exact request to the model").waitFor();

  const changes = await page.getByRole("region", { name: "What changed" }).innerText();
  expect(changes).toContain("2 messages added");
  expect(changes).toContain("read_file notes.md");
  expect(changes).not.toContain("Summarise the notes");
  await page.getByText("Every message was sent as it was recorded").waitFor();

  await page.getByRole("region", { name: "Raw JSON" }).getByRole("button", { name: "Copy" }).first().click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(model.bodies[1]);
});

test("a cut names its cause and its rules, and links to what was left out", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `part-${index}.md`);
  const { page, api, session } = await openAfterTurn({
    config: { contextCharLimit: 4000 },
    files: Object.fromEntries(names.map((name) => [name, `${name} says something. `.repeat(30)])),
    script: names.map((path) => calls("read_file", { path })),
  });
  const { records } = await api["ledger/page"]({ session, ledger: "context" });
  const cut = records.findLast((record) => record.cut?.left_out.length);

  await openLedger(page);
  await page.getByRole("tab", { name: "Requests" }).click();
  await row(page, cut.id).click();
  await page.getByText("The history outgrew its budget of 4,000 characters").waitFor();
  const omissions = page.getByRole("region", { name: "What was left out" });
  await omissions.getByRole("heading", { name: "Older steps" }).waitFor();
  await omissions.getByRole("link", { name: cut.cut.left_out[0].from, exact: true }).click();
  await inspector(page).getByText("part-0.md").waitFor();

  await page.getByRole("tab", { name: "Requests" }).click();
  await row(page, records.findLast(({ add }) => add.some((part) => part.rule === "cut_warning")).id).click();
  await omissions.getByRole("heading", { name: "Warning of a cut" }).waitFor();
});

test("a damaged line shows as one, and a request that no longer matches its hash says so", async () => {
  const { page } = await openAfterTurn({
    ...reading,
    meddle: (folder) => rewrite(join(folder, "messages.jsonl"), (text) => text.replace("stands still", "flies away")),
  });
  await openLedger(page);
  await row(page, "m3").getByText("Damaged line").click();
  await page.getByText("Line 3 of messages.jsonl cannot be read").waitFor();

  await page.keyboard.press("ArrowDown");
  await shows(page, "Model m4");
  await inspector(page).getByRole("button", { name: "Open the request" }).click();
  await page.getByText("This request can no longer be proved").waitFor();
  expect(await page.getByRole("button", { name: "The request body" }).count()).toBe(0);
});

test("20,000 lines keep the page small, and find counts and reaches what is not on it", async () => {
  function lengthen(folder: string) {
    const path = join(folder, "messages.jsonl");
    const last = [...wholeRecords(readLines(path))].at(-1);
    const lines = Array.from({ length: 19_996 }, (_, index) => {
      const line = index + 5;
      const content = line % 7000 === 0 ? "An egret, an EGRET." : `Line ${line}`;
      return formatLine({ ...last, id: `m${line}`, turn_id: `t_${Math.floor(line / 9)}`, content });
    });
    appendFileSync(path, lines.join(""));
  }
  const { page } = await openAfterTurn({ ...reading, meddle: lengthen });
  const inSight = async (id: string) => {
    const { y } = (await row(page, id).boundingBox()) ?? { y: -1 };
    return y > 80 && y < 700;
  };
  await openLedger(page);
  await row(page, "m20000").getByText("Line 20000").waitFor();
  await expect.poll(() => inSight("m20000")).toBe(true);

  await page.keyboard.press("Control+F");
  await page.getByRole("textbox", { name: "Find in this view" }).fill("egret");
  await page.getByText("1 of 4").waitFor();
  await shows(page, "Model m7000");
  await page.keyboard.press("Shift+Enter");
  await page.getByText("4 of 4").waitFor();
  await row(page, "m14000").getByText("An egret").waitFor();
  await expect.poll(() => inSight("m14000")).toBe(true);
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);

  await page.getByRole("tree").press("Home");
  await row(page, "m1").getByText("Summarise the notes").waitFor();
});

test("a change of model shows as a difference, and Esc closes the inspector", async () => {
  const { page, api, model, session, turn } = await openAfterTurn(reading);
  await api["model/save"]({ name: "other", profile: { baseUrl: model.url, model: "newer" } });
  await turn(session, "Again");
  await openLedger(page);
  await page.getByRole("tab", { name: "Requests" }).click();
  await row(page, "c3").click();
  await page.getByRole("button", { name: "The change in model" }).click();
  expect(await page.locator(".diff-removed").innerText()).toContain('"model": "scripted"');
  expect(await page.locator(".diff-added").innerText()).toContain('"model": "newer"');

  await inspector(page).getByRole("link", { name: "c2", exact: true }).click();
  await shows(page, "Request c2");
  await page.keyboard.press("Escape");
  await inspector(page).waitFor({ state: "detached" });
});

test("new records appear while the ledger is open", async () => {
  const { page, session, turn } = await openAfterTurn(reading);
  await openLedger(page);
  await turn(session, "And the weather?");
  await row(page, "m5").getByText("And the weather?").waitFor();
  await row(page, "m6").getByText("Done.").waitFor();
  expect(await page.getByRole("tree").getByRole("link", { name: /^t_/ }).count()).toBe(2);
});

test("the task list's changes have a tab, and the page follows a language that is chosen elsewhere", async () => {
  const { page, api } = await openAfterTurn({ script: [calls("tasks", { add: [{ text: "Count the herons" }] })] });
  await openLedger(page);
  await page.getByRole("tab", { name: "Tasks" }).click();
  await row(page, "k1").getByText("#1 Count the herons (to do)").click();
  await shows(page, "Tasks k1");

  await api["preferences/set"]({ language: "zh", theme: "dark" });
  await page.getByRole("tab", { name: "任务" }).waitFor();
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
});
