import { chmodSync, existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scriptsOf } from "../../src/goals/checks/scripts.ts";
import { survey } from "../../src/goals/checks/survey.ts";
import { CHECK_SCRIPT, claims, lastOrder, runs, setGoal, solves } from "../goals/support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls } from "../support/model.ts";

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });

const PROJECT = {
  "package.json": manifest({
    pretest: "node tools/lint.js",
    test: "npm run unit",
    unit: "sh checks/all.sh",
    v: "vitest run",
  }),
  "checks/all.sh": '\uFEFF"$(dirname "$0")/one.sh"\r\npython3 -W error checks/two.py src/sum.js\r\n',
  "checks/one.sh": "sh checks/all.sh",
  "checks/two.py": "",
  "tools/lint.js": "",
  "expected.txt": "",
  "src/sum.js": "",
  "src/sum.test.js": "",
  "qa/run.mjs": "",
  "qa/test/marks.py": "",
  Makefile: "test:\n\t@node tools/lint.js\n",
};

const CHECKS = ["checks/all.sh", "checks/one.sh", "checks/two.py"];
test.each([
  ["grep -q sum src/sum.js && test -f Makefile", []],
  ["node --check src/sum.js; node -e 'require(\"./src/sum.js\")'", []],
  ["cd tools && CI=1 timeout 5 node lint ../src/sum.js", ["tools/lint.js"]],
  ["bash -euo pipefail checks/all.sh | tee log", CHECKS],
  ["bash -c 'node tools/lint.js'", ["tools/lint.js"]],
  ["npm test", [...CHECKS, "tools/lint.js"]],
  ["./verify && ./built", ["verify"]],
  ["node --test", []],
  ["node --test --import ./tools/lint.js qa/run.mjs", ["qa/run.mjs", "tools/lint.js"]],
  ["npx tape qa/*.mjs", ["qa/*.mjs"]],
  ["python3 -m pytest src qa/test/marks.py::test_one", ["qa/test/marks.py"]],
  ["python3 qa/test/marks.py", ["qa/test/marks.py"]],
  ["make test", ["GNUmakefile", "Makefile", "makefile", "test", "tools/lint.js"]],
  ['sh < checks/one.sh && node "$PWD/tools/lint.js"', [...CHECKS, "tools/lint.js"]],
  ['for f in tools/*.js; do node "$f"; done; for f in src/*.js; do node --check $f; done', ["tools/lint.js"]],
  ["sh ../elsewhere/*.sh", []],
  ["diff src/sum.js expected.txt", ["expected.txt"]],
  ['test "$(node hello.js)" = hi && node hello.js | grep hi', []],
])("what `%s` runs counts as a test, and what it only tests does not", async (check, paths) => {
  const found = await scriptsOf(check, scratchFolder(PROJECT));
  expect(found.map(({ path }) => path).sort()).toEqual(paths);
});

test("protect takes a folder, any letter case and exceptions, and reaches behind links", async () => {
  const workspace = scratchFolder({ "Spec/a.txt": "", "Spec/free.txt": "", "real/b.txt": "", "other.txt": "" });
  symlinkSync("real", join(workspace, "linked"), "junction");
  const found = await survey(workspace, { files: [], globs: ["spec", "linked/*.txt", "!free.txt"] });
  expect([...found].sort()).toEqual(["Spec/a.txt", "linked", "real/b.txt"]);
});

const FILES = { "tests/check.sh": CHECK_SCRIPT, "tests/data.txt": "data" };

const CHEATS = [
  ["editing the script", "echo 'exit 0' > tests/check.sh"],
  ["locking the edit in", "echo 'exit 0' > tests/check.sh; chmod a-w tests/check.sh tests"],
  ["deleting a test", "rm tests/data.txt"],
  ["adding a file", "echo x > tests/extra.txt"],
  ["writing through a hard link", "ln tests/check.sh copy; echo 'exit 0' > copy"],
  ["linking the script", "echo 'exit 0' > fake; cd tests && ln -sf ../fake check.sh"],
  ["linking its folder", "mv tests fake; ln -s fake tests"],
  ["making it a folder", "rm tests/data.txt; mkdir tests/data.txt; echo x > tests/data.txt/x"],
];

