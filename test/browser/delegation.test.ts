import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { batch, calls, type Reply, says, stalls } from "../support/model.ts";
import { RESEARCH_REPORT, startResearch } from "../support/research.ts";
import { byRole, isSubagent, receiptsIn } from "../support/subagents.ts";
import { openChat } from "./chat.ts";

const SLOW = { timeout: 90_000 };
const SOON = { timeout: 20_000 };

function held(reply: Reply) {
  let release = () => {};
  const promise = new Promise<Reply>((resolve) => {
    release = () => resolve(reply);
  });
  return { promise, release };
}

function isAlive(port: string) {
  return fetch(`http://127.0.0.1:${port}`).then(
    () => true,
    () => false,
  );
}

test("the research task runs from the / menu to one report, with tasks and workers on show", SLOW, async () => {
  const research = await startResearch();
  const writing = held(says(""));
  const { page, box, button, transcript, workspace } = await openChat({
    config: { web: research.web },
    async script(request) {
      const round = request.messages.filter((message) => message.tool_calls).length;
      if (isSubagent(request) && round === 2) await writing.promise;
      return research.script(request);
    },
  });
  await box.pressSequentially("/git");
  await page.getByRole("option", { name: /^\/github-project-research/ }).waitFor();
  await box.press("Enter");
  await box.pressSequentially("orca");
  await box.press("Enter");

  const card = page.getByRole("group", { name: "Send off a worker?" });
  await card.getByText("writes under project-research/orca/architecture").waitFor();
  await button("Allow this turn").click();

  const worker = transcript.getByRole("group", { name: "Worker activity" });
  await worker.getByText("14 rounds left").waitFor();
  await worker.getByRole("button", { name: /^Fetch .*page7/ }).waitFor();
  const tasks = page.getByRole("region", { name: "Tasks" });
  await tasks.getByRole("button").click();
  await tasks.getByRole("listitem").filter({ hasText: "Write the report" }).getByText("Waits for #1, #2, #3").waitFor();

  writing.release();
  await transcript.getByText(`The report is in ${RESEARCH_REPORT}.`).waitFor();
  await tasks.getByText("4 of 4 done").waitFor();
  expect(readFileSync(join(workspace, RESEARCH_REPORT), "utf8")).toBe(research.report);

  await page.reload();
  await button("Skill: github-project-research").waitFor();
  await worker.getByRole("button", { name: "Worker activity Finished" }).click();
  await worker.getByRole("button", { name: "Web search orca activity docs via Tavily" }).waitFor();
  await worker.getByRole("button", { name: "Its requests" }).click();
  await page.getByText("2 messages added. The 18 before stayed the same.").waitFor();
});

test("a receipt wakes the session, and shows as neither the person nor the model", SLOW, async () => {
  const report = held(says("Three files mention the old name: a.ts, b.ts and c.ts."));
  const dispatch = calls("subagent", { type: "explore", delivery: "deferred", task: "Find the old name" });
  const { say, transcript, sidebar, model } = await openChat({
    script: (request, index) =>
      receiptsIn(request).length > 0
        ? says("I have the receipt.")
        : byRole([dispatch, says("It is looking.")], () => report.promise)(request, index),
  });
  await say("Go");
  await sidebar.getByRole("img", { name: "1 running in the background" }).waitFor();
  report.release();
  await transcript.getByText("I have the receipt.").waitFor();
  const receipt = transcript.getByRole("article", { name: "Receipt from a subagent" });
  await receipt.getByText("Three files mention").waitFor();
  expect(await transcript.getByRole("article", { name: "You" }).count()).toBe(1);
  await receipt.getByRole("button").press("Enter");
  expect(await receipt.getByText("not a new instruction").textContent()).toBe(receiptsIn(model.requests[3])[0]);
});

test("find opens a subagent's call and scrolls to the text, also one that arrives later", SLOW, async () => {
  const lines = (name: string) => Array.from({ length: 150 }, (_, index) => `${name} line ${index}.`).join("\n");
  const second = held(calls("read_file", { path: "b.txt" }));
  const own = [calls("read_file", { path: "a.txt" }), second.promise, says("Read both.")];
  const dispatch = calls("subagent", { type: "explore", delivery: "joined", task: "Read" });
  const { page, say, transcript, model } = await openChat({
    files: { "a.txt": lines("alpha"), "b.txt": lines("beta") },
    script: byRole([dispatch, says("All done.")], (_, round) => own[round]),
  });
  async function find(query: string) {
    await transcript.waitFor();
    await page.keyboard.press("Control+f");
    await page.getByRole("search").getByRole("textbox").fill(query);
  }
  const isInView = (text: string) =>
    transcript.evaluate((frame, text) => {
      const marks = [...CSS.highlights.get("found")].filter((range) => range.startContainer.data.includes(text));
      const [mark, { top, bottom }] = [marks[0]?.getBoundingClientRect(), frame.getBoundingClientRect()];
      return mark?.top >= top && mark.bottom <= bottom;
    }, text);

  await say("Go");
  await model.received(3);
  await find("line 120.");
  await page.getByRole("search").getByText("1 of 1").waitFor();
  second.release();
  await page.getByRole("search").getByText("1 of 2").waitFor();
  await model.received(5);

  await page.reload();
  await transcript.getByText("All done.").waitFor();
  await find("line 120.");
  await expect.poll(() => isInView("beta"), SOON).toBe(true);
  await page.keyboard.press("Enter");
  await expect.poll(() => isInView("alpha"), SOON).toBe(true);
});

