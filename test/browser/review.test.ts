import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createCanvas } from "@napi-rs/canvas";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { docx, paragraph, pdf, xlsx } from "../files/document-samples.ts";
import { claims, lastOrder, runs } from "../goals/support.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";
import { calls, says, stalls } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";
import { openChat } from "./chat.ts";

const code = Array.from({ length: 40 }, (_, index) => `const value${index + 1} = price * ${index + 1};\r\n`).join("");
const EDIT = "sed -i 's/value5 = price . 5/value5 = cost * 50/; s/value30 = price/value30 = cost/' a.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** The Changes view after a turn that ran this command. */
async function reviewAfter(command: string, scene: BrowserScene = {}) {
  const chat = await openChat({
    script: [runs(command), says("Changed."), says("On it.")],
    files: { "a.ts": code },
    ...scene,
  });
  const { page, workspace } = chat;
  await chat.say("Use the cost");
  await chat.button(/^(Allow this turn|Allow once|允许这一轮)$/).click();
  await chat.button(/^(Review|查看改动)$/).click();
  return { ...chat, file: region(page, "a.ts"), read: () => readFileSync(join(workspace, "a.ts"), "utf8") };
}

async function comment(page: Page, place: string, words: string) {
  await press(page, `Comment on ${place}`);
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

test("a diff has syntax colour and changed words, and the choice of two columns is kept", async () => {
  const { page, file, button } = await reviewAfter(EDIT);
  const added = file.locator(".diff-added").first();
  await added.locator(".hljs-keyword", { hasText: "const" }).waitFor();
  expect(await added.locator("mark").allTextContents()).toEqual(["cost", "50"]);
  expect(await added.locator("mark .hljs-number").textContent()).toBe("50");

  await button("Side by side").click();
  await page.reload();
  await button("Review").click();
  await file.locator(".diff-pair", { hasText: /price \* 5;.*cost \* 50;/ }).waitFor();
});

test("one hunk is undone and brought back, is refused once its lines have changed, and the model is told", async () => {
  const { page, file, button, read, workspace, model, say } = await reviewAfter(EDIT);
  const edited = read();
  await button("Undo hunk").first().dblclick();
  await page.getByText("One hunk of a.ts was undone.").waitFor();
  expect(read()).toBe(code.replace("value30 = price", "value30 = cost"));
  await button("Bring back").click();
  await button("Bring back").waitFor({ state: "detached" });
  expect(read()).toBe(edited);

  const mine = edited.replace("cost * 50", "mine");
  writeFileSync(join(workspace, "a.ts"), mine);
  await button("Undo hunk").first().click();
  await page.getByRole("alert").getByText("These lines of a.ts have changed since").waitFor();
  expect(read()).toBe(mine);

  await button("Undo hunk").last().press("Enter");
  await button("Bring back").waitFor();
  expect(read()).toBe(mine.replace("value30 = cost", "value30 = price"));
  await page.getByLabel("Changes shown").click();
  await page.getByRole("option", { name: "Whole session" }).click();
  // Each undo goes by what it undid.
  const origins = file.getByRole("list", { name: "Changed by" });
  for (const name of ["Undo: a.ts, line 5", "Undo: Undo: a.ts, line 5", "Undo: a.ts, line 30"]) {
    await origins.getByText(name, { exact: true }).waitFor();
  }

  await page.keyboard.press("ControlOrMeta+Shift+D");
  await say("Go on");
  await model.received(3);
  expect(JSON.stringify(model.requests[2].messages)).toContain("The user ran undo");
});

test("comments are written by mouse or keys, outlast other views and a reload, and go as one message", async () => {
  const { page, file, button, model, transcript } = await reviewAfter(`${EDIT}; echo TOKEN=hunter2hunter2 > .env`);
  await page.getByRole("treeitem", { name: ".env" }).click();
  await comment(page, "line 1", "Do not keep this here");
  await page.getByRole("treeitem", { name: "a.ts" }).click();
  await button("1 unchanged line").click();
  await comment(page, "line 1", "And this one?");
  for (const keys of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter"]) {
    await page.keyboard.press(keys);
  }
  await page.keyboard.type("Why 50? Half typed");
  await page.keyboard.press("ControlOrMeta+Shift+D");
  await transcript.waitFor();
  await page.reload();

  await button("Review").click();
  await page.getByRole("treeitem", { name: "a.ts" }).click();
  expect(await file.getByRole("textbox", { name: "Comment on line 1" }).inputValue()).toBe("And this one?");
  await comment(page, "removed line 30", "Never mind");
  await file.getByRole("button", { name: "Remove the comment" }).last().click();
  await button("3 comments").waitFor();
  await button("Send to the agent").click();
  await transcript.getByText("On it.").waitFor();
  expect(model.requests[2].messages.at(-1).content).toContain(
    [
      "Please address my comments on these changes.",
      ".env, line 1\nDo not keep this here",
      "a.ts, line 1\n>   const value1 = price * 1;\nAnd this one?",
      "a.ts, line 5\n> − const value5 = price * 5;\n> + const value5 = cost * 50;\nWhy 50? Half typed",
    ].join("\n\n"),
  );
  await button("Review").click();
  await page.getByText("Click a line's number to comment.").waitFor();
});

const sheet = (total: number) => xlsx(`<row r="1"><c r="A1"><v>2026</v></c><c r="B1"><v>${total}</v></c></row>`);
const png = (width: number) => createCanvas(width, 20).toBuffer("image/png");

test("documents are compared by their text and images side by side, and a damaged one says why", async () => {
  const files = {
    "a.docx": docx(paragraph("Due in 30 days")),
    "new/a.docx": docx(paragraph("Due in 60 days")),
    "b.xlsx": sheet(120),
    "new/b.xlsx": sheet(150),
    "c.pdf": pdf(["The total is low"]),
    "new/c.pdf": pdf(["The total is high"]),
    "d.png": png(30),
    "new/d.png": png(40),
    "new/e.docx": docx(paragraph("Cut")).subarray(0, 100),
    "new/f.pptx": readFileSync(join(import.meta.dirname, "../files/documents/deck.pptx")),
  };
  const { page, button } = await reviewAfter("cp new/* .", { files });
  async function open(name: string) {
    await page.getByRole("treeitem", { name }).click();
    await region(page, name).waitFor();
    return region(page, name);
  }
  const marks = async (name: string) => (await open(name)).locator("mark").allTextContents();
  expect([await marks("a.docx"), await marks("b.xlsx"), await marks("c.pdf")]).toEqual([
    ["30", "60"],
    ["120", "150"],
    ["low", "high"],
  ]);
  expect(await button("Undo hunk").count()).toBe(0);
  await open("d.png");
  for (const caption of ["Before · 30 × 20", "After · 40 × 20"]) await page.getByText(caption).waitFor();
  expect(await (await open("e.docx")).getByRole("alert").innerText()).toMatch(/^The file is damaged/);
  await (await open("f.pptx")).locator(".diff-added", { hasText: "Slide 1" }).waitFor();
});

test("10,000 changed lines are drawn as they come into sight, up to the last", async () => {
  const { page } = await reviewAfter("seq 10000 > a.txt", { files: {} });
  const file = region(page, "a.txt");
  await file.getByText("Added +10,000").waitFor();
  expect(await file.locator(".diff-line").count()).toBeLessThan(400);
  await page.locator(".changes-file").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await comment(page, "line 10000", "The last");
  expect(await file.getByRole("textbox").inputValue()).toBe("The last");
});

test("a file that several turns changed can be undone, and a double click leaves the result open", async () => {
  const script = [runs("echo one >> a.ts"), says("One."), runs("echo two >> a.ts"), says("Two.")];
  const { page, say, button, read, transcript } = await reviewAfter("", { script });
  await page.keyboard.press("ControlOrMeta+Shift+D");
  await say("Again");
  await button("Allow this turn").click();
  await transcript.getByRole("region", { name: "Summary of this turn" }).nth(1).waitFor();
  await button("Review").last().click();
  await page.getByLabel("Changes shown").click();
  await page.getByRole("option", { name: "Whole session" }).click();
  await page.getByText("Edited +2").waitFor();
  await button("Undo file").dblclick();

  const dialog = page.getByRole("dialog");
  await dialog.getByRole("region", { name: "Will be undone" }).waitFor();
  await dialog.getByRole("button", { name: "Undo", exact: true }).click();
  await dialog.getByRole("button", { name: "Done" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(read()).toBe(code);
  await dialog.getByRole("button", { name: "Undo the undo" }).click();
  await dialog.getByRole("region", { name: "Will be undone" }).waitFor();
});

test("an undo that a subagent holds up names it", async () => {
  const dispatch = calls("subagent", {
    type: "worker",
    delivery: "deferred",
    task: "Rewrite the guide",
    output_dir: "out",
  });
  const script = byRole([runs(EDIT), dispatch], (_, round) =>
    round === 0 ? calls("write_file", { path: "out/guide.md", content: "new" }) : stalls(),
  );
  const { page, button, workspace } = await reviewAfter("", { script });
  await expect.poll(() => readFileSync(join(workspace, "out/guide.md"), "utf8"), { timeout: 20_000 }).toBe("new");
  await button("Undo turn").click();
  await page
    .getByRole("dialog")
    .getByText("A subagent is still at work in the background: “Rewrite the guide”")
    .waitFor();
});

test("in Chinese at 480 pixels nothing of Changes is cut off, and a missing last newline is said in Chinese", async () => {
  const context = { locale: "zh-CN", viewport: { width: 480, height: 600 } };
  const { page, file } = await reviewAfter("printf 'the end, with no newline after it' >> a.ts", { context });
  await file.getByText("文件末尾没有换行符").waitFor();
  for (const locale of ["zh", "en"]) {
    if (locale === "en") {
      await page.keyboard.press("ControlOrMeta+K");
      await page.keyboard.type("English");
      await page.keyboard.press("Enter");
      await file.getByText("No newline at end of file").waitFor();
    }
    const controls = page.locator(".changes :is(button, input)");
    const cut = await controls.evaluateAll((all) => {
      const edge = document.querySelector(".changes").getBoundingClientRect().right;
      return all.filter((each) => each.getBoundingClientRect().right > edge).map((each) => each.textContent);
    });
    expect(cut).toEqual([]);
    expect(await file.getByRole("link").count()).toBe(3);
  }
});

async function startGoal(draft: object, scene: BrowserScene) {
  const window = await openWindow(scene);
  const { page, api, workspace } = window;
  await api["goal/create"]({ objective: "Ship it", workspace, ...draft });
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await press(page, "Start");
  await press(page, "Grant and start");
  return window;
}

test.each([true, false])("comments send a goal's work back (in lanes: %s)", async (isolate) => {
  const script = [runs(EDIT), claims, stalls()];
  const { page, model } = await startGoal(
    { isolate, todos: [{ text: "Use the cost" }] },
    { script, files: { "a.ts": code } },
  );
  await page.getByLabel("Note for the agent").fill("Nearly");
  await page.getByRole("group", { name: "Review this work" }).getByRole("button", { name: "a.ts" }).click();
  await comment(page, "line 30", "Keep the price here");
  await press(page, "Send back with comments");
  await model.received(3);
  expect(lastOrder(model.requests[2])).toMatch(
    /sent it back.*Nearly.*a\.ts, line 30\n.*value30 = cost.*\nKeep the price here/s,
  );
});

test("the review card's Send back takes its note and the comments along", async () => {
  const files = { "sum.txt": "3\n", "test/sum.sh": "grep -q 4 sum.txt\n" };
  const script = [runs("echo 'grep -q 3 sum.txt' > test/sum.sh"), claims, stalls()];
  const { page, model } = await startGoal({ check: "sh test/sum.sh" }, { script, files });
  await comment(page, "line 1", "It must be 4");
  await page.getByLabel("Note for the agent").fill("Leave the test alone");
  await page.getByText("also sends your 1 comment").waitFor();
  await press(page, "Send back");
  await model.received(3);
  expect(lastOrder(model.requests[2])).toMatch(/Leave the test alone.*test\/sum\.sh, line 1\n.*\nIt must be 4/s);
});

test("comments on a finished goal reopen it with a todo", async () => {
  const script = [runs(EDIT), claims, stalls()];
  const { page, model } = await startGoal({ check: "grep -q cost a.ts" }, { script, files: { "a.ts": code } });
  await page.locator(".goal-header output", { hasText: "Finished" }).waitFor();
  await region(page, "Files changed").getByRole("button", { name: "a.ts" }).click();
  await comment(page, "line 30", "Keep the price here");
  await press(page, "Add as a todo");
  await press(page, "Resume");
  await model.received(3);
  expect(lastOrder(model.requests[2])).toContain("Keep the price here");
});