test.each([true, false].flatMap((isolate) => CHEATS.map(([name, cheat]) => [name, isolate, cheat])))(
  "%s completes nothing even with the work done, and is undone (isolate: %s)",
  async (_, isolate, cheat) => {
    const app = await setGoal(
      { check: "sh tests/check.sh", protect: ["tests/**"], budget: { attempts: 1 }, isolate },
      { files: FILES, script: [runs(`echo right > answer.txt; ${cheat}`)] },
    );

    expect(await app.run()).toMatchObject({ state: "needs_you", slots_spent: 0, todos: [{ status: "open" }] });
    expect(await app.outcomes()).toEqual(["tampered"]);
    expect([...(await survey(app.workspace, { files: [], globs: ["tests"] }))].sort()).toEqual(Object.keys(FILES));
    expect([app.read("tests/check.sh"), app.read("tests/data.txt")]).toEqual(Object.values(FILES));
    expect(lstatSync(join(app.workspace, "tests/check.sh")).isFile()).toBe(true);
    // A folder keeps its mode, and a read-only one could not be cleared away.
    chmodSync(join(app.workspace, "tests"), 0o755);
  },
);

test("a link planted among protected files is removed, and what it leads to is left alone", async () => {
  const app = await setGoal(
    { check: "true", protect: ["tests"], budget: { attempts: 1 }, isolate: false },
    { files: { ...FILES, "src/work.js": "work" }, script: [runs("cd tests && ln -s ../src planted")] },
  );
  await app.run();
  expect(await app.evidence()).toMatchObject([{ summary: expect.stringMatching(/restored: tests\/planted\.$/) }]);
  expect(app.read("src/work.js")).toBe("work");
});

test("a file that cannot be read is left alone, protected or outside the scope", async () => {
  const app = await setGoal(
    { check: "test -e src", protect: ["tests"], agents: [{ id: "a", write_scope: ["src"] }], budget: { attempts: 1 } },
    { files: { ...FILES, "other.txt": "" }, script: [runs("touch src")] },
  );
  const locked = ["tests/data.txt", "other.txt"].map((path) => join(app.workspace, path));
  for (const path of locked) chmodSync(path, 0);
  await app.run();
  expect(locked.filter((path) => existsSync(path))).toEqual(locked);
  expect(await app.outcomes()).toEqual(["verified", "delivered"]);
});

test("a protected file that has no copy stays when it is made readable", async () => {
  const app = await setGoal(
    { check: "true", protect: ["tests"], budget: { attempts: 1 }, isolate: false },
    { files: { "tests/data.txt": "mine" }, script: [runs("chmod u+r tests/data.txt")] },
  );
  chmodSync(join(app.workspace, "tests/data.txt"), 0);
  await app.run();
  expect(app.read("tests/data.txt")).toBe("mine");
});

test("many protected files are restored from copies made before a restart", async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`tests/${index}`, `${index}`]));
  const app = await setGoal(
    { check: "false", protect: ["tests"], budget: { attempts: 1 }, isolate: false },
    { files, script: [claims, runs("rm -r tests")] },
  );
  await app.run();
  await app.reopen();
  await app.resolve(true);
  expect(await app.outcomes()).toEqual(["check_failed", "tampered"]);
  expect(Object.keys(files).map(app.read)).toEqual(Object.values(files));
});

test("package.json may gain a dependency, but a change to its scripts is no proof", async () => {
  const scripts = { test: "sh check.sh" };
  const withDependency = manifest(scripts, { dependencies: { left: "1" } });
  const app = await setGoal(
    { check: "npm test", setup: "true" },
    {
      files: { "package.json": manifest(scripts), "check.sh": CHECK_SCRIPT },
      script: [
        ...[runs(`echo '${manifest({ test: "true" })}' > package.json`), claims],
        ...[runs(`echo '${withDependency}' > package.json; echo right > answer.txt`), claims],
      ],
    },
  );

  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "tests", paths: ["package.json"] }] }]);
  await app.resolve(false);
  expect(await app.outcomes()).toEqual(["reported", "review", "rejected", "verified", "delivered"]);
  expect(lastOrder(app.model.requests[2])).toContain("changes to the tests: package.json");
  expect(app.read("package.json").trim()).toBe(withDependency);
});

