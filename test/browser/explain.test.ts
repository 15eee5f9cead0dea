import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { calls, fails, says, stalls } from "../support/model.ts";
import { openAfterTurn } from "./after-turn.ts";

const ANSWER = says("The daemon is idempotent.");

async function openPane(page: Page) {
  await page.getByText("The daemon is idempotent.").first().waitFor();
  await page.keyboard.press("Control+\\");
  const pane = page.getByRole("region", { name: "Explain pane" });
  return { pane, field: pane.getByRole("textbox", { name: "Your question" }) };
}

async function drop(page: Page, text: string) {
  const dataTransfer = await page.evaluateHandle((dragged) => {
    const transfer = new DataTransfer();
    transfer.setData("text/plain", dragged);
    return transfer;
  }, text);
  await page.getByRole("region", { name: "Explain pane" }).dispatchEvent("drop", { dataTransfer });
}

test("dropped text is explained with its sources, in a ledger of its own", async () => {
  const { page, model, api, session } = await openAfterTurn({
    files: { "daemon.md": "Safe to run twice." },
    script: [
      ANSWER,
      calls("read_file", { path: "daemon.md" }),
      says("Running it twice is like running it once.\nSource: m2\nSource: daemon.md\nSource: invented.md"),
    ],
  });
  const { pane, field } = await openPane(page);
  await drop(page, "idempotent");
  await field.press("Enter");
  await pane.getByText("Running it twice is like running it once.").waitFor();
  expect(await pane.getByRole("listitem").allInnerTexts()).toEqual(["Message m2", "daemon.md"]);
  expect(model.requests[1]?.messages.at(-1)?.content).toContain('"selection":"idempotent"');
  expect((await api["ledger/page"]({ session, ledger: "messages" })).total).toBe(2);

  await page.keyboard.press("Control+F");
  await pane.getByRole("textbox", { name: "Find in this view" }).fill("running it");
  await pane.getByText("1 of 2").waitFor();
  await page.keyboard.press("Escape");

  await pane.getByRole("button", { name: "This pane's ledger" }).click();
  await page.getByRole("treeitem", { name: "read_file daemon.md" }).waitFor();
  await pane.getByRole("button", { name: "Show the request behind this" }).click();
  await page.getByRole("heading", { name: "Request c2" }).waitFor();
  await page.getByText("The exact request to the model").waitFor();
});

test("text selected in the conversation is sent to the pane", async () => {
  const { page } = await openAfterTurn({ script: [ANSWER] });
  await page.getByText("The daemon is idempotent.").first().click({ clickCount: 3 });
  await page.getByRole("button", { name: "Explain", exact: true }).click();
  const quote = page.getByRole("region", { name: "Explain pane" }).getByRole("blockquote");
  expect(await quote.innerText()).toContain("The daemon is idempotent.");
});

test("ime: the Enter that ends a composition does not ask", async () => {
  const { page, model } = await openAfterTurn({ script: [ANSWER, says("守护进程。")] });
  const { pane, field } = await openPane(page);
  await field.click();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "shenme", selectionStart: 6, selectionEnd: 6 });
  await devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await devtools.send("Input.insertText", { text: "什么" });
  await page.keyboard.press("Enter");
  await pane.getByText("守护进程。").waitFor();
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1]?.messages.at(-1)?.content).toContain('"question":"什么"');
});

test("it can be stopped, names a failure, and keeps a draft that is too long", async () => {
  const { page, model } = await openAfterTurn({ script: [ANSWER, stalls(), fails(401)] });
  const { pane, field } = await openPane(page);
  await field.fill("Why?");
  await field.press("Enter");
  await model.received(2);
  await pane.getByRole("button", { name: "Stop explaining" }).click();
  await pane.getByText("Stopped before it answered.").waitFor();
  await field.fill("Why, again?");
  await field.press("Enter");
  await pane.getByRole("alert").getByText("The service refused the API key.").waitFor();

  await field.fill("Still here");
  await drop(page, "long ".repeat(5000));
  await pane.getByText("Select at most 20,000 characters.").waitFor();
  await pane.getByRole("button", { name: "Close the pane" }).click();
  await page.keyboard.press("Control+\\");
  expect(await field.inputValue()).toBe("Still here");
  expect(await pane.getByRole("button", { name: "Ask", exact: true }).isDisabled()).toBe(true);
});

test("the passage is the one that was selected, be it Markdown or a tool's output", async () => {
  const { page, model, turn, session } = await openAfterTurn({
    files: { "a.txt": "alpha output" },
    script: [calls("read_file", { path: "a.txt" }), says("Run `npm test` first."), says("Later: Run npm test first.")],
  });
  await turn(session, "Again");
  await page.getByText("Later:").waitFor();
  await page.getByRole("button", { name: /^Read a\.txt/ }).click();

  const passages = [];
  for (const shown of [page.locator(".answer p").first(), page.locator(".output").last()]) {
    await shown.selectText();
    await shown.dispatchEvent("pointerup");
    await page.getByRole("button", { name: "Explain", exact: true }).click();
    await page.getByRole("button", { name: "Ask", exact: true }).click();
    await page.locator(".explanation footer").nth(passages.length).waitFor();
    passages.push(JSON.parse(model.requests.at(-1).messages.at(-1).content).passage);
  }
  expect(passages).toEqual([
    { id: "m4", text: expect.stringMatching(/^Run npm test first\./) },
    { id: "m2", text: expect.stringContaining("alpha output") },
  ]);
});
