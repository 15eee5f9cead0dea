import { execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { making, obeys } from "../goals/support.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";
import { BIN } from "../support/cli.ts";
import { environmentFor } from "../support/engine.ts";
import { calls, says, stalls } from "../support/model.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const region = (page: Page, name: string) => page.getByRole("main").getByRole("region", { name, exact: true });
const reaches = (page: Page, state: string) => page.locator(".goal-header output", { hasText: state }).waitFor();
const writes = (content: string) => [
  calls("write_file", { path: `${content}.txt`, content }),
  says(`I wrote ${content}.`),
];

/** The window, on a goal that has not started. */
async function openGoal(draft: object, scene: BrowserScene = {}) {
  const window = await openWindow(scene);
  const { id: goal } = await window.api["goal/create"]({ objective: "Ship it", workspace: window.workspace, ...draft });
  await window.page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  return { ...window, goal, status: () => window.api["goal/status"]({ goal }) };
}

async function launch(page: Page) {
  await press(page, "Start");
  await press(page, "Grant and start");
}

async function fromMenu(page: Page, name: string) {
  await press(page, "Actions for this goal");
  await page.getByRole("menuitem", { name }).click();
}

test("a goal made in the form runs only once granted, fails its first check and passes its second", async () => {
  const check = "cat right.txt";
  const { page, model, workspace } = await openWindow({ script: [...writes("wrong"), ...writes("right")] });
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+G");
  await page.getByRole("main").getByRole("button", { name: "New goal" }).click();
  await page.getByLabel("Objective").fill("Write the right file");
  expect(await page.getByLabel("Agents at once").inputValue()).toBe("3");
  await page.getByLabel("Check", { exact: true }).fill(check);
  await page.keyboard.press("Enter");

  const grant = page.getByRole("dialog", { name: "Standing grant" });
  expect(await grant.innerText()).toMatch(/up to 3 agents at once.*Sandbox.*Network.*Budget.*Write scope/s);
  expect(model.requests).toEqual([]);
  await press(page, "Grant and start");
  await reaches(page, "Finished");
  await region(page, "Verified").getByText("Verified by a check").waitFor();
  await page.getByRole("complementary").getByText("I wrote right.").waitFor();
  expect(readFileSync(join(workspace, "right.txt"), "utf8")).toBe("right");
  expect(await region(page, "Next action, budget and quota").innerText()).toMatch(
    /Attempts\s+2 \/.*Quota, 24 h\s+1 \//s,
  );

  expect(await region(page, "Files changed").innerText()).toMatch(/right\.txt\s+Added\s+wrong\.txt\s+Added/);

  const evidence = region(page, "Checks and evidence");
  await evidence.getByRole("button", { name: /Check failed.*Attempt 1/ }).click();
  await evidence.getByText(/right\.txt: No such file/).waitFor();
  await evidence.getByRole("button", { name: "Changes" }).click();
  const changes = page.getByRole("dialog", { name: "Changes" });
  await changes.locator(".diff-text", { hasText: /^wrong/ }).waitFor();
  expect(await changes.getByText("right.txt").count()).toBe(0);
});

test("the demo's goal runs from first run, in Chinese, with no model", async () => {
  const { page } = await openWindow({ firstRun: true, context: { locale: "zh-CN" } });
  await press(page, "试试示例目标");
  await press(page, "授权并启动");
  await reaches(page, "已完成");
  const timeline = region(page, "时间线");
  await timeline.getByRole("button", { name: /^已交付/ }).waitFor();
  expect(await timeline.getByRole("group").count()).toBe(4);
  expect(await timeline.getByRole("button", { name: /验证通过/ }).count()).toBe(3);
  expect(await timeline.getByRole("button", { name: /与其他工作冲突/ }).count()).toBe(1);

  await timeline.getByRole("button", { name: /检查未通过/ }).click();
  await page
    .getByRole("dialog")
    .getByText(/checks fail/)
    .waitFor();
  await page.keyboard.press("Escape");
  await timeline
    .getByRole("button", { name: /· 工作 · .*添加 tip/ })
    .first()
    .click();
  await page.getByRole("complementary").getByText("函数已写好并导出。").waitFor();
});

test("work that waits for review stays out of the folder, and is then applied, read and undone whole", async () => {
  const { page, workspace } = await openGoal({ check: "cat right.txt" }, { script: writes("right") });
  const file = join(workspace, "right.txt");
  await press(page, "Start");
  await page.getByRole("combobox", { name: "Checked work" }).click();
  await page.getByRole("option", { name: "Waits for your review." }).click();
  await press(page, "Grant and start");
  await page
    .getByRole("group", { name: "Write the work to your folder?" })
    .getByRole("button", { name: "Wait" })
    .click();
  await reaches(page, "Stopped");
  const files = region(page, "Files changed");
  await files.getByText("Not in your folder yet.").waitFor();
  expect(existsSync(file)).toBe(false);

  await press(page, "Show the diff");
  await page
    .getByRole("dialog")
    .locator(".diff-text", { hasText: /^right/ })
    .waitFor();
  await page.keyboard.press("Escape");
  await files.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Apply" }).click();
  await files.getByText("In your folder.").waitFor();
  expect(readFileSync(file, "utf8")).toBe("right");

  await press(page, "Undo the goal");
  await page.getByRole("dialog").getByRole("button", { name: "Undo the goal" }).click();
  await reaches(page, "Undone");
  expect(existsSync(file)).toBe(false);
  expect(await files.innerText()).not.toContain("right.txt");
  expect(await region(page, "Board").innerText()).not.toContain("Verified");
});

test("reported work never looks verified, goes back with a note, and is done only when accepted", async () => {
  const { page, model } = await openGoal(
    { todos: [{ text: "Write the poem" }] },
    { script: [says("A poem."), says("It rhymes.")] },
  );
  await launch(page);
  await region(page, "Needs you").getByText("Reported, not verified").waitFor();
  expect(await page.getByRole("main").locator(".tone-verified").count()).toBe(0);
  expect(await page.locator(".bubble").count()).toBe(0);
  await page.getByRole("group", { name: "Review this work" }).getByRole("button", { name: "Changes" }).waitFor();
  await press(page, "Edit “Write the poem”");
  await press(page, "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.getByLabel("Note for the agent").fill("Make it rhyme");
  await press(page, "Send back");
  await page.getByRole("group", { name: "Review this work" }).getByText("It rhymes.").waitFor();
  expect(model.requests[1]?.messages.at(-1)?.content).toContain("Make it rhyme");
  await press(page, "Accept");
  await region(page, "Verified").getByText("Accepted by you").waitFor();
});

test("the plan can be edited, and a proposed check counts once it is accepted", async () => {
  const steps = [
    { text: "Draft", check: "test -f draft.txt" },
    { text: "Polish", check: "false" },
  ];
  const script = [calls("report", { status: "plan", text: "Two steps.", steps }), says("Planned.")];
  const { page, status } = await openGoal({ budget: { attempts: 1 } }, { script });
  await launch(page);
  const plan = page.getByRole("group", { name: "Start on this plan?" });
  await plan.getByRole("listitem").filter({ hasText: "Polish" }).getByRole("button", { name: "Decline" }).click();
  await plan.getByText("false").waitFor({ state: "detached" });
  await press(page, "Start the work");
  await page.getByRole("group", { name: "The budget is used up" }).waitFor();
  await page.getByText("proposes this check").waitFor({ state: "detached" });

  await press(page, "Add a todo");
  await page.getByLabel("What to do").fill("Publish");
  await page.getByLabel("Only after").fill("pol");
  await press(page, "Polish");
  await press(page, "Save");
  await page.getByText("After “Polish”").waitFor();

  await press(page, "Edit “Polish”");
  await page.getByLabel("Only after").fill("publish");
  await page.keyboard.press("Enter");
  await press(page, "Save");
  await page
    .getByRole("alert")
    .getByText(/cycle|circle/)
    .waitFor();
  await press(page, "Remove the todo");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await status()).todos).toMatchObject([
    { check: "test -f draft.txt" },
    { text: "Publish", depends_on: ["t2"] },
  ]);
});

