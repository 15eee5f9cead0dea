import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { COMMENTS, echo, pair, TEAM } from "../lark/support.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";
import { APP, DOCUMENT, startLark } from "../support/lark.ts";
import { fails } from "../support/model.ts";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const press = (scope: Pick<Page, "getByRole">, name: string) =>
  scope.getByRole("button", { name, exact: true }).click();

async function choose(page: Page, field: string, option: string) {
  await page.getByRole("combobox", { name: field, exact: true }).click();
  await page.getByRole("option", { name: option }).click();
}

async function openGoal(scene: BrowserScene = {}) {
  const lark = await startLark();
  onTestFinished(lark.close);
  const window = await openWindow({ script: echo, ...scene });
  const { page, api, workspace } = window;
  const { id: goal } = await api["goal/create"]({ objective: "Split the bill", workspace, check: "true" });
  await api["goal/session"]({ goal });
  await page
    .getByRole("navigation")
    .getByRole("button", { name: /Split the bill 0/ })
    .click();
  return { ...window, lark, goal };
}

test("an app is added, repaired and paired, and a message from its chat shows where it came from", async () => {
  const { page, lark } = await openGoal();
  lark.scopes.delete("wiki:node:read");
  await press(page, "Connect to Lark");
  await choose(page, "Service", "A private deployment");
  await page.getByLabel("Address").fill(lark.url);
  await page.getByLabel("App ID").fill(APP.id);
  await page.getByLabel("App Secret").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("App Secret").fill(APP.secret);
  await page.keyboard.press("Enter");

  const repair = page.getByRole("link", { name: "Add in the console" });
  expect(decodeURIComponent((await repair.getAttribute("href")) ?? "")).toContain("wiki:node:read");
  await press(page, "Pair");
  const code = await page.getByText(/^LH-/).innerText();
  lark.scopes.add("wiki:node:read");
  await press(page, "Check again");
  await page.getByText("12 of 12 granted").waitFor();
  await lark.until(() => lark.stats.pings.length);
  await lark.say(code, { chat: "oc_direct", direct: true, mention: false });

  await page.getByRole("combobox", { name: "Chat", exact: true }).getByText("Team").waitFor();
  await press(page, "Attach");
  await region(page, "Team").getByText("Listening").waitFor();
  await page.keyboard.press("Escape");
  await lark.say("How far are you?");
  await page.getByText("re: How far are you?").waitFor();
  await page.getByRole("button", { name: "Lark: Listening", exact: true }).and(page.locator(":focus")).waitFor();
  expect(await page.getByText("From Lark").count()).toBe(1);
});

test("a mistyped thread is refused in the person's language, and the form keeps what was typed", async () => {
  const window = await openGoal({ context: { locale: "zh-CN" } });
  const { page, lark, api } = window;
  await pair(lark, window);
  await press(page, "连接飞书");
  await choose(page, "聊天", "其他聊天或某个话题…");
  await page.getByLabel("聊天 ID").fill("oc_team");
  for (const [topic, words] of [
    ["om_typo", "飞书里没有消息“om_typo”。请填写话题首条消息的 ID"],
    ["第一条", "请使用飞书给出的 ID"],
  ]) {
    await page.getByLabel("话题（可选）").fill(topic);
    await press(page, "连接");
    await page.getByRole("alert").getByText(words).waitFor();
  }

  await page.getByLabel("话题（可选）").fill(lark.write("Root"));
  await press(page, "连接");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await expect.poll(() => api["connector/list"]({}), { timeout: 20_000 }).toHaveLength(1);
});

