import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calls, fails, type ModelRequest, says, stalls, startModel } from "../support/model.ts";
import { openChat } from "./chat.ts";

const SOON = { timeout: 20_000 };
const SLOW = { timeout: 120_000 };
const HALTED = { name: "Halted before it finished" };

const lastWords = ({ messages }: ModelRequest) => messages.at(-1)?.content;

test("a session that waits for a slot has its title at once, and a new session is new", SLOW, async () => {
  const chat = await openChat({ script: () => stalls() });
  const { page, api, send, say, workspace, model, sidebar, box, button, restart } = chat;
  await box.waitFor();
  for (let count = 1; count <= 5; count++) await send((await api["session/create"]({ workspace })).id, `Job ${count}`);
  await model.received(5);
  await say(`Translate the manual${", page by page".repeat(5)}, into Welsh`);
  await page.getByRole("heading", { name: "Translate the manual" }).waitFor();
  await box.press("Escape");
  await button("Send now").waitFor();

  const after = await restart();
  expect(await after.api["session/search"]({ query: "welsh" })).toHaveLength(1);
  await sidebar.getByRole("button", { name: "New session", exact: true }).click();
  await page.getByRole("heading", { name: "New session" }).waitFor();
  await say("Something else");
  await model.received(6);
  expect(model.requests[5].messages.slice(1)).toEqual([{ role: "user", content: "Something else" }]);
});

test.each([
  ["Continue", [expect.stringMatching(/asks you to continue/), "Publish", "Announce"]],
  ["a new message", ["Use pnpm", "Publish", "Announce"]],
  ["Send now", ["Publish", "Announce"]],
])("after Stop and %s, each queued message has its own turn", async (way, heard) => {
  const { page, say, box, button, transcript, model, reaches, session } = await openChat({ script: [stalls("Busy")] });
  await say("Build it");
  await transcript.getByText("Busy").waitFor();
  for (const words of ["Publish", "Announce"]) await say(words, "Alt+Enter");
  await page.getByText("After this turn").nth(1).waitFor();
  await box.press("Escape");
  await button("Continue").waitFor();

  await (way === "a new message" ? say("Use pnpm") : button(way).click());
  await model.received(heard.length + 1);
  await reaches(session, "idle", "unread");
  expect(model.requests.slice(1).map(lastWords)).toEqual(heard);
  expect(model.requests.slice(1).map(({ messages }) => messages.at(-2)?.role)).not.toContain("user");
});

test("after a restart the old tab says to open the new address, and keeps the words", async () => {
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  const { page, box, say, api, session, restartBehindPage } = await openChat({ context });
  await box.fill("Typed before");
  await expect.poll(() => api["draft/list"]({}), SOON).toEqual({ [session]: "Typed before" });
  const address = await restartBehindPage();
  await page.getByText(/open the new address/).waitFor();
  await say("Typed before, and after");
  const queued = page.getByRole("list", { name: "Queued messages" });
  await queued.getByText("Not sent yet").waitFor();
  await queued.getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()"), SOON).toBe("Typed before, and after");

  const asked: string[] = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  await page.goto(address);
  expect([asked, await box.inputValue()]).toEqual([["beforeunload"], "Typed before"]);
});

test("sessions halted by a limit or a refused key are marked, and wait on Needs you", async () => {
  const { page, api, turn, workspace, sidebar, model } = await openChat({
    config: { maxSteps: 1 },
    script(request) {
      const task = request.messages[1]?.content;
      if (task === "Refused") return fails(401);
      const goesOn = task === "Long" && !lastWords(request)?.includes("continue");
      return goesOn ? calls("list_dir", { path: "." }) : says("All done.");
    },
  });
  for (const task of ["Short", "Long", "Refused"]) await turn((await api["session/create"]({ workspace })).id, task);
  await sidebar.getByRole("button", { name: "Needs you 2" }).click();
  expect(await sidebar.getByRole("img", HALTED).count()).toBe(2);

  const [long, refused] = ["Long", "Refused"].map((name) => page.getByRole("article", { name }));
  await long.getByText("Paused at the limit of 1 step a turn.").waitFor();
  await refused.getByText("The service refused the API key.").waitFor();
  await refused.getByRole("button", { name: "Dismiss" }).click();
  await long.getByRole("button", { name: "Continue" }).click();
  await model.received(5);
  await page.getByText("Nothing needs you").waitFor();
  expect(await sidebar.getByRole("img", HALTED).count()).toBe(0);
});