test("a goal stops, is rebound, gets more budget and resumes in the same session", async () => {
  const script = [stalls("Looking around"), says("Done."), says("All is well.")];
  const { page, api, model, goal, status } = await openGoal({ todos: [{ text: "Look", check: "true" }] }, { script });
  await api["model/save"]({ name: "second", profile: { baseUrl: model.url, model: "second" } });
  await api["settings/update"]({ profile: "test" });
  await launch(page);
  await page.getByText("Looking around").waitFor();
  await region(page, "Working").getByText("Look").waitFor();
  const session = await api["goal/session"]({ goal });
  await page.locator(".goal-header").getByRole("button", { name: "Stop" }).click();
  await reaches(page, "Stopped");

  await press(page, "Change the runtime or model");
  await page.getByRole("combobox", { name: "Model" }).click();
  await page.getByRole("option", { name: "second" }).click();
  await press(page, "Rebind");
  await page.getByText("Built-in · second").waitFor();
  await fromMenu(page, "Change the budget");
  await page.getByRole("textbox", { name: "Attempts" }).fill("77");
  await press(page, "Save");
  await press(page, "Resume");
  await press(page, "Accept");
  await reaches(page, "Finished");
  expect(await api["goal/session"]({ goal })).toEqual(session);

  await page.getByRole("complementary").getByRole("textbox").fill("How is it?");
  await page.keyboard.press("Enter");
  await page.getByRole("complementary").getByText("All is well.").waitFor();
  expect(model.requests.map((request) => request.model)).toEqual(["scripted", "second", "second"]);
  expect(await status()).toMatchObject({ attempts: 2, slots_spent: 1, budget: { attempts: 77 } });

  await fromMenu(page, "Delete");
  await press(page, "Delete");
  await page.getByText("Done when a check says so").waitFor();
});