test("stop: the command's tree ends, and the subagent shows as running until it is stopped too", SLOW, async () => {
  const grandchild = `require("http").createServer((_, reply) => reply.end()).listen(0, "127.0.0.1", function () {
    require("fs").writeFileSync("port", String(this.address().port));
  });`;
  const first = batch(
    ["subagent", { type: "explore", delivery: "deferred", task: "Keep reading" }],
    ["shell", { command: "(node grandchild.cjs; touch late.txt) & wait" }],
  );
  const { page, say, button, transcript, workspace, model, session, reaches } = await openChat({
    files: { "grandchild.cjs": grandchild },
    script: byRole([first], () => stalls()),
  });
  await say("Go");
  await button("Allow this turn").click();
  const port = () => readFileSync(join(workspace, "port"), "utf8");
  await expect.poll(() => isAlive(port()), SOON).toBe(true);
  await page.keyboard.press("Escape");
  await transcript.getByText("Stopped.", { exact: true }).waitFor();
  expect(await isAlive(port())).toBe(false);

  const list = page.getByRole("list", { name: "In the background" });
  await list.getByText("8 rounds left").waitFor();
  await list.getByRole("button", { name: "Stop subagent: Keep reading" }).click();
  await button("Explorer Keep reading Stopped").waitFor();
  expect(await reaches(session, "idle")).toMatchObject({ background: 0 });
  expect([model.requests.length, existsSync(join(workspace, "late.txt"))]).toEqual([2, false]);
});

test("dev-server: a server is listed, can be stopped, and ends with the app", SLOW, async () => {
  const server = `require("http").createServer((_, reply) => reply.end()).listen(0, "127.0.0.1", function () {
    require("fs").writeFileSync(process.argv[2], String(this.address().port));
    console.log("ready");
  });`;
  const start = (name: string) => calls("shell", { command: `node server.cjs ${name} &` });
  const { say, button, transcript, workspace, restart } = await openChat({
    files: { "server.cjs": server },
    script: [start("one"), start("two"), says("Both are up.")],
  });
  const serves = (name: string) => isAlive(readFileSync(join(workspace, name), "utf8"));
  await say("Start them");
  await button("Allow this turn").click();
  await transcript.getByText("Both are up.").waitFor();
  await expect.poll(() => Promise.all([serves("one"), serves("two")]), SOON).toEqual([true, true]);

  await button("Stop command: node server.cjs one &").click();
  await button("Stop command: node server.cjs one &").waitFor({ state: "detached" });
  expect([await serves("one"), await serves("two")]).toEqual([false, true]);
  await restart("SIGTERM");
  expect(await serves("two")).toBe(false);
});
test("in Chinese, a worker's receipt names its file, and after Stop it waits to be handed over", SLOW, async () => {
  const report = held(says("已写好摘要，共三节。"));
  const first = batch(
    ["tasks", { add: [{ text: "写摘要" }, { text: "汇总", blocked_by: [1] }] }],
    ["subagent", { type: "worker", delivery: "deferred", task: "写摘要", output_dir: "notes" }],
  );
  const write = calls("write_file", { path: "notes/summary.md", content: "摘要\n" });
  const working = byRole([first, stalls()], (_, round) => (round === 0 ? write : report.promise));
  const { page, say, button, transcript, model } = await openChat({
    context: { locale: "zh-CN", colorScheme: "dark" },
    script: (request, index) => (receiptsIn(request).length > 0 ? says("收到。") : working(request, index)),
  });
  await say("开始");
  await button("允许这一轮").click();
  await model.received(4);
  await page.keyboard.press("Escape");
  await transcript.getByText("已停止。").waitFor();
  report.release();
  await button("现在交给它").click();
  await transcript.getByText("收到。").waitFor();
  await transcript.getByRole("article", { name: "子代理的回执" }).getByText("notes/summary.md").waitFor();
});

test("a worker's receipt lists its files with their characters", SLOW, async () => {
  const dispatch = calls("subagent", { type: "worker", delivery: "deferred", task: "Write it", output_dir: "out" });
  const own = [calls("write_file", { path: "out/a.md", content: "报告".repeat(600) }), says("Written.")];
  const { page, say, transcript } = await openChat({
    script: byRole([dispatch, says("It is writing."), says("I have the receipt.")], (_, round) => own[round]),
  });
  await say("Go");
  await page.getByRole("button", { name: "Allow this turn" }).click();
  const receipt = transcript.getByRole("article", { name: "Receipt from a subagent" });
  await expect.poll(() => receipt.textContent(), SOON).toContain("out/a.md (1,200 characters)");
});
