import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { calls, says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const getsFocus = (element: Locator) => element.and(element.page().locator(":focus")).waitFor();

test("in the smallest window, a card with a long path can be answered, and gives the keyboard back", async () => {
  const long = "a-long-name-".repeat(12);
  const { page, box, say, button } = await openChat({
    script: [calls("write_file", { path: `${long}/${long}.txt`, content: long })],
    context: { viewport: { width: 600, height: 420 } },
  });
  await say("Write it");
  const allow = button("Allow this turn");
  await allow.and(page.locator(":enabled")).waitFor();
  const [above, below] = [await allow.boundingBox(), await box.boundingBox()];
  expect(above.y + above.height).toBeLessThan(below.y);

  await page.keyboard.press("F6");
  await page.keyboard.press("ControlOrMeta+Enter");
  await getsFocus(box);
});

test("the keyboard alone reaches the conversation, the ledger's rows and a searched session", async () => {
  const { page, box, transcript, sidebar } = await openChat({
    script: [says("Apples."), says("Pears.")],
    async prepare({ api, workspace, turn }) {
      for (const title of ["Older", "Newer"]) await turn((await api["session/create"]({ workspace })).id, title);
    },
  });
  const { keyboard } = page;
  await transcript.getByText("Pears.").waitFor();
  await keyboard.press("F6");
  await getsFocus(sidebar.locator("[aria-current=page]"));
  await keyboard.press("ArrowDown");
  await getsFocus(sidebar.getByTitle("Older"));
  await keyboard.press("F6");
  await getsFocus(transcript);

  await keyboard.press("ControlOrMeta+Shift+L");
  await getsFocus(page.getByRole("tree"));
  await keyboard.press("ArrowUp");
  await page.getByRole("region", { name: "Inspector" }).getByText("Pears.").waitFor();

  await keyboard.press("ControlOrMeta+P");
  await keyboard.type("apples");
  await sidebar.getByText("Apples.").waitFor();
  await keyboard.press("Enter");
  await transcript.getByText("Apples.").waitFor();

  await keyboard.press("ControlOrMeta+\\");
  await getsFocus(page.getByLabel("Your question"));
  await keyboard.press("ControlOrMeta+\\");
  await getsFocus(box);
  expect(await box.inputValue()).toBe("");
});
