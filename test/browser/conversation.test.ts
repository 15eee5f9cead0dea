import { expect, test } from "vitest";
import { batch, calls, drips, fails, says, stalls, thinking } from "../support/model.ts";
import { openChat } from "./chat.ts";

test("an answer streams in as Markdown, and Stop keeps what came", async () => {
  const reply = stalls(
    thinking("Let me think.", says("**注意：**请检查\n\n```js\nconst a = 1;\n```\n\nStill **going")),
  );
  const { page, transcript, say, button } = await openChat({ script: [reply] });
  await say("Hello");

  await transcript.locator("strong", { hasText: "going" }).waitFor();
  expect(await transcript.locator("strong").allTextContents()).toEqual(["注意：", "going"]);
  await transcript.locator(".hljs-keyword", { hasText: "const" }).waitFor();
  await page.locator("header").getByText("Writing").waitFor();

  await button("Stop").click();
  await transcript.getByText("Stopped.").waitFor();
  expect(await transcript.getByText("请检查").count()).toBe(1);
});

test("a model's HTML stays text, and none of its addresses is loaded", async () => {
  const reply = says("<b id=raw>bold</b> ![chart](https://example.invalid/a.png) [run](javascript:void(0))");
  const { page, transcript, say, address } = await openChat({ script: [reply] });
  const requested: string[] = [];
  page.on("request", (request) => requested.push(new URL(request.url()).origin));
  await say("<i>mine</i>");

  await transcript.getByText("Image, not loaded: chart").waitFor();
  await transcript.getByText("<b id=raw>bold</b>").waitFor();
  await transcript.getByText("<i>mine</i>").waitFor();
  expect(await transcript.locator("img, b, i, a[href^=javascript]").count()).toBe(0);
  expect(requested.filter((origin) => origin !== new URL(address).origin)).toEqual([]);
});

test("calls fold to one row that keeps its failure count, across reasoning", async () => {
  const script = [
    batch(["read_file", { path: "a.txt" }], ["read_file", { path: "missing.txt" }]),
    thinking("One was missing.", calls("list_dir", { path: "." })),
  ];
  const { transcript, say, button } = await openChat({ script, files: { "a.txt": "alpha" } });
  await say("Look around");
  await transcript.getByText("Done.").waitFor();
  expect(await transcript.getByText("missing.txt").count()).toBe(0);

  await button(/^3 tools · 1 failed/).click();
  await button("Read missing.txt Failed").waitFor();
  await button("Read a.txt").click();
  await transcript.getByText("alpha").waitFor();
});

test("the step limit is a row with Continue", async () => {
  const script = [calls("list_dir", { path: "." }), calls("glob", { pattern: "*" }), says("Finished.")];
  const { transcript, say, button } = await openChat({ script, config: { maxSteps: 1 } });
  await say("Work");
  await transcript.getByText("Paused at the limit of 1 step a turn.").waitFor();

  await button("Continue").click();
  await transcript.getByText("Finished.").waitFor();
  expect(await button("Continue").count()).toBe(0);
});

test("a refused key and a wait each name their cause", async () => {
  const script = [fails(401), fails(429, { headers: { "retry-after": "50" } })];
  const { page, transcript, say, button } = await openChat({ script });
  await say("Hello");
  await transcript.getByText("The service refused the API key.").waitFor();

  await button("Try again").click();
  await transcript.getByText(/^Retry 1 in/).waitFor();
  await page.locator("header").getByText("Rate limited").waitFor();
});

test("an answer leads to its request, a selection to the explain pane, and the ring to the cost", async () => {
  const { page, transcript, say, button } = await openChat({ script: [says("Idempotent")] });
  await say("One word");
  await transcript.getByText(/tokens · \$/).waitFor();

  await button(/^Context and cost/).click();
  expect(await page.getByRole("dialog").textContent()).toMatch(/Cache hits.*Cost\$0\.\d+/);
  await page.keyboard.press("Escape");

  await transcript.getByText("Idempotent").dblclick({ position: { x: 8, y: 8 } });
  await button("Explain").click();
  await page.getByRole("complementary").getByText("Idempotent").waitFor();

  await button("Show the request behind this").click();
  await page.getByRole("button", { name: "Ledger", pressed: true }).waitFor();
});

test("Markdown too deep to parse shows as text, and the window lives on", async () => {
  const { transcript, say } = await openChat({ script: [says(`${">".repeat(6000)} bottom`), says("Still here.")] });
  await say("Quote");
  await transcript.getByText(/tokens · \$/).waitFor();
  await transcript.getByText("bottom").waitFor();
  await say("Again");
  await transcript.getByText("Still here.").waitFor();
});

test("the demo is labelled as scripted", async () => {
  const { page } = await openChat({ prepare: ({ api }) => api["demo/start"]({}) });
  await page.locator("header").getByText("Scripted demo").waitFor();
  await page.getByRole("button", { name: "Scripted model" }).waitFor();
});

test("a dropped connection catches up with nothing missing or doubled", async () => {
  const script = [says("First answer."), drips("Second answer."), says("Third answer.")];
  const { page, transcript, say, turn, session, dropConnection } = await openChat({ script, flaky: true });
  await say("One");
  await transcript.getByText(/tokens · \$/).waitFor();

  await dropConnection(async () => {
    await page.getByText("Reconnecting…").waitFor();
    await turn(session, "Two");
    await say("Three");
    await page.getByText("Not sent yet").waitFor();
  });

  await transcript.getByText("Third answer.").waitFor();
  await expect
    .poll(() => transcript.getByRole("article").allTextContents())
    .toEqual(["One", "First answer.", "Two", "Second answer.", "Three", "Third answer."]);
});

test("find counts a reply that is still arriving, and keeps its place when that is recorded", async () => {
  const script = [stalls(thinking("Where is the needle?", says("A needle, and a NEEDLE")))];
  const { page, transcript, say, api, session } = await openChat({ script });
  await say("Find the needle");
  await transcript.getByText("A needle, and a NEEDLE").waitFor();

  await page.keyboard.press("ControlOrMeta+F");
  await page.keyboard.type("needle");
  await page.getByText("4 of 4").waitFor();
  await transcript.locator("[data-found] .aside", { hasText: "Where is the needle?" }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("1 of 4").waitFor();

  // A stopped reply keeps its words, but not its reasoning.
  await api["turn/stop"]({ session });
  await page.getByText("1 of 3").waitFor();
  await transcript.locator("[data-found]", { hasText: "Find the needle" }).waitFor();
});

test("in Chinese, a fault and a warning read in Chinese and keep their raw cause", async () => {
  const { page, transcript, say } = await openChat({
    script: [fails(401, { message: "Incorrect API key" })],
    files: { "AGENTS.md": "x".repeat(70_000) },
    context: { locale: "zh-CN" },
  });
  await say("你好");

  await page.getByText(/AGENTS\.md：它超过了 64 KB。$/).waitFor();
  const fault = await transcript.getByRole("alert").innerText();
  expect(fault).toContain("服务的原话：HTTP 401, Incorrect API key");
  expect(fault).not.toContain("service");
});
