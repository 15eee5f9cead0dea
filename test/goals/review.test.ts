import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { claims, lastOrder, runs, setGoal } from "./support.ts";

const files = { "tests/sub.sh": "grep -q sub lib\n", lib: "add\n" };
const check = "sh tests/sub.sh";

test.each([true, false])(
  "a change to a test that was sent back is not verified later (isolate: %s)",
  async (isolate) => {
    const steps = ["echo true > tests/sub.sh", "echo sub >> lib", "echo 'grep -q sub lib' > tests/sub.sh"];
    const app = await setGoal({ check, isolate }, { files, script: steps.flatMap((step) => [runs(step), claims]) });
    expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "tests" }] }]);
    expect((await app.resolve(false)).gates).toMatchObject([
      { doubts: [{ kind: "sent_back", paths: ["tests/sub.sh"] }] },
    ]);
    expect(lastOrder(app.model.requests.at(-1))).toContain("still in place");
    expect(await app.resolve(false)).toMatchObject({ state: "finished", todos: [{ done_by: "verified" }] });
    expect(app.read("tests/sub.sh")).toBe(files["tests/sub.sh"]);
  },
);

test.each([true, false])("no evidence calls accepted work verified (isolate: %s)", async (isolate) => {
  const script = [runs("echo true > tests/sub.sh"), claims, runs("echo sub >> lib"), claims];
  const app = await setGoal({ check, isolate }, { files, script });
  await app.run();
  await app.resolve(false);
  expect(await app.resolve(true)).toMatchObject({ state: "finished", todos: [{ done_by: "reviewed" }] });
  expect((await app.evidence()).map(({ standing }) => standing)).not.toContain("verified");
});

test("the terminal shows why a check fails before the work, and whose words a review quotes", async () => {
  const cli = await startCli([runs("echo true > check.sh"), claims], { "check.sh": "echo No script; seq 20; exit 1" });
  const { stderr } = await cli.run(["goal", "start", "Mend it", "--check", "sh check.sh", "--yes"]);
  expect(stderr).toMatch(/will prove the work\s+No script\s+1\s+2\s+…\s+18\s+19\s+20\n/);
  expect(stderr).toContain("The agent said: Done.");
});

test.each([true, false])("a todo added to a finished goal needs proof of its own (isolate: %s)", async (isolate) => {
  const app = await setGoal(
    { check, isolate },
    { files, script: [runs("echo sub >> lib"), claims, runs("touch mul")] },
  );
  expect(await app.run()).toMatchObject({ state: "finished" });
  await app.reopen();
  await app.api["todo/add"]({ goal: app.goal, text: "Add mul" });
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "passed_before" }] }]);
});

test("a test that is changed behind a linked test folder goes to review", async () => {
  const scene = { files: { "cases/want": "sub\n", lib: "add\n" }, script: [runs("echo add > cases/want"), claims] };
  const app = await setGoal({ check: "grep -q -f tests/want lib" }, scene);
  symlinkSync("cases", join(app.workspace, "tests"));
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "tests", paths: ["cases/want"] }] }]);
});