test("people are listed, and what waits is taken back, retried, discarded and detached", async () => {
  const window = await openGoal();
  const { page, api, lark, goal } = window;
  await pair(lark, window);
  const { id: connection } = await api["connector/attach"]({ goal, source: TEAM, ingress: "async_inbox" });
  await press(page, "Lark: Listening");
  await lark.say("Let me in", { from: "ou_guest" });
  await page.getByText("sender not listed × 1").waitFor();
  await page.getByRole("checkbox", { name: "May command: ou_guest" }).check();
  await choose(page, "Answer", "In a thread");
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  const { policy } = await api["connector/detail"]({ connection });
  expect(policy).toMatchObject({ speakers: ["ou_guest"], approvers: [], reply: "topic_reply", ingress: "async_inbox" });

  await lark.say("Round to the cent", { from: "ou_guest" });
  await press(region(page, "Pending"), "Take back");
  await press(region(page, "Set aside"), "Retry");
  await press(region(page, "Pending"), "Take back");
  await region(page, "Set aside").getByText("Taken back").waitFor();
  await lark.say("And add a tip");
  await region(page, "Pending").getByText("And add a tip").waitFor();
  await press(page, "Discard");
  await region(page, "Set aside").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await press(page, "Lark: Listening, 1 pending");

  await press(page, "Detach");
  const question = page.getByRole("dialog", { name: "Detach from Team?" });
  await question.getByText("This deletes 1 unsettled message.").waitFor();
  await press(question, "Detach");
  await page.getByRole("button", { name: "Attach", exact: true }).waitFor();
  expect(await api["connector/list"]({})).toEqual([]);
});

test("limits are checked and saved, and a later save does not undo what was changed elsewhere", async () => {
  const window = await openGoal();
  const { page, api, lark, goal } = window;
  await pair(lark, window);
  const { id: connection } = await api["connector/attach"]({ goal, source: TEAM, speakers: ["ou_guest"] });
  await press(page, "Lark: Listening");
  await page.getByLabel("Messages in the queue").fill("1001");
  await page.getByText("Give a whole number from 1 to 1,000.").waitFor();
  expect(await page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);
  expect(await page.getByLabel("Messages in 24 hours").count()).toBe(0);
  await page.getByLabel("Messages in the queue").fill("５");
  await press(page, "Save");
  await page.getByText("Saved").waitFor();

  await page.getByLabel("Minutes that one may wait").fill("1,440");
  await api["connector/configure"]({ connection, speakers: [] });
  await page.getByRole("checkbox", { name: "May command: ou_guest", checked: false }).waitFor();
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  const { policy } = await api["connector/detail"]({ connection });
  expect(policy).toMatchObject({ queue_limit: 5, queue_minutes: 1440, speakers: [] });
});

test("a host with only a queue is offered that queue, a missing scope its link, and a daily limit", async () => {
  const window = await openGoal();
  const { page, api, lark, goal } = window;
  lark.scopes.delete("im:message.group_msg");
  await pair(lark, window);
  await api["attach/worker"]({ goal, surface: "editor", session: "s-1" });
  await page.getByText("Waiting for the host").waitFor();
  await press(page, "Connect to Lark");
  await choose(page, "Listen to", "Everything");
  await press(page, "Attach");
  const link = page.getByRole("alert").getByRole("link", { name: "Open the console" });
  expect(decodeURIComponent((await link.getAttribute("href")) ?? "")).toMatch(/scopes=im:message\.group_msg$/);

  await choose(page, "Listen to", "Mentions and replies");
  await press(page, "Attach");
  await page.getByLabel("Messages in 24 hours").fill("7");
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  const [{ id: connection }] = await api["connector/list"]({});
  const { policy } = await api["connector/detail"]({ connection });
  expect(policy).toMatchObject({ ingress: "session_queue", daily_limit: 7 });
});

test("a pairing code comes into sight, and goes when it has expired", async () => {
  const { page, api, lark } = await openGoal();
  lark.scopes.clear();
  await api["lark/add"]({ app: APP.id, secret: APP.secret, domain: lark.url });
  await page.clock.install();
  await press(page, "Connect to Lark");
  await press(page, "Pair");
  const box = await page.getByText(/^LH-/).boundingBox();
  const dialog = await page.getByRole("dialog").boundingBox();
  expect((box?.y ?? Number.NaN) + (box?.height ?? 0)).toBeLessThan((dialog?.y ?? 0) + (dialog?.height ?? 0));

  await page.clock.fastForward("10:01");
  await page.getByText("Not paired").waitFor();
  expect(await page.getByText(/^LH-/).count()).toBe(0);
});

