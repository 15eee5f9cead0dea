import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK_SCRIPT, claims, runs, solves } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { type Script, says, stalls } from "../support/model.ts";
import { sessionFolders } from "../support/sessions.ts";

const GOAL = { objective: "找到答案", workspace: ".", check: "sh check.sh", todos: [{ text: "Answer" }] };

async function createGoal(script: Script, goal: object = GOAL) {
  // As Windows PowerShell saves it.
  const file = Buffer.from(`\uFEFF${JSON.stringify(goal, null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
  const cli = await startCli(script, { "goal.json": file, "check.sh": CHECK_SCRIPT });
  const { id } = JSON.parse((await cli.run(["goal", "create", "--file", "goal.json", "--json"])).stdout);
  const status = async () => JSON.parse((await cli.run(["goal", "status", id, "--json"])).stdout);
  return { ...cli, id, status };
}

test("nothing runs without the grant, and a gate is decided from the command line", async () => {
  const { id, run, model } = await createGoal([], { ...GOAL, check: undefined });
  expect(await run(["goal", "run", id])).toMatchObject({ status: 3, stderr: expect.stringContaining("--yes") });
  expect(model.requests).toEqual([]);

  const waiting = await run(["goal", "run", id, "--yes", "--json"]);
  const { gates } = JSON.parse(waiting.stdout.trim().split("\n").at(-1));
  expect([waiting.status, gates[0].kind]).toEqual([3, "review"]);
  await run(["goal", "gate", "approve", gates[0].id]);
  expect((await run(["goal", "run", id])).status).toBe(0);
});

test("other commands go through the one that runs the goal, and a second run fails closed", async () => {
  const { id, run, start, model } = await createGoal([stalls()]);
  const first = start(["goal", "run", id, "--yes"]);
  await model.received(1);
  expect(await run(["goal", "run", id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("already running"),
  });
  expect((await run(["goal", "stop", id])).status).toBe(0);
  expect((await first.ended).status).toBe(130);
});

test("a protected file that was changed before a crash is restored, and the same session goes on", async () => {
  const cli = await createGoal([runs("echo 'exit 0' > check.sh"), stalls(), claims, solves], {
    ...GOAL,
    protect: ["check.sh"],
  });
  const first = cli.start(["goal", "run", cli.id, "--yes"]);
  await cli.model.received(2);
  first.child.kill("SIGKILL");
  await first.ended;

  expect(await cli.run(["goal", "run", cli.id])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("restored: check.sh"),
  });
  expect(await cli.status()).toMatchObject({
    ...{ objective: GOAL.objective, state: "finished", attempts: 3, slots_spent: 1 },
    todos: [{ text: "Answer", status: "done" }],
  });
  expect((await cli.run(["goal", "evidence", cli.id, "2"])).stdout).toContain("the answer is wrong");
  expect(cli.read("check.sh")).toBe(CHECK_SCRIPT);
  expect(sessionFolders(cli)).toHaveLength(1);
});

test("a bad goal file names the cause", async () => {
  const cli = await startCli();
  const cycle = [
    { id: "a", text: "A", depends_on: ["b"] },
    { id: "b", text: "B", depends_on: ["a"] },
  ];
  const cases: [object, number, string][] = [
    [{ chek: "true" }, 2, "chek"],
    [{ todos: cycle }, 2, "a -> b -> a"],
    [{ workspace: "nowhere" }, 1, "nowhere is not a folder"],
    // What JSON makes of Windows paths whose backslashes were not doubled.
    [{ protect: ["tests\fixtures"] }, 2, "protect.0: It holds a control character"],
    [{ check: "node tests\run.js" }, 2, "check: It holds a control character"],
    [{ check: ".\test.ps1" }, 2, "write each \\ of a path as /"],
  ];
  for (const [change, status, cause] of cases) {
    writeFiles(cli.workspace, { "goal.json": JSON.stringify({ ...GOAL, ...change }) });
    expect(await cli.run(["goal", "create", "--file", "goal.json"])).toMatchObject({
      status,
      stderr: expect.stringContaining(cause),
    });
  }
});

test("the demo shows a failed check, a conflict, three verified todos and the delivery", async () => {
  const cli = await startCli();
  const { status, stderr } = await cli.run(["goal", "demo"], { env: { TMPDIR: cli.workspace } });
  expect(stderr).toMatch(/\(t1\): failed.*\(t1\): verified/s);
  expect(stderr).toMatch(/Attempt \d.*conflict/);
  expect(stderr.match(/Attempt \d .*: verified/g)).toHaveLength(3);
  expect([status, cli.model.requests]).toEqual([0, []]);
});

test("with no sandbox the network cannot be turned off, so nothing runs", async () => {
  const { id, run, model } = await createGoal([]);
  const refused = await run(["goal", "run", id, "--yes", "--network", "off"], { env: { LONGHAUL_SANDBOX: "off" } });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("Only the sandbox") });
  expect(model.requests).toEqual([]);
});

test("a run that relied on another goes on with the same attempt when that one ends", async () => {
  const cli = await createGoal([stalls(), stalls(), solves]);
  const elsewhere = scratchFolder({ "check.sh": CHECK_SCRIPT, "goal.json": JSON.stringify(GOAL) });
  const other = (await cli.run(["goal", "create", "--file", join(elsewhere, "goal.json")])).stdout.trim();
  const host = cli.start(["goal", "run", cli.id, "--yes"]);
  await cli.model.received(1);
  const guest = cli.start(["goal", "run", other, "--yes", "--json"]);
  await cli.model.received(2);

  await cli.run(["goal", "stop", cli.id]);
  expect((await host.ended).status).toBe(130);
  const { stdout } = await guest.ended;
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toMatchObject({ state: "finished", attempts: 1 });
});

test("a run ends by naming all that it changed, also before a crash and in attempts that failed", async () => {
  const cli = await createGoal([runs("touch helper.sh draft"), stalls(), claims, runs("rm draft"), solves]);
  const first = cli.start(["goal", "run", cli.id, "--yes"]);
  await cli.model.received(2);
  first.child.kill("SIGKILL");
  await first.ended;

  const { stderr } = await cli.run(["goal", "run", cli.id]);
  expect(stderr).toMatch(/Attempt 1 .* Changed: draft \(added\), helper.sh \(added\)\.\n/);
  expect(stderr).toContain("Files changed by its attempts: answer.txt (added), helper.sh (added)\n");
});

test("the quota and a check's time limit can be changed", async () => {
  const { id, run, status } = await createGoal([]);
  await run(["goal", "budget", id, "--slots", "3", "--window-hours", "0.5"]);
  await run(["goal", "check", id, "--minutes", "45"]);
  expect(await status()).toMatchObject({
    quota: { slots: 3, window_hours: 0.5 },
    check: GOAL.check,
    check_minutes: 45,
  });
});

test("a goal's cost is that of its replies, at the model's price", async () => {
  const usage = { prompt_tokens: 100_000, completion_tokens: 0 };
  const { id, run, model } = await createGoal(() => says("Done.", { usage }), { ...GOAL, check: "true" });
  await run(["goal", "run", id, "--yes"], { env: { LONGHAUL_MODEL: "gpt-4o" } });
  const cost = (model.requests.length * 0.25).toFixed(2);
  expect([cost === "0.00", (await run(["goal", "status", id])).stdout]).toEqual([
    false,
    expect.stringContaining(`about $${cost}.`),
  ]);
});