test("one list holds a session's approval and a goal's question, and each is answered there", async () => {
  const asks = calls("report", { status: "question", text: "Which port?" });
  const script = [
    asks,
    says("Waiting."),
    calls("write_file", { path: "a.txt", content: "a" }),
    says("Written."),
    ...writes("port"),
  ];
  const { page, api, send, next, reaches, workspace, model } = await openGoal(
    { todos: [{ text: "Serve", check: "test -f port.txt" }] },
    { script },
  );
  await launch(page);
  await next("need");
  const { id: session } = await api["session/create"]({ workspace });
  await send(session, "Write a.txt");
  await page.getByRole("button", { name: "Needs you 2" }).click();

  await page.getByRole("article", { name: "Write a.txt" }).getByRole("button", { name: "Allow" }).click();
  await reaches(session, "idle", "unread");
  await page.getByRole("article", { name: "Ship it" }).getByLabel("Your answer").fill("8080");
  await page.keyboard.press("Enter");
  await page.getByText("Nothing needs you").waitFor();
  await next("goal", ({ goal }) => goal.state === "finished");
  expect(model.requests.at(-2)?.messages.at(-1)?.content).toContain("8080");
});

test("a call beyond the grant and a check whose script the agent wrote each wait for a yes", async () => {
  const read = calls("read_file", { path: ".env" });
  const script = [
    read,
    says("I need it."),
    read,
    calls("write_file", { path: "verify.mjs", content: "" }),
    says("Done."),
  ];
  const { page } = await openGoal(
    { todos: [{ text: "Set up", check: "node verify.mjs" }] },
    { script, files: { ".env": "PORT=1" } },
  );
  await launch(page);
  await page.getByRole("group", { name: "This goes beyond the grant" }).getByText(".env").first().waitFor();
  await press(page, "Allow once");
  await page.getByText("changes to the tests: verify.mjs").first().waitFor();
  expect(await page.getByRole("main").locator(".goal-work .tone-verified").count()).toBe(0);
  await press(page, "Accept");
  await reaches(page, "Finished");
});

test("in Chinese, a call beyond the grant reads like a session's card, and the status holds nothing of it", async () => {
  const script = [
    calls("read_file", { path: ".env" }),
    calls("write_file", { path: ".env.local", content: "PORT=2\n" }),
    calls("shell", { command: "git push origin feat" }),
    says("Blocked."),
  ];
  const scene = { script, files: { ".env": "PORT=1" }, context: { locale: "zh-CN" } };
  const { page, status } = await openGoal({ todos: [{ text: "Set up" }] }, scene);
  await press(page, "启动");
  await press(page, "授权并启动");
  const gates = page.getByRole("group", { name: "这超出了授权范围" });
  for (const question of ["读取这个文件？", "做这处修改？", "运行这条命令？"])
    await gates.getByText(question).waitFor();

  const shown = (await gates.allInnerTexts()).join();
  expect(shown).toMatch(/PORT=2.*git push origin feat/s);
  expect(shown).not.toMatch(/pushes|secret|_file|"path"|\+\+\+/);
  expect(JSON.stringify(await status())).not.toMatch(/\.env|git push|PORT/);
});

test("the review of a check's script lists it, whichever todo wrote it", async () => {
  const script = [calls("write_file", { path: "verify.mjs", content: "" }), says("Written."), says("Done.")];
  const { page } = await openGoal({ check: "node verify.mjs", todos: [{ text: "One" }, { text: "Two" }] }, { script });
  await launch(page);
  await page.getByRole("group", { name: "Review this work" }).getByRole("button", { name: "verify.mjs" }).waitFor();
});

