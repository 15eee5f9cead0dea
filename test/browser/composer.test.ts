import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { calls, says, stalls } from "../support/model.ts";
import { openChat } from "./chat.ts";

/** The two ways in which browsers mark a key that belongs to an input method. */
async function pressWhileComposing(field: Locator, key: string) {
  await field.dispatchEvent("keydown", { key, isComposing: true });
  await field.dispatchEvent("keydown", { key, keyCode: 229 });
}

test("lost-input: words sent during a batch show as queued, survive a crash and reach the model once", async () => {
  const script = [calls("write_file", { path: "a.txt", content: "a" }), says("好的。")];
  const { page, say, button, transcript, model, restart } = await openChat({ script });
  const queued = page.getByRole("list", { name: "Queued messages" });
  await say("Set it up");
  await button("Allow this turn").waitFor();
  await say("改用 pnpm");
  await queued.getByText("After this step").waitFor();

  await restart();
  await transcript.getByText("Longhaul closed during this turn.").waitFor();
  await queued.getByText("改用 pnpm").waitFor();
  await button("Continue").click();

  await transcript.getByText("好的。").waitFor();
  const sent = model.requests.at(-1).messages;
  expect(sent.filter(({ content }) => content?.includes("改用 pnpm"))).toHaveLength(1);
  expect(sent.slice(-2).map(({ role }) => role)).toEqual(["tool", "user"]);
  expect(await queued.count()).toBe(0);
});

test("a queued message can be taken back into the composer, and Esc stops the turn", async () => {
  const { page, say, box, button, transcript, model } = await openChat({ script: [stalls("Working")] });
  await say("Start");
  await transcript.getByText("Working").waitFor();
  await say("Later", "Alt+Enter");
  await page.getByText("After this turn").waitFor();

  await button("Take back").click();
  await expect.poll(() => box.inputValue()).toBe("Later");
  await box.press("Escape");
  await transcript.getByText("Stopped.").waitFor();
  expect(model.requests).toHaveLength(1);
});

test("ime: keys that belong to an input method send, choose and stop nothing", async () => {
  const script = [calls("ask_user", { question: "哪个？" }), says("你好")];
  const { page, box, transcript, model, api } = await openChat({ script });
  await box.fill("你好");
  await pressWhileComposing(box, "Enter");
  expect(await box.inputValue()).toBe("你好");
  await box.press("Enter");

  const answer = page.getByLabel("Answer in your own words");
  await answer.fill("di yi");
  await pressWhileComposing(answer, "Enter");
  await pressWhileComposing(box, "Escape");
  await answer.fill("第一个");
  expect(await api["need/list"]({})).toHaveLength(1);
  await answer.press("Enter");
  await transcript.getByText(/tokens · \$/).waitFor();
  expect(model.requests.map(({ messages }) => messages.at(-1).content)).toEqual(["你好", "第一个"]);

  await page.keyboard.press("ControlOrMeta+F");
  const find = page.getByRole("textbox", { name: "Find in this view" });
  await find.fill("你好");
  await page.getByText("2 of 2").waitFor();
  await find.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await pressWhileComposing(find, "Escape");
  expect(await page.getByText("2 of 2").count()).toBe(1);
  await find.press("Enter");
  await page.getByText("1 of 2").waitFor();
});

test("@ completes a file, and the draft outlasts the engine", async () => {
  const files = { "docs/季度 报告.md": "", "src/main.ts": "" };
  const { page, box, api, session, restart } = await openChat({ files });
  await box.pressSequentially("请看@报告");
  await page.getByRole("option", { name: /季度 报告/ }).waitFor();
  await expect.poll(() => page.getByRole("option").count()).toBe(1);
  await box.press("Enter");
  const draft = '请看@"docs/季度 报告.md" ';
  expect(await box.inputValue()).toBe(draft);

  await expect.poll(() => api["draft/list"]({}), { timeout: 10_000 }).toEqual({ [session]: draft });
  await restart("SIGTERM");
  expect(await box.inputValue()).toBe(draft);
});

test("an image goes without words, and comes back to the box in a rewind", async () => {
  const { page, box, button, transcript, model, api } = await openChat({ script: [says("A window.")] });
  await box.waitFor();
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 200 } });
  const picture = { type: "image_url", image_url: { url: `data:image/png;base64,${buffer.toString("base64")}` } };
  await page.locator("input[type=file]").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer });
  await button("Image 1").waitFor();
  await button("Send").click();
  await transcript.getByText(/tokens · \$/).waitFor();
  expect(model.requests[0].messages.at(-1).content).toEqual([picture]);
  await page.getByRole("heading", { name: "Untitled" }).waitFor();

  await button("Rewind to here").first().click();
  await button("Rewind").click();
  await button("Done").click();
  await button("Remove image 1").waitFor();
  await button("Send").click();
  await model.received(2);
  expect(model.requests[1].messages.at(-1).content).toEqual([picture]);

  await button("New session").first().click();
  await expect.poll(() => api["session/list"]({})).toHaveLength(3);
});
