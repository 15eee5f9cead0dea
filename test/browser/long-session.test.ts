import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { drips } from "../support/model.ts";
import { openChat } from "./chat.ts";
import { writeLongSession } from "./long-session.ts";

const MAX_ELEMENTS = 1500;
const PATIENT = { timeout: 15_000 };

function openLong(messages: number, scene = {}) {
  return openChat({ prepare: ({ workspace, home }) => writeLongSession(workspace, home, messages), ...scene });
}

/** The text of each message that the reader can see, with its distance from the top of the window. */
function inView(transcript: Locator) {
  return transcript.evaluate((element) => {
    const frame = element.getBoundingClientRect();
    return [...element.querySelectorAll("article")]
      .map((article) => ({ text: article.textContent.slice(0, 16), box: article.getBoundingClientRect() }))
      .filter(({ box }) => box.bottom > frame.top && box.top < frame.bottom)
      .map(({ text, box }) => `${text} @${Math.round(box.top)}`);
  });
}

/** What is in view, once it has stayed the same for a few frames. */
async function settled(transcript: Locator) {
  for (;;) {
    const before = await inView(transcript);
    for (let frame = 0; frame < 12; frame++) await transcript.evaluate(() => new Promise(requestAnimationFrame));
    if (before.length > 0 && before.join() === (await inView(transcript)).join()) return before;
  }
}

test("frozen-ui: 10,000 messages keep the DOM bounded, updates small, and find reaches rows off screen", async () => {
  const { page, box, say, transcript, events } = await openLong(10_000, {
    script: [drips(`${"word ".repeat(80)}fin`)],
  });
  await transcript.getByText("Answer 1000.").waitFor();
  await say("More");
  await box.pressSequentially("typed while it streams");
  await transcript.getByText(/word fin$/).waitFor();
  expect(await box.inputValue()).toBe("typed while it streams");
  expect(Math.max(...events.map((event) => JSON.stringify(event).length))).toBeLessThan(2000);

  await page.keyboard.press("ControlOrMeta+F");
  await page.keyboard.insertText("MARKER-7-end");
  await page.getByText("1 of 1", { exact: true }).waitFor();
  const markIsInView = () =>
    transcript.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      const marks = [...CSS.highlights.get("found")].map((range) => range.getBoundingClientRect());
      return marks.some((mark) => mark.top >= top && mark.bottom <= bottom);
    });
  await expect.poll(markIsInView, PATIENT).toBe(true);
  expect(await page.locator("*").count()).toBeLessThan(MAX_ELEMENTS);

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Jump to latest" }).click();
  await transcript.getByText(/word fin$/).waitFor();
});

test("the line being read stays still while the session grows, and after a look at another", async () => {
  const { page, transcript, turn, session, button, sidebar } = await openLong(1000);
  // The place must be kept however long the history takes to come.
  await page.routeWebSocket(/\/socket/, (socket) => {
    const engine = socket.connectToServer();
    socket.onMessage((frame) => setTimeout(() => engine.send(frame), frame.includes("history/open") ? 400 : 0));
  });
  await page.reload();
  await transcript.getByText("Answer 100.").hover();
  await page.mouse.wheel(0, -900);
  await button("Jump to latest").waitFor();
  const reading = await settled(transcript);

  await turn(session, "Meanwhile");
  expect(await settled(transcript)).toEqual(reading);

  await sidebar.getByRole("button", { name: "New session", exact: true }).click();
  await page.getByRole("heading", { name: /^What should be done/ }).waitFor();
  await sidebar.getByRole("button", { name: /^A long session/ }).click();
  await expect.poll(() => inView(transcript), PATIENT).toEqual(reading);
});

test("scrolling up pages all the way back, in order", async () => {
  const { page, transcript } = await openLong(600);
  await transcript.getByText("Answer 60.").hover();
  const seen: number[] = [];
  while (seen.at(-1) !== 1) {
    await page.mouse.wheel(0, -1500);
    seen.push(Number(/\d+/.exec((await settled(transcript))[0])));
  }
  const strides = seen.slice(1).map((turn, index) => seen[index] - turn);
  expect(Math.min(...strides)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...strides)).toBeLessThan(10);
});

test("questions only, and the rail, lead back to a question, which keeps its place", async () => {
  const { page, transcript, button, sidebar } = await openLong(3000);
  const rail = page.getByRole("navigation", { name: "Jump to a question" });
  await button("Questions only").click();
  await page.keyboard.press("ControlOrMeta+F");
  await page.keyboard.insertText("Question 150:");
  await page.getByRole("region", { name: "Your questions" }).getByText("Question 150:").click();
  await expect.poll(async () => (await inView(transcript)).join(), PATIENT).toMatch(/^Question 150:/);

  const reading = await settled(transcript);
  await sidebar.getByRole("button", { name: "New session", exact: true }).click();
  await page.getByRole("heading", { name: /^What should be done/ }).waitFor();
  await sidebar.getByRole("button", { name: /^A long session/ }).click();
  await expect.poll(() => inView(transcript), PATIENT).toEqual(reading);

  await rail.getByRole("button", { name: "Question 1:" }).click();
  await expect.poll(async () => (await inView(transcript)).join(), PATIENT).toMatch(/^Question 1:/);
});
