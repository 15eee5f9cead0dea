import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { calls, says, stalls } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";
import { openChat } from "./chat.ts";

/** Types the query, and waits until the bar counts `count` and as many are marked. */
async function finds(page: Page, query: string, count: number) {
  await page.keyboard.press("ControlOrMeta+F");
  const field = page.getByRole("textbox", { name: "Find in this view" });
  await field.fill(query);
  const counted = () => page.locator(".find-bar output").innerText();
  await expect.poll(counted, { message: query }).toMatch(count ? `${count} of ${count}` : /^No/);
  await expect.poll(() => page.evaluate(() => CSS.highlights.get("found").size), { message: query }).toBe(count);
}

function marksAreInView(page: Page) {
  return page.evaluate(() =>
    [...CSS.highlights.get("found")].every((range) => {
      const { left, top, width, height } = range.getBoundingClientRect();
      return document.elementFromPoint(left + width / 2, top + height / 2)?.contains(range.startContainer);
    }),
  );
}

const ANSWER = `Run \`npm test\` and read [the guide](https://example.com/hidden). It is **un**believable,
wrapped R&amp;D. **注意：**请检查 <b>tag</b>

| left | right |
|---|---|
| one | two |

\`\`\`js
const kept = a[0](1) ** 2;
\`\`\``;

test("find counts and marks what an answer shows, not its source, also while it streams", async () => {
  const { page, say, transcript } = await openChat({ script: [says(ANSWER), stalls("Now **run** npm test again ")] });
  await say("Go");
  await transcript.getByRole("table").waitFor();
  for (const query of ["Run npm test", "read the guide.", "unbelievable, wrapped R&D", "注意：请检查", "<b>tag"])
    await finds(page, query, 1);
  for (const query of ["hidden", "**un", "onetwo", "`"]) await finds(page, query, 0);
  await finds(page, "kept = a[0](1) **", 1);

  await say("More");
  await transcript.getByText("again").waitFor();
  await finds(page, "run npm test", 2);
});

test("a match deep in a skill's body, or late in a long question, is counted and brought into view", async () => {
  const filler = "A line of filler.\n".repeat(150);
  const { page, say, transcript } = await openChat({
    files: { ".agents/skills/tidy/SKILL.md": `---\nname: tidy\ndescription: Tidies.\n---\n${filler}walrus\n${filler}` },
  });
  await say(`/tidy ${filler.repeat(3)} narwhal`);
  await transcript.getByText("Done.").waitFor();
  await finds(page, "walrus", 1);
  await expect.poll(() => marksAreInView(page)).toBe(true);

  await page.keyboard.press("ControlOrMeta+Shift+Y");
  await page.locator(".question").waitFor();
  await finds(page, "narwhal", 1);
  await expect.poll(() => marksAreInView(page)).toBe(true);
});

test("a deferred report counts once", async () => {
  const dispatch = calls("subagent", { type: "explore", delivery: "deferred", task: "Look" });
  const { page, say, transcript } = await openChat({ script: byRole([dispatch], () => says("One walrus.")) });
  await say("Send someone");
  await transcript.locator(".receipt").waitFor();
  await finds(page, "walrus", 1);
});

test("session search finds the person's answers and reasons, and an answer as it is shown", async () => {
  const { page, say, button, transcript, sidebar } = await openChat({
    script: [
      calls("ask_user", { question: "Which?", options: ["The walrus", "Another"] }),
      calls("write_file", { path: "a.txt", content: "a" }),
      says("Run `npm test` now."),
    ],
  });
  await say("Go");
  await button("The walrus").click();
  await page.getByLabel("Reason to deny").fill("Ask the narwhal");
  await button("Deny").click();
  await transcript.getByText("npm test").waitFor();

  await page.keyboard.press("ControlOrMeta+P");
  for (const excerpt of ["The walrus", "Ask the narwhal", "Run npm test now."]) {
    await sidebar.locator("input").fill(excerpt.toLowerCase());
    await sidebar.getByText(excerpt, { exact: true }).waitFor();
  }
});