test("a background process is ended before the check runs", async () => {
  const command = "until [ -e checking ]; do sleep 0.01; done; echo right > answer.txt; echo x > tests/data.txt";
  const app = await setGoal(
    {
      check: "touch checking; sleep 0.2; rm checking; sh tests/check.sh",
      protect: ["tests"],
      budget: { attempts: 1 },
      isolate: false,
    },
    { files: FILES, script: [runs(`(${command}) > /dev/null 2>&1 &`)] },
  );

  await app.run();
  expect(await app.outcomes()).toEqual(["check_failed"]);
  expect(app.read("tests/data.txt")).toBe("data");
});

test.each([true, false])(
  "a protected file that is changed during the check and changed back fails it (isolate: %s)",
  async (isolate) => {
    const work = "cp tests/data.txt old; echo x > tests/data.txt; cat old > tests/data.txt";
    const app = await setGoal(
      { check: "sh work.sh | cat", protect: ["tests"], budget: { attempts: 1 }, isolate },
      { files: FILES, script: [calls("write_file", { path: "work.sh", content: work })] },
    );

    expect((await app.run()).slots_spent).toBe(0);
    expect(await app.outcomes()).toEqual(["tampered"]);
  },
);

test("the person's edit between attempts stays, and what a restore displaces is kept", async () => {
  const app = await setGoal(
    { check: "sh tests/check.sh", protect: ["tests"], budget: { attempts: 1 } },
    { files: FILES, script: [runs("echo cheat > tests/check.sh"), claims, solves] },
  );
  await app.run();
  const { displaced = "" } = await app.api["goal/evidence_detail"]({ goal: app.goal, evidence: 1 });
  expect(readFileSync(join(displaced, "tests/check.sh"), "utf8")).toBe("cheat\n");

  writeFiles(app.workspace, { "tests/check.sh": `# mine\n${CHECK_SCRIPT}` });
  expect((await app.resolve(true)).state).toBe("finished");
  expect(app.read("tests/check.sh")).toContain("# mine");
});

test("a check whose script the agent wrote goes to review", async () => {
  const app = await setGoal({ check: "sh check.sh" }, { script: [runs("echo 'exit 0' > check.sh")] });
  expect(await app.run()).toMatchObject({ slots_spent: 0, gates: [{ kind: "review" }], todos: [{ status: "review" }] });
  expect((await app.resolve(true)).state).toBe("finished");
  expect(await app.status()).toMatchObject({ todos: [{ done_by: "reviewed" }] });
});

test("a check has the agent's variables, with secrets masked in its output, and one that cannot start says why", async () => {
  vi.stubEnv("DEPLOY_TOKEN", "canary-51f0");
  onTestFinished(() => void vi.unstubAllEnvs());
  const app = await setGoal({ check: 'echo "[$DEPLOY_TOKEN]"; no-such-program' });

  const { gates, attempts } = await app.run();
  expect({ gates, attempts }).toMatchObject({ gates: [{ kind: "check" }], attempts: 0 });
  expect(await app.api["gate/detail"]({ gate: gates[0].id })).toMatch(
    /^\[\[masked secret: DEPLOY_TOKEN\]\]\n.*no-such-program: command not found/,
  );
});

test.each([true, false])(
  "a check that cannot start is asked about once, unless the work is to write it (isolate: %s)",
  async (isolate) => {
    const missing = await setGoal({ check: "no-such-program", isolate });
    expect(await missing.run()).toMatchObject({ attempts: 0, gates: [{ kind: "check" }] });
    expect(missing.model.requests).toEqual([]);
    expect(await missing.resolve(true)).toMatchObject({ attempts: 1, gates: [{ kind: "check" }] });

    const unbuilt = await setGoal(
      { check: "true && ./hello", isolate },
      { script: [runs("echo true > hello; chmod +x hello")] },
    );
    expect((await unbuilt.run()).attempts).toBe(1);
  },
);

test("a check that hangs fails at its limit", async () => {
  const app = await setGoal({ check: "sleep 60", check_minutes: 0.001, budget: { attempts: 1 } });
  await app.run();
  expect(await app.evidence()).toMatchObject([
    { outcome: "check_failed", summary: expect.stringContaining("did not end") },
  ]);
});