test.each(["SIGKILL", "SIGTERM"] as const)("a turn that %s cuts short is marked, unlike a Stop", async (signal) => {
  const chat = await openChat({ script: () => stalls("Busy") });
  const { api, send, say, workspace, sidebar, transcript, model, restart } = chat;
  await say("Shown");
  const [unseen, stopped] = [await api["session/create"]({ workspace }), await api["session/create"]({ workspace })];
  await Promise.all([send(unseen.id, "Unseen"), send(stopped.id, "Unwanted"), model.received(3)]);
  await api["turn/stop"]({ session: stopped.id });

  await restart(signal);
  await transcript.getByText("Longhaul closed during this turn.").waitFor();
  await sidebar.getByRole("button", { name: "Needs you 2" }).waitFor();
  await sidebar.getByRole("button", { name: `${HALTED.name} Unseen` }).waitFor();
});

test("a background command shows its output as it comes and its ending, and the model is told", SLOW, async () => {
  const server = `const { existsSync } = require("fs");
    console.log("listening");
    setInterval(() => {
      if (existsSync("hit")) console.log("GET /health");
      if (existsSync("die")) { console.error("out of memory"); process.exit(3); }
    }, 200);`;
  const start = calls("shell", { command: "node server.cjs", background: true });
  const { page, say, button, transcript, workspace, model, restart } = await openChat({
    files: { "server.cjs": server },
    script: [start, says("It is up."), start, says("Up again.")],
  });
  await say("Serve");
  await button("Allow this turn").click();
  await transcript.getByText("It is up.").waitFor();
  const list = page.getByRole("list", { name: "In the background" });
  await list.getByRole("button", { name: "node server.cjs", exact: true }).click();
  await list.getByRole("log").getByText("listening").waitFor();
  writeFileSync(join(workspace, "hit"), "");
  await list.getByRole("log").getByText("GET /health").waitFor();

  writeFileSync(join(workspace, "die"), "");
  await list.getByText("Exit 3").waitFor();
  await list.getByRole("log").getByText("out of memory").waitFor();
  await transcript.getByText("Exit 3").waitFor();
  expect([await transcript.getByText("In the background").count(), model.requests.length]).toEqual([0, 2]);

  await restart();
  await transcript.getByRole("button", { name: /Exit 3/ }).click();
  await transcript.getByRole("log").getByText("out of memory").waitFor();
  writeFileSync(join(workspace, "server.cjs"), "setInterval(() => {}, 1000)");
  await say("Is it up?");
  await button("Allow this turn").click();
  await transcript.getByText("Up again.").waitFor();
  expect(model.requests[2].messages.at(-2)?.content).toMatch(/bg1 \(node server.cjs\).*exit code 3.*out of memory/s);
  expect(lastWords(model.requests[3])).toMatch(/background command bg2/);
  await transcript.getByRole("button", { name: "Background command ended node server.cjs Exit 3" }).waitFor();
});

test("a silent service is named, and is asked again under the same Allow this turn", SLOW, async () => {
  const write = (path: string) => calls("write_file", { path, content: "x" });
  const { page, say, button, transcript, model, workspace } = await openChat({
    script: [write("a"), stalls(), write("b"), says("Here I am."), write("c")],
  });
  await say("Hello");
  await button("Allow this turn").click();
  await transcript.getByText(/Nothing has come from the model for/).waitFor({ timeout: 60_000 });
  await page.locator("header").getByText("Waiting for the service").waitFor();
  await say("And another", "Alt+Enter");
  await button("Try again now").click();
  await transcript.getByText("Here I am.").waitFor();
  expect(model.requests[2].messages).toEqual(model.requests[1].messages);
  await page.getByText("It changes c.").waitFor();
  expect(readdirSync(workspace)).toEqual(["a", "b"]);
});