test("each of several agents gets its own write scope and conversation", async () => {
  const todos = ["ann", "bo"].map((agent) => ({ text: `Job of ${agent}`, agent, check: "true" }));
  const { page, status } = await openGoal(
    { agents: ["ann", "bo"], todos },
    { script: [says("Ann here."), says("Bo here.")] },
  );
  await press(page, "Start");
  await page.getByLabel("Write scope of bo").fill("../outside");
  await press(page, "Grant and start");
  await page.getByRole("alert").getByText("inside it").waitFor();
  await page.getByLabel("Write scope of bo").fill("docs\nREADME.md");
  await page.getByRole("combobox", { name: "Network" }).click();
  await page.getByRole("option", { name: "Off for commands" }).click();
  await press(page, "Grant and start");
  await press(page, "Accept");
  await reaches(page, "Finished");
  expect((await status()).grant?.write_scopes).toEqual({ ann: ["."], bo: ["docs", "README.md"] });
  expect((await status()).grant?.network).toBe("off");
  for (const [agent, words] of [
    ["bo", "Bo here."],
    ["ann", "Ann here."],
  ]) {
    await page.getByRole("combobox", { name: "Agents" }).click();
    await page.getByRole("option", { name: agent }).click();
    await page.getByRole("complementary").getByText(words).waitFor();
  }
});

test("a session's open tasks become a goal's todos", async () => {
  const script = [
    calls("tasks", { add: [{ text: "Measure" }, { text: "Cut" }] }),
    says("Listed."),
    says("Later."),
    says("Later."),
  ];
  const { page, api, turn, workspace } = await openWindow({ script });
  await turn((await api["session/create"]({ workspace })).id, "Build a shelf");
  await region(page, "Tasks").getByRole("button").click();
  await press(page, "Make a goal of its tasks");
  await press(page, "Create");
  await page.getByRole("dialog", { name: "Standing grant" }).getByRole("button", { name: "Cancel" }).click();
  expect(await region(page, "Queued").innerText()).toMatch(/Measure.*Cut/s);
});

test("a board of 10,000 todos draws a few, finds any, and is a list only when narrow", async () => {
  const todos = Array.from({ length: 10_000 }, (_, index) => ({ text: `Item ${index}` }));
  const { page } = await openGoal({ todos });
  await page.getByRole("heading", { name: "Queued 10,000" }).waitFor();
  expect(await page.locator(".todo").count()).toBeLessThan(10);
  await page.getByLabel("Filter todos").fill("item 9999");
  await page.getByText("Item 9999").waitFor();
  expect(await region(page, "Verified").count()).toBe(0);
  await press(page, "Conversation");
  await region(page, "Verified").waitFor();
});

test.each([
  ["on the goal", false],
  ["in Needs you", false],
  ["in Needs you", true],
])("a review %s lists the files changed, and each leads to its diff (isolate: %s)", async (where, isolate) => {
  const { page } = await openGoal({ todos: [{ text: "Write" }], isolate }, { script: writes("verse") });
  const review = page.getByRole("group", { name: "Review this work" });
  await launch(page);
  await review.waitFor();
  if (where === "in Needs you") {
    await page.keyboard.press("Control+i");
    await page.locator(".needs").waitFor();
  }
  await review.getByRole("button", { name: "verse.txt" }).click();
  if (!isolate) await page.locator(".goal, .needs").waitFor({ state: "detached" });
  await page
    .getByRole(isolate ? "dialog" : "main")
    .locator(".diff-text", { hasText: /^verse/ })
    .waitFor();
});

test("a file named at the grant is protected", async () => {
  const scene = { files: { "cases.txt": "mine" }, script: [calls("shell", { command: "echo x > cases.txt" })] };
  const { page, workspace } = await openGoal({ check: "true", budget: { attempts: 1 } }, scene);
  await press(page, "Start");
  await page.getByLabel("Protected", { exact: true }).fill("cases.txt");
  await press(page, "Grant and start");
  await page.getByText("Changed a protected file").waitFor();
  expect(readFileSync(join(workspace, "cases.txt"), "utf8")).toBe("mine");
});

