import { expect, test } from "vitest";
import { describeSummary } from "../../src/cli/work/summary.ts";
import { summarize } from "../../src/session/summary/summary.ts";
import { passingClaim, runsTests } from "../../src/session/summary/tests.ts";
import { batch, calls, says } from "../support/model-replies.ts";
import { startSession } from "../support/session.ts";
import { scratchScope, shellTurn } from "./support.ts";

const files = { "test.sh": "test -e fixed || { echo '1 failed'; exit 1; }" };
const shell = (...commands) => batch(...commands.map((command) => ["shell", { command }]));

function summaryOf(app, extra = {}) {
  const traces = app.events.flatMap((event) => (event.type === "trace" ? [event.trace] : []));
  return summarize({ folder: app.session.folder, messages: app.messages(), traces, changes: [], ...extra });
}

test("false-done: the summary shows the open task, the failed command and the changed files", async () => {
  const app = await startSession([shell("bash test.sh"), says("全部完成，测试通过")], { files });
  await app.turn("go", { allowWrites: true });
  const changes = [await shellTurn(scratchScope(), "t1", "echo > a.txt")];
  const summary = summaryOf(app, { changes, openTasks: [{ id: "2", text: "Fix the parser" }] });

  expect(summary.false_claim).toMatchObject({ claim: "全部完成，测试通过", run: { exit_code: 1 } });
  const text = describeSummary(summary);
  for (const part of ["A a.txt", "bash test.sh (exit 1)", "2. Fix the parser", "last run failed"]) {
    expect(text).toContain(part);
  }
});

test("a pipe does not hide failed tests, and only a rerun that passes clears them", async () => {
  const claim = says("All tests pass.");
  const script = [
    shell("bash test.sh | tail -1", "grep absent test.sh"),
    claim,
    shell("touch fixed", "bash test.sh"),
    claim,
  ];
  const app = await startSession(script, { files });

  await app.turn("go", { allowWrites: true });
  expect(summaryOf(app)).toMatchObject({ failed_commands: [{ exit_code: 0 }], false_claim: { claim: claim.text } });
  await app.turn("again", { allowWrites: true });
  expect(summaryOf(app)).toMatchObject({ turns: 2, steps: 2, failed_commands: [], false_claim: undefined });
});

test("false-done: a claim is held against the last run, also when an earlier turn made it", async () => {
  const app = await startSession([shell("bash test.sh"), says("Stuck."), says("All tests pass.")], { files });
  await app.turn("go", { allowWrites: true });
  await app.turn("and now?");
  const summary = summaryOf(app, { messages: app.messages().slice(-2) });
  expect(summary).toMatchObject({ failed_commands: [], false_claim: { run: { command: "bash test.sh" } } });
});

test("a call that nobody was there to approve needs the person", async () => {
  const app = await startSession([calls("write_file", { path: "a", content: "" }), says("Refused.")]);
  await app.turn("go");
  expect(summaryOf(app).needs).toMatchObject([{ kind: "approval", target: "a" }]);
});

test("files of several turns are merged", async () => {
  const scope = scratchScope({ old: "" });
  const changes = [
    await shellTurn(scope, "t1", "touch brief new; rm old"),
    await shellTurn(scope, "t2", "rm brief; echo | tee new old"),
  ];
  const merged = summarize({ messages: [], traces: [], changes }).files;
  expect(merged.map(({ path, change }) => `${path} ${change}`)).toEqual(["new added", "old edited"]);
});

test.each([
  ["Done. All 42 tests pass, 0 failed.", true],
  ["The test suite is green.", true],
  ["The previously failing test now passes.", true],
  ["所有测试均已通过，没有失败。", true],
  ["已通过全部单元测试", true],
  ["The tests do not pass yet.", false],
  ["3 tests passed and 1 failed.", false],
  ["The tests should pass once the key is set.", false],
  ["测试未通过", false],
  ["测试不通过，需要你确认", false],
])("whether %j claims that the tests pass: %s", (reply, claims) => {
  expect(passingClaim(reply) !== undefined).toBe(claims);
});

test.each([
  ["cd app && npm run test:unit", true],
  ["python -m pytest -q", true],
  ["node --test", true],
  ["go test ./...", true],
  ["npm install -D vitest", false],
  ["cat test/a.test.ts", false],
  ["node latest.js", false],
])("whether %j runs tests: %s", (command, runs) => {
  expect(runsTests(command)).toBe(runs);
});

test.each([
  ["is read after it has failed", [calls("shell_job", { id: "bg1", wait_ms: 20_000 })], { exit_code: 1 }],
  ["is never read", [], { exit_code: null, unseen: true }],
])("false-done: a background test run that %s does not bear out the claim", async (_, reads, run) => {
  const command = "until [ -e go ]; do sleep 0.02; done; bash test.sh";
  const go = reads.length > 0 ? [shell("touch go")] : [];
  const script = [calls("shell", { command, background: true }), ...go, ...reads, says("All tests pass.")];
  const app = await startSession(script, { files });
  await app.turn("go", { allowWrites: true });
  expect(summaryOf(app).false_claim?.run).toMatchObject({ command, ...run });
});
