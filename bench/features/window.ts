// The window's speed with long sessions, in real Chromium.
import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import type { Api } from "../../src/protocol/methods.ts";
import { MESSAGES_A_TURN, writeLongSession } from "../../test/browser/long-session.ts";
import { launchChromium } from "../../test/support/browser.ts";
import { drips, type ScriptedModel, startModel } from "../../test/support/model.ts";
import { timeUntil } from "../support/frames.ts";
import { saveModel, serve } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median, p95 } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const SIZES = [10_000, 100_000];
const ROUNDS = 7;
const STREAMS = 5;
const TYPED = "the quick brown fox jumps over the lazy dog ".repeat(3);
const PARAGRAPH = "Each **total** is summed once by `reduce`, and then rounded to the nearest cent.\n\n";
const REPLY = `${PARAGRAPH.repeat(4)}\`\`\`js\n${"const total = sum(items);\n".repeat(6)}\`\`\`\n\n`.repeat(100);

async function openTimes(page: Page, size: number) {
  const item = (title: string) => page.locator(".session-item .side-main", { hasText: new RegExp(`^${title}`) });
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await item("Short").click();
    await page.getByText("Answer 1.", { exact: false }).waitFor();
    times.push(
      await timeUntil(page, () => item(`${size} messages`).click(), ".column", `Answer ${size / MESSAGES_A_TURN}.`),
    );
  }
  return times;
}

/** Each query has one hit, far from the others. The time runs until that row has been loaded, unfolded and drawn. */
async function findTimes(page: Page) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const query = `marker-${50 + round * 100}-end`;
    await page.keyboard.press("ControlOrMeta+F");
    times.push(await timeUntil(page, () => page.keyboard.insertText(query), "[data-found]", query));
    await page.keyboard.press("Escape");
  }
  return times;
}

/** From each key going down until its frame is drawn, while the open session and four others stream. */
async function echoTimes(page: Page, api: Api, model: ScriptedModel, workspace: string) {
  const box = page.getByRole("textbox", { name: "Message" });
  const expected = model.requests.length + STREAMS;
  await box.fill("Go on");
  await box.press("Enter");
  for (let count = 1; count < STREAMS; count++) {
    const { id } = await api["session/create"]({ workspace });
    await api["turn/send"]({ session: id, text: "Stream", key: randomUUID() });
  }
  await model.received(expected);
  await page.locator("[aria-busy] .code-block").first().waitFor();

  const times = await page.evaluateHandle(() => {
    const times: number[] = [];
    addEventListener("keydown", ({ timeStamp }) => {
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
    });
    return times;
  });
  await box.pressSequentially(TYPED, { delay: 60 });
  const running = (await api["session/list"]({})).filter(({ status }) => status === "running");
  if (running.length !== STREAMS) throw new Error(`Only ${running.length} sessions were still streaming.`);
  const elements = await page.locator("*").count();
  for (const { id } of running) await api["turn/stop"]({ session: id });
  return { echoes: await times.jsonValue(), elements };
}

async function measure(size: number) {
  using place = newPlace();
  const { workspace, home } = place;
  await writeLongSession(workspace, home, size, `${size} messages`);
  await writeLongSession(workspace, home, MESSAGES_A_TURN, "Short");

  await using model = await startModel(() => drips(REPLY, 20));
  saveModel(home, model.url);
  await using engine = await serve(place);
  const { api, address } = engine;

  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, locale: "en-US" });
  await page.goto(address);
  const opens = await openTimes(page, size);
  const finds = await findTimes(page);
  const { echoes, elements } = await echoTimes(page, api, model, workspace);
  return [opens[0], median(opens), median(finds), median(echoes), p95(echoes), elements];
}

const MEASURES = [
  ["Open, first time, ms", "300"],
  ["Open, median, ms", "300"],
  ["Find and show, median, ms", "200 at 10,000"],
  ["Key echo, median, ms", "50"],
  ["Key echo, 95th percentile, ms", "50"],
  ["Elements in the page", "bounded"],
];

const columns: number[][] = [];
for (const size of SIZES) columns.push(await measure(size));
const heading = ["Messages", ...SIZES.map((size) => figure(size)), "Target"];
const rows = MEASURES.map(([name, target], index) => [name, ...columns.map((column) => figure(column[index])), target]);
console.log(table([heading, ...rows]));