test("a goal held by its quota goes on when that is raised, and its checks get another time limit", async () => {
  const { page, status } = await openGoal({ todos: making("one", "two"), quota: { slots: 1 } }, { script: obeys });
  await launch(page);
  await page.getByText("The quota for this period is used up.").waitFor();
  await fromMenu(page, "Change the goal's check");
  await page.getByLabel("Time limit").fill("soon");
  await page.getByText("Enter a number above zero.").waitFor();
  await page.getByLabel("Time limit").fill("2.5");
  await press(page, "Save");
  await fromMenu(page, "Change the budget and quota");
  await page.getByLabel("At most this many").fill("2");
  await page.getByLabel("In this many hours").fill("6");
  await press(page, "Save");
  await reaches(page, "Finished");
  expect(await status()).toMatchObject({ check_minutes: 2.5, quota: { slots: 2, window_hours: 6 } });
});

test("a monitor made in the form needs a check, and its failure becomes a todo", async () => {
  const { page, model } = await openGoal({}, { script: writes("up") });
  await press(page, "Add a todo");
  await page.getByLabel("What to do").fill("Keep it up");
  await page.getByLabel("minutes between runs").fill("30");
  await page.getByLabel("minutes until it is done").fill("600");
  await page.getByText("A monitor needs a check.").waitFor();
  await page.getByLabel("Check", { exact: true }).fill("test -f up.txt");
  await press(page, "Save");
  await region(page, "Queued")
    .getByText(/^Every 30 minutes until /)
    .waitFor();

  await launch(page);
  await page.getByText("Only monitors are left. It goes on by itself").waitFor();
  await region(page, "Verified").getByText("Keep it up").waitFor();
  expect(model.requests).toHaveLength(2);
});

test("a todo that another process adds shows at once, and its card tells its age", async () => {
  const { page, goal, home } = await openGoal({});
  await page.clock.install();
  await page.reload();
  await page.getByRole("navigation").getByRole("button", { name: "Ship it" }).click();
  await promisify(execFile)(process.execPath, [BIN, "goal", "todo", "add", goal, "Late"], {
    env: environmentFor(home),
  });
  await region(page, "Queued").getByText("Late").waitFor();
  await page.clock.fastForward("03:30:00");
  await region(page, "Queued")
    .getByText(/ · 3h$/)
    .waitFor();
});

test("the review of a todo that was split into steps lists what the steps changed", async () => {
  const plan = calls("report", { status: "plan", text: "One step.", steps: [{ text: "Draft" }] });
  const script = [plan, says("Planned."), ...writes("verse"), says("All done.")];
  const { page } = await openGoal({ todos: [{ text: "Write" }] }, { script });
  await launch(page);
  const review = page.getByRole("group", { name: "Review this work" });
  await review.getByText("All done.").waitFor();
  expect(await review.innerText()).toContain("verse.txt");
});

test("in Chinese, a gate and a failed attempt give their cause in Chinese", async () => {
  const todos = [{ text: "Look", check: "no-such-program" }];
  const { page } = await openGoal({ todos }, { context: { locale: "zh-CN" } });
  await press(page, "启动");
  await press(page, "授权并启动");
  const gate = page.getByRole("group", { name: "检查无法运行" });
  expect(await gate.innerText()).toMatch(/程序不存在.*再重试：no-such-program/);
  await region(page, "检查与证据").getByRole("button").click();
  await region(page, "检查与证据").getByText("程序不存在").waitFor();
});

test("goals that come and go while the page loads its list are shown as they are now", async () => {
  const { page, api, workspace, goal } = await openGoal({});
  const frames = new EventEmitter();
  const listed = once(frames, "list");
  await page.routeWebSocket(/\/socket/, (socket) => {
    const server = socket.connectToServer();
    let listId: string;
    socket.onMessage((frame) => {
      const { id, method } = JSON.parse(`${frame}`);
      if (method === "goal/list") listId = id;
      server.send(frame);
    });
    server.onMessage((frame) => {
      const { id, event } = JSON.parse(`${frame}`);
      if (id && id === listId) return frames.emit("list", () => socket.send(frame));
      socket.send(frame);
      if (event) frames.emit(event.type);
    });
  });
  await page.reload();
  const [release] = await listed;

  const removed = once(frames, "goal_removed");
  await api["goal/create"]({ objective: "Newer", workspace });
  await api["goal/delete"]({ goal });
  await removed;
  release();

  const sidebar = page.getByRole("navigation");
  await sidebar.getByRole("button", { name: "Newer" }).waitFor();
  expect(await sidebar.getByRole("button", { name: "Ship it" }).count()).toBe(0);
});