test("a corrected address reaches the turn that is retrying the dead one", SLOW, async () => {
  const { api, say, transcript, model, sidebar } = await openChat();
  await using other = await startModel([says("Reached.")]);
  await model.close();
  await say("Hello");
  await transcript.getByRole("button", { name: "Settings" }).waitFor();
  await api["model/save"]({ name: "test", profile: { baseUrl: other.url, model: "scripted" } });
  await transcript.getByText("Reached.").waitFor({ timeout: 60_000 });
  expect(other.requests.map(lastWords)).toEqual(["Hello"]);
  expect(await sidebar.getByRole("img", HALTED).count()).toBe(0);
});

test("typing in the message box answers a waiting question, and Alt+Enter still queues", async () => {
  const script = [calls("ask_user", { question: "Which colour?", options: ["Red", "Blue"] })];
  const { page, say, model } = await openChat({ script });
  await say("Paint it");
  await page.getByPlaceholder("Answer the question above").waitFor();
  await say("Then dry it", "Alt+Enter");
  await say("Green");
  await model.received(3);
  expect(model.requests.slice(1).map(({ messages }) => messages.at(-1))).toMatchObject([
    { role: "tool", content: "Green" },
    { role: "user", content: "Then dry it" },
  ]);
});

test("forks and rewinds are numbered, and a double click makes one", async () => {
  const { page, say, button, transcript, api } = await openChat();
  await say("Plan the trip");
  await transcript.getByText(/tokens · \$/).waitFor();
  await button("Fork from here").last().dblclick();
  await page.getByRole("heading", { name: "Plan the trip (2)" }).waitFor();
  await button("Rewind to here").first().click();
  await button("Rewind").dblclick();
  await page.getByRole("heading", { name: "Plan the trip (3)", includeHidden: true }).waitFor();
  expect(await api["session/list"]({})).toHaveLength(3);
});

test("a tab that was cut off learns that its draft was sent elsewhere", async () => {
  const { box, api, session, dropConnection } = await openChat({ flaky: true });
  await box.fill("Half a thought");
  await expect.poll(() => api["draft/list"]({}), SOON).toEqual({ [session]: "Half a thought" });
  await dropConnection(() => api["draft/set"]({ key: session, text: "" }));
  await expect.poll(() => box.inputValue(), SOON).toBe("");
});

test("a draft's files and images outlast a reload, and once it is sent it leaves every tab", SLOW, async () => {
  const { page, box, button, address, api, session, model } = await openChat();
  await box.fill("Look at these");
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 200 } });
  await page.locator("input[type=file]").setInputFiles([
    { name: "shot.png", mimeType: "image/png", buffer },
    { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") },
  ]);
  await expect.poll(async () => (await api["draft/list"]({}))[session], SOON).toContain("notes.txt");
  await page.reload();
  await button("Remove image 1").waitFor();
  expect(await box.inputValue()).toBe("Look at these");

  const second = await page.context().browser().newPage({ locale: "en-US" });
  await second.goto(address);
  await second.getByText("notes.txt").waitFor();
  await box.press("Enter");
  await model.received(1);
  expect(lastWords(model.requests[0])).toMatchObject([
    { text: expect.stringMatching(/^Look at.*notes.txt/s) },
    { type: "image_url" },
  ]);
  await expect.poll(() => second.getByRole("textbox", { name: "Message" }).inputValue(), SOON).toBe("");
  expect(await second.getByRole("button", { name: /^Remove/ }).count()).toBe(0);
});