test("in Chinese, a document's edit counts once it is accepted, and its comments are attached apart", async () => {
  const window = await openGoal({ context: { locale: "zh-CN", colorScheme: "dark" } });
  const { page, api, lark, goal } = window;
  await pair(lark, window);
  await press(page, "连接飞书");
  await page.getByRole("tab", { name: "文档", exact: true }).click();
  await page.getByLabel("文档链接").fill(`https://example.feishu.cn/docx/${DOCUMENT}`);
  await page.keyboard.press("Enter");
  await page.getByText("第 1 版").waitFor();
  lark.edit("Bills are split to the yuan.");
  await press(page, "检查更新");
  await page.getByText("已有新版本").waitFor();
  await press(page, "接受最新版本");
  await page.getByText("第 2 版").waitFor();
  expect(await api["material/list"]({ goal })).toMatchObject([{ revision: 2, freshness: "current" }]);

  await page.getByRole("tab", { name: "文档评论" }).click();
  await page.getByLabel("文档链接").fill("nonsense");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("文档已删除，或不存在。").waitFor();
  expect(await api["connector/list"]({})).toEqual([]);
  await page.getByLabel("文档链接").fill(DOCUMENT);
  await page.keyboard.press("Enter");
  await region(page, DOCUMENT).getByText("监听中").waitFor();
  await lark.comment("这里要改", { quote: "Bills" });
  await region(page, "待处理").getByText("这里要改").waitFor();
  // The language is the browser's, of which the engine knows only through the window.
  expect(lark.posts()[0].text).toContain("配对成功");
});

test("a replaced session holds the queue until it is rebound, by keyboard", async () => {
  const window = await openGoal();
  const { page, api, lark, goal } = window;
  await pair(lark, window);
  await api["connector/attach"]({ goal, source: TEAM, ingress: "session_queue" });
  await page.getByRole("button", { name: "Lark: Listening" }).waitFor();
  await api["goal/rebind"]({ goal, new_session: true });
  await api["goal/session"]({ goal });
  await lark.say("Still there?");
  await page.getByRole("button", { name: "Lark: Held up, 1 pending" }).press("Enter");
  await page.getByRole("button", { name: "Rebind, and deliver the queue" }).press("Enter");
  expect(await lark.until(() => lark.posts()[1])).toMatchObject({ text: "re: Still there?" });
});

test("the header gives each connection's terms, and failed and passed-over comments are seen and brought in", async () => {
  let isKeyGood = false;
  const window = await openGoal({ script: (request) => (isKeyGood ? echo(request) : fails(401)) });
  const { page, api, lark, goal } = window;
  await pair(lark, window);
  await api["connector/attach"]({ goal, source: TEAM, fallback: "session_queue" });
  await api["connector/attach"]({ goal, source: COMMENTS, ingress: "session_queue" });
  await lark.comment("Add euros", { quote: "cent" });
  await lark.comment("A typo here", { quote: "cent", mention: false });
  await page.getByText("Lark chat: Mentions and replies · At once · If not, queue it for a turn").waitFor();
  await page.getByText("Lark comments: Mentions and replies · After its current turn · 1 passed over").waitFor();

  await press(page, "Lark: Listening, 1 set aside");
  await region(page, "Set aside").getByText(/401/).waitFor();
  await region(page, "Passed over").getByText("A typo here").waitFor();
  isKeyGood = true;
  await press(page, "Retry");
  await choose(page, "Listen to", "Everything");
  await press(page, "Save");
  await region(page, "Passed over").waitFor({ state: "detached" });
  await lark.until(() => lark.remarks().length === 2);
});
