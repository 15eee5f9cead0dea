import { expect, test } from "vitest";
import { classify } from "../../src/policy/commands/classify.ts";
import { namedPaths } from "../../src/session/loop/effects.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { bash, commandTurn, read, scratchScope, shellTurn } from "./support.ts";

/** A long command that names what the classifier finds in `line`. Only `run` is really run. */
async function longTurn(scope, line, during, run = line) {
  const area = { workdir: scope.workspace, home: scope.home };
  const naming = namedPaths(await classify(line, "bash", area, true), area);
  await commandTurn(scope, "t1", run, { ...naming, during });
}

async function repository() {
  const scope = scratchScope({ "a.js": "1\n" });
  const sh = async (line) => (await bash(scope.workspace, line)).stdout;
  await sh(
    "git init -qb main; git config user.name A; git config user.email a@example.com; git add -A; git commit -qm base",
  );
  return { scope, sh };
}

test.each(["git add a.js", "git commit -qam agent", "git checkout -qb other", "git stash -q"])(
  "the person's commit during a long command that ran %s stays on the branch",
  async (line) => {
    const { scope, sh } = await repository();
    await longTurn(scope, `echo 2 > a.js; ${line}`, "git commit -q --allow-empty -m mine");
    expect((await applyUndo(scope)).repository.kept).toBe("meanwhile");
    expect(await sh("git log -1 --format=%s")).toBe("mine\n");
  },
);

test.each(["git add a.js", "git switch -qc other && git -C . commit -qam agent", "git stash -q"])(
  "what %s did in a long command is put back",
  async (line) => {
    const { scope, sh } = await repository();
    await longTurn(scope, `echo 2 > a.js; ${line}`, "true");
    await applyUndo(scope);
    expect(await sh("git status -sb; git log --all --format=%s")).toBe("## main\nbase\n");
  },
);

test.each([
  ["node a.js", "edited"],
  ["pytest a.js", "edited"],
  ["npx jest -i a.js", "edited"],
  ["git add a.js", "edited"],
  ["npx prettier --write a.js", "old"],
  ["eslint --fix *.js", "old"],
  ["eslint --fix b.js; node a.js", "edited"],
  ["clang-format -i a.js", "old"],
  ["git checkout main -- a.js", "old"],
])("a file that changed during a long %s is %s after undo", async (line, text) => {
  const scope = scratchScope({ "a.js": "old" });
  await longTurn(scope, line, "printf edited > a.js", "true");
  await applyUndo(scope);
  expect(read(scope, "a.js")).toBe(text);
});

test("a file that a long command makes under a name that it was given is its own", async () => {
  const scope = scratchScope({ "a.js": "" });
  await longTurn(scope, "node a.js out.csv", "true", "touch out.csv");
  expect((await applyUndo(scope)).restored).toMatchObject([{ path: "out.csv" }]);
});

test("a partly undone turn is taken up before older ones once a later turn's undo has freed its file", async () => {
  const scope = scratchScope({ f: "0\n" });
  await shellTurn(scope, "t0", "touch other");
  for (const n of [1, 2, 3]) await shellTurn(scope, `t${n}`, `echo ${n} > f`);
  for (const turn_id of ["t1", "t3", "t2"]) await applyUndo(scope, { turn_id });
  expect([(await applyUndo(scope)).turn_ids, read(scope, "f")]).toEqual([["t1"], "0\n"]);
});