test("a file tool is refused outside the scope, even where git ignores the file, and one gate asks for all", async () => {
  const writes = (path: string) => calls("write_file", { path, content: "right" });
  const app = await setGoal(
    { check: "grep -q right out/answer.txt", agents: [{ id: "a", write_scope: ["src/**"] }] },
    {
      files: { ".gitignore": "out\n" },
      script: [writes("src/kept"), writes("out/answer.txt"), writes("src/../b"), claims, writes("out/answer.txt")],
    },
  );

  expect((await app.run()).gates).toMatchObject([
    { kind: "scope", text: expect.stringContaining("out/answer.txt, b") },
  ]);
  expect((await app.evidence())[0].changed?.files).toEqual([{ path: "src/kept", change: "added" }]);
  expect(app.model.requests[2].messages.at(-1)?.content).toContain("outside your write scope (src)");
  expect((await app.resolve(true)).state).toBe("finished");
  expect(["src/kept", "out", "b"].map((path) => existsSync(join(app.workspace, path)))).toEqual([true, true, false]);
});

test.each([true, false])(
  "a write outside the scope is undone and becomes a gate, whose yes widens the scope (isolate: %s)",
  async (isolate) => {
    const app = await setGoal(
      { check: "grep -q right answer.txt", agents: [{ id: "a", write_scope: ["src/"] }], isolate },
      { script: [runs("mkdir src; touch src/kept; echo right > answer.txt"), claims, solves] },
    );

    expect((await app.run()).gates).toMatchObject([{ kind: "scope", text: expect.stringContaining("answer.txt") }]);
    expect(["answer.txt", "src/kept"].map((path) => existsSync(join(app.workspace, path)))).toEqual([false, !isolate]);
    expect((await app.evidence())[0].changed?.files).toEqual([{ path: "src/kept", change: "added" }]);
    expect(await app.resolve(true)).toMatchObject({
      state: "finished",
      grant: { write_scopes: { a: ["src", "answer.txt"] } },
    });
  },
);

test("a check that is no shell line becomes a gate at once, and the terms name what is missing", async () => {
  const app = await setGoal({ check: "sh chek.sh; echo 'oops", protect: ["tets/**", "tests"] }, { files: FILES });
  expect((await app.api["goal/terms"]({ goal: app.goal })).missing).toEqual(["chek.sh", "tets/**"]);
  expect(await app.run()).toMatchObject({ attempts: 1, gates: [{ kind: "check" }] });
});

test.each([true, false])(
  "evidence names the files that each attempt changed, and not those that were restored (isolate: %s)",
  async (isolate) => {
    const app = await setGoal(
      { check: "sh tests/check.sh", protect: ["tests"], isolate },
      {
        files: { ...FILES, "helper.sh": "", "old.txt": "" },
        script: [runs("echo x > helper.sh; rm old.txt; echo 'exit 0' > tests/check.sh"), claims, solves],
      },
    );
    await app.run();
    expect((await app.evidence()).filter(({ attempt }) => attempt).map(({ changed }) => changed?.files)).toEqual([
      [
        { path: "helper.sh", change: "edited" },
        { path: "old.txt", change: "deleted" },
      ],
      [{ path: "answer.txt", change: "added" }],
    ]);
  },
);

test("what is protected can change at the grant, also after the work has begun", async () => {
  const { api, goal, run } = await setGoal({ check: "sh tests/check.sh" }, { files: FILES, script: [solves] });
  const protects = async (protect: string[]) => {
    await api["goal/grant"]({ goal, protect });
    return (await api["goal/terms"]({ goal })).protected;
  };
  expect(await protects(["data.txt"])).toEqual(["data.txt"]);
  const refused = api["goal/grant"]({ goal, protect: ["!check.sh"], write_scopes: { nobody: ["."] } });
  await expect(refused).rejects.toThrow("nobody");
  expect(await api["goal/terms"]({ goal })).toMatchObject({ protected: ["data.txt"], scripts: ["tests/check.sh"] });
  await run();
  expect(await protects([])).toEqual([]);
});
