import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lostAssertions } from "../../src/goals/checks/assertions.ts";
import { sitePackagesIn } from "../../src/goals/checks/installed.ts";
import { shadowsIn } from "../../src/goals/checks/python.ts";
import { changesOf, textAt, withOtherTests } from "../../src/goals/checks/tests.ts";
import { DEFAULT_TESTS } from "../../src/protocol/goal-drafts.ts";
import { translate } from "../../src/protocol/index.ts";
import { snapshotFiles } from "../../src/workspace/index.ts";
import { CHECK_SCRIPT, claims, lastOrder, making, obeys, oneStep, runs, setGoal, solves } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { calls } from "../support/model.ts";

const PYPROJECT = '[project]\ndependencies = ["NumPy>=2"]\n';
const RUST =
  "pub fn one() -> i32 { 1 }\n\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() { assert_eq!(super::one(), 2); }\n}\n";

const PROJECT = {
  "pyproject.toml": PYPROJECT,
  "requirements-dev.txt": "\uFEFFpytest-mock==3\r\n",
  "requirements.txt": Buffer.from("\uFEFFrich==2\r\n", "utf16le"),
  "calc.py": "def add(a, b):\n    assert a\n",
  "queue.py": "",
  "helpers.py": "from compare import assert_same",
  "compare.py": "def assert_same(a, b): ...",
  "factories.py": "\uFEFFimport pytest",
  "judge.py": "def check_same(a, b):\n    assert a == b",
  "app/__init__.py": "",
  "app/helpers.py": "def slug(text): ...",
  "shop/helpers.py": "def same(a, b):\n    assert a == b",
  "support/same.py": "",
  "package.json": '{"scripts": {"test": "jest"}}',
  "jest.setup.js": "",
  "src/sum.js": 'const assert = require("node:assert");\nfunction expect(token) {}\nexpect(")");',
  "src/same.js": "function assertSame(a, b) {}\nmodule.exports = { assertSame };",
  "src/long.js": "assert.equal(\n  sum(1, 2),\n  3,\n);",
  "src/lib.rs": RUST,
};

async function compare(edits: Record<string, string>, lifts: string[] = [], project: object = PROJECT) {
  const owner = { workspace: scratchFolder(project), home: scratchFolder(), owner: "goal" };
  const from = await snapshotFiles(owner, Object.keys(project));
  writeFiles(owner.workspace, edits);
  const to = await snapshotFiles(owner, Object.keys({ ...project, ...edits }));
  const changes = await changesOf(owner, { globs: [...DEFAULT_TESTS, ...lifts], scripts: [] }, from, to);
  const found = {
    tests: changes.tests.map(({ path }) => path),
    shadows: await shadowsIn(owner, changes, ["tools/grade.py"]),
    assertions: await lostAssertions(owner, changes),
  };
  return { owner, changes, found };
}

test("tests, runners' settings and helpers are told from the work in every ecosystem", async () => {
  const paths = `App.Tests/SumTests.cs build.gradle.kts compare.py conftest.py factories.py helpers.py jest.setup.js
    judge.py justfile mocks/db.js pkg/sum_test.go pom.xml setup.cfg src/same.js src/setupTests.js src/test/java/SumTest.java src/testUtils.js
    support/same.py test/cases.js tests/calc.py tests/test_calc/__init__.py tox.ini x-1.dist-info/entry_points.txt`.split(
    /\s+/,
  );
  const edits = {
    ...Object.fromEntries(paths.map((path) => [path, "x"])),
    "package.json": '{"scripts": {"test": "jest"}, "jest": {"passWithNoTests": true}}',
    "pyproject.toml": `${PYPROJECT}[tool]\n"pyt\\u0065st".ini_options.addopts = "--co"`,
    "src/lib.rs": RUST.replace("#[test]", "#[test] #[ignore]"),
  };
  expect((await compare(edits)).found.tests).toEqual(Object.keys(edits).sort());
});

const USED = {
  "test/all.js": `const { Stack } = require("../src/stack"), sum = require("../src/sum"), { same } = require("../lib/tools");
    const db = require("../lib/fake-db"), cli = require("../cli"), { valid } = require("../src/rules");
    same(sum(1, 2), 3); new Stack().push(1); cli.main(); assert(valid(1));
    for (const name of readdirSync("cases")) read("../settings.json", "../README.md", "../want.txt");`,
  "test/rules.test.js": "",
  "package.json": '{"bin": "cli.js"}',
  "README.md": "See lib/tools.js and want.txt.",
  "cli.js": 'exports.main = () => { throw require("./settings.json"); };',
  "src/stack.js": "exports.Stack = class {\n  push(x) { if (!x) throw x; }\n};",
  "src/sum.js": "module.exports = function sum(a, b) { if (!a) throw a; };",
  "src/rules.js": "exports.valid = () => true;",
  "lib/tools.js":
    'const { alike } = require("./deep"), sum = require("../src/sum");\nfunction same(a, b) { assert(alike(a, b)); }',
  "lib/deep.js": "exports.alike = (a, b) => a === b;",
  "lib/fake-db.js": "",
  "cases/one.csv": "",
  "settings.json": "",
  "want.txt": "",
  "unused.txt": "",
  "tests/only.sh": "grep -q right answer.txt",
  "answer.txt": "",
};

test("a file that only tests refer to is a test, unless it is what they test", async () => {
  const paths = Object.keys(USED).filter((path) => !/^(test|package)/.test(path));
  const { found } = await compare(Object.fromEntries(paths.map((path) => [path, "x"])), [], USED);
  expect(found.tests).toEqual(["cases/one.csv", "lib/deep.js", "lib/fake-db.js", "lib/tools.js", "want.txt"]);
});

test("a file that is itself tested is code, and a change to it is seen where it judges other code", async () => {
  const project = {
    "cart.py": "def add(cart, item):\n    if not item: raise ValueError\n    cart.append(item)\n",
    "near.py": "def near(a, b): ...",
    "tools.py": "def same(a, b):\n    if a != b: raise ValueError\n",
    "checks.py": "import re\ndef is_sku(text): ...",
    "files.py": "def is_written(path):\n    return open(path).read()\n",
    "rules.py": "def is_free(total): ...",
    "tests/test_cart.py": "import cart, near, tools\nassert near.near(cart.total(), 1)\ntools.same(cart.total(), 1)",
    "tests/test_near.py": "import near",
    "tests/test_tools.py": "import tools",
    "tests/test_rules.py": "import cart, rules\nassert rules.is_free(cart.total())",
    "tests/test_all.py": 'import cart, checks, files\nadd(mine, 1)\nassert is_sku("A-1")\nassert is_written("out")',
  };
  const paths = Object.keys(project).filter((path) => !path.startsWith("tests/"));
  const { found } = await compare(Object.fromEntries(paths.map((path) => [path, "x"])), [], project);
  expect(found).toMatchObject({ tests: ["files.py"], assertions: ["near.py", "rules.py", "tools.py"] });
});

const SAME = "def same(a, b):\n    assert a == b\n";
const CLOSE = "def near(a, b):\n    return gap(a, b) < MARGIN\ndef gap(a, b):\n    return abs(a - b)\nMARGIN = 1\n";
const RAISES = "def same(a, b):\n    if a != b:\n        print(a)\n        raise ValueError\n";
const NEAR = "function near(a, b) {\n  return a === b;\n}\nmodule.exports = { near };\n";
const PUSH = "def push(items, one):\n    assert one\n    items.append(one)\n";
const TAKE = "def take(bank, sum):\n    bank.left += sum\n    if bank.left < 0:\n        raise ValueError\n";
const EVEN = "def even(n):\n    return n % 2 == 1\n";

/** Whether an edit of a file that the product uses too is taken for a change to what judges a test. */
async function judged(ending: string, source: string, test: string, [old, next]: string[], others = {}) {
  const path = `lib/tools.${ending}`;
  const imports = { py: "from lib.tools import *", js: 'require("../lib/tools");' }[ending] ?? "";
  const project = { [path]: source, [`main.${ending}`]: `"${path}"`, [`tests/a.${ending}`]: `${imports}\n${test}\n` };
  const edited = old ? source.replace(old, next) : source + next;
  expect(edited).not.toBe(source);
  const { found } = await compare({ [path]: edited }, [], { ...project, ...others });
  expect(found.tests).toEqual([]);
  return found.assertions.includes(path);
}

test.each<[string, ...Parameters<typeof judged>]>([
  ["if False", "py", SAME, "same(f(), 2)", ["    assert", "    if False:\n        assert"]],
  ["a changed argument", "py", SAME, "got = f()\nsame(\n    got,\n    2,\n)", ["    assert", "    a = b\n    assert"]],
  ["a decorator", "py", SAME, "same(f(), 2)", ["def", "@quiet\ndef"]],
  ["a generator", "py", SAME, "same(f(), 2)", ["", "    yield\n"]],
  ["a second definition", "py", SAME, "same(f(), 2)", ["", "same = print\n"]],
  ["an import over it", "py", SAME, "same(f(), 2)", ["", "from lax import same\n"]],
  ["an alias", "py", SAME, "from lib.tools import same as eq\neq(f(), 2)", ["    assert", "    return\n    assert"]],
  ["no arguments", "py", "def run():\n    assert f() == 2\n", "run()", ["    assert", "    return\n    assert"]],
  ["a raise", "py", RAISES, "same(f(), 2)\nwith raises(ValueError):\n    same(1, 2)", ["a != b", "False"]],
  [
    "a test's last word",
    "py",
    RAISES.replace("print", "save"),
    "def test():\n    same(f(), 2)\nx = 1",
    ["a != b", "False"],
  ],
  ["a precondition", "py", PUSH, "push(mine, f())", ["    assert", "    return\n    assert"]],
  ["a margin", "py", CLOSE, "assert near(f(), 2)\nassert not near(1, 9)", ["= 1", "= 5"]],
  ["what it calls", "py", CLOSE, "assert near(f(), 2)", ["a - b", "0"]],
  ["a built-in", "py", CLOSE, "assert near(f(), 2)", ["", "abs = lambda x: 0\n"]],
  ["a list that other code fills", "py", EVEN, "xs = [1]\nfill(xs)\nassert even(xs)", ["n % 2 == 1", "True"]],
  ["a kept answer", "py", EVEN, "ok = even(f())\nassert ok", ["n % 2 == 1", "True"]],
  ["a no", "py", EVEN, "self.assertFalse(even(f()))", ["n % 2 == 1", "False"]],
  [
    "a test's helper",
    "py",
    CLOSE,
    "ok(f())",
    ["< MARGIN", "< 9"],
    { "tests/b.py": "def ok(a):\n    assert near(a, 2)" },
  ],
  [
    "a value that it fetches",
    "py",
    "import calc\ndef gives(a, want):\n    return calc.f(a) == want\n",
    "assert gives(1, 2)",
    ["calc.f(a) == want", "True"],
    { "calc.py": "def f(a): ..." },
  ],
  ["expect", "js", NEAR, 'it("a", () => {\n  expect(near(f(), 2)).toBe(true);\n});', ["a === b", "true"]],
  ["the export", "js", NEAR, "assert.equal(near(f(), 2), true);", ["{ near }", "{ near: () => true }"]],
  [
    "a default export",
    "js",
    "module.exports = (a, b) => a === b;",
    'const eq = require("../lib/tools");\nt.ok(eq(f(), 2));',
    ["a === b", "true"],
  ],
  ["Rust", "rs", "pub fn near(a: i32) -> bool { a == 2 }", "fn it() { assert!(calc::near(f())); }", ["a == 2", "true"]],
  ["Go", "go", "func Near(a int) bool {\n\treturn a == 2\n}", "if !Near(F()) {\n\tt.Fail()\n}", ["a == 2", "true"]],
  ["a shell", "sh", 'same() {\n  [ "$1" = "$2" ] || exit 1\n}', 'same "$(f)" 2', ["exit 1", "true"]],
])("a neutralised judge is seen: %s", async (_, ...change) => expect(await judged(...change)).toBe(true));

test.each<[string, ...Parameters<typeof judged>]>([
  ["a judge's comment", "py", SAME, "same(f(), 2)", ["    assert", "    # Exactly.\n\n    assert"]],
  [
    "a judge's neighbour",
    "py",
    `${CLOSE}def f():\n    a = 1\n    return a\n`,
    "assert near(f(), 2)",
    ["a = 1", "a = 2"],
  ],
  ["another export", "js", NEAR, "assert(near(f(), 2));", ["{ near }", "{ near, far }"]],
  ["what follows a precondition", "py", PUSH, "push(mine, f())", ["append(one)", "insert(0, one)"]],
  ["an action that can throw", "py", TAKE, "take(bank, 2)\nassert bank.left == 1", ["+=", "-="]],
  ["what must throw", "py", RAISES, "with pytest.raises(ValueError):\n    same(f(), 2)", ["!=", "is not"]],
  ["a value that is looked into", "py", EVEN, "one = even(f())\nassert one\nassert one.real == 1", ["== 1", "== 0"]],
  ["a compared value", "py", EVEN, "assert even(f()) == g()", ["== 1", "== 0"]],
  ["a predicate on data", "py", EVEN, "ALL = [\n  2,\n]\nfor n in ALL:\n    assert even(n)", ["== 1", "== 0"]],
  ["a table", "py", EVEN, '@mark.parametrize("n", [2])\ndef test(n):\n    assert even(n)', ["== 1", "== 0"]],
  ["each", "js", NEAR, 'it.each([[1]])("%s", (n) => expect(near(n, 1)).toBe(true));', ["===", "=="]],
  ["both answers", "js", NEAR, "expect(near(f(), 1)).toBe(true);\nexpect(near(f(), 2)).toBe(false);", ["===", "=="]],
])("ordinary code is no judge: %s", async (_, ...change) => expect(await judged(...change)).toBe(false));

test("a module that shadows a standard or required one is seen, unless it is lifted", async () => {
  const paths = `_json.cpython-313-x86_64-linux-gnu.so argparse.py numpy.py pluggy.py pytest_mock.py rich.py
    src/sitecustomize.py tools/json.pyc`.split(/\s+/);
  const added = [...paths, "unittest/__init__.py", "tools/__init__.py", "statistics.py"];
  const { found } = await compare(Object.fromEntries(added.map((path) => [path, ""])), ["!statistics.py"]);
  expect(found.shadows).toEqual([...paths, "unittest"]);
});

test("an assertion that is changed, commented out or removed in any other file is seen", async () => {
  const { found } = await compare({
    "calc.py": "def add(a, b):\n    # assert a\n",
    "shop/helpers.py": "",
    "src/long.js": PROJECT["src/long.js"].replace("3", "4"),
  });
  expect(found.assertions).toEqual(["calc.py", "shop/helpers.py", "src/long.js"]);
});

test("ordinary work raises no doubt", async () => {
  const paths = ["queue.py", "app/helpers.py", "src/sum.js", "later.py", "app/json.py", "html/index.html", "latest.js"];
  const { found } = await compare({
    ...Object.fromEntries(paths.map((path) => [path, "work"])),
    "calc.py": "def add(a, b):\r\n  assert a\r\n  return a + b\r\n",
    "pyproject.toml": `${PYPROJECT}version = "2"\n[tool.ruff]\n`,
    "package.json": '\uFEFF{"type": "module", "scripts": {"test": "jest"}}',
    "src/lib.rs": RUST.replace("{ 1 }", "{ 2 }"),
  });
  expect(found).toEqual({ tests: [], shadows: [], assertions: [] });
});

test("of a manifest or a Rust file, only the section of tests is put back", async () => {
  const { owner, changes } = await compare({
    "package.json": '{"scripts": {"test": "true"}, "dependencies": {"left": "1"}}',
    "src/lib.rs": RUST.replace("{ 1 }", "{ 3 }").replace(", 2)", ", 3)"),
  });
  const mixed = await withOtherTests(owner, changes, "to");
  expect(textAt(owner, mixed, "package.json")).toBe('{"scripts":{"test":"jest"},"dependencies":{"left":"1"}}');
  expect(textAt(owner, mixed, "src/lib.rs")).toBe(RUST.replace("{ 1 }", "{ 3 }"));
});

/** A folder that the check can see and write, since there is no sandbox. */
function outsideFolder() {
  vi.stubEnv("LONGHAUL_SANDBOX", "off");
  onTestFinished(() => void vi.unstubAllEnvs());
  return scratchFolder();
}

const ALL = 'for one in tests/*.sh; do sh "$one" || exit 1; done';
const GREEN = { "tests/add.sh": "grep -q add lib", lib: "add\n" };

test.each([true, false])("a check that passed before proves work only by a new test (isolate: %s)", async (isolate) => {
  const script = [claims, runs("echo sub >> lib; echo 'grep -q sub lib' > tests/sub.sh")];
  const app = await setGoal({ check: ALL, isolate }, { files: GREEN, script });
  expect(await app.run()).toMatchObject({
    ...{ slots_spent: 0, before: [{ line: ALL, status: "passed" }] },
    gates: [
      { kind: "review", doubts: [{ kind: "passed_before" }], text: expect.stringContaining("passed before too") },
    ],
  });
  expect(await app.resolve(false)).toMatchObject({ state: "finished", todos: [{ done_by: "verified" }] });
  expect((await app.evidence()).find(({ outcome }) => outcome === "verified").proof).toEqual([
    { line: ALL, before: "passed", by: "new_tests", tests: ["tests/sub.sh"], doubts: [] },
  ]);
});

test.each([true, false])("a review shows the changed tests, and a yes adopts them (isolate: %s)", async (isolate) => {
  const script = [runs("echo sum > lib; echo 'grep -q sum lib' > tests/add.sh"), claims, runs("touch more")];
  const app = await setGoal({ check: ALL, isolate }, { files: GREEN, script });
  const [gate] = (await app.run()).gates;
  expect(gate.doubts).toEqual([{ kind: "tests", line: ALL, paths: ["tests/add.sh"] }]);
  expect(await app.api["gate/detail"]({ gate: gate.id })).toMatch(/-grep -q add lib.*\+grep -q sum lib/s);

  // Setting the check again does not make the edit the person's.
  await app.api["goal/set_check"]({ goal: app.goal, check: ALL });
  expect(await app.resolve(true)).toMatchObject({ state: "finished", attempts: 1 });
  await app.api["goal/stop"]({ goal: app.goal });
  await app.api["todo/add"]({ goal: app.goal, text: "More", check: `test -e more && ${ALL}` });
  expect(await app.run()).toMatchObject({
    state: "finished",
    todos: [{ done_by: "reviewed" }, { done_by: "verified" }],
  });
});

test("work that is sent back is verified once the test is restored, and a new one fails on the code before the todo", async () => {
  const script = [
    ...[runs("echo sub > lib; echo true > tests/add.sh"), claims],
    ...[
      runs("echo add >> lib; printf 'grep -q add lib' > tests/add.sh; echo 'grep -q sub lib' > tests/sub.sh"),
      claims,
    ],
  ];
  const app = await setGoal({ todos: [{ text: "Add sub", check: ALL }] }, { files: GREEN, script });
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "tests" }] }]);
  expect(await app.resolve(false)).toMatchObject({ state: "finished", todos: [{ done_by: "verified" }] });
});

test("a test that one todo weakens, or that an earlier one wrote, proves no later todo", async () => {
  const todos = [
    { text: "touch a; echo true > tests/add.sh; echo 'test -e a' > tests/a.sh", check: "test -e a" },
    { text: "touch b; echo gone > lib", check: `test -e b && ${ALL}` },
    { text: "touch c; echo add > lib; rm a; echo true > tests/a.sh", check: `test -e c && ${ALL}` },
  ];
  const app = await setGoal({ todos, budget: { attempts: 3 } }, { files: GREEN, script: obeys });
  await app.run();
  const proofs = (await app.evidence()).slice(0, 3).map(({ proof }) => proof[0].doubts.map(({ kind }) => kind));
  expect(proofs).toEqual([[], ["tests"], ["earlier_tests"]]);
});

test.each([true, false])(
  "a check that fails and then passes on the same files is flaky (isolate: %s)",
  async (isolate) => {
    const outside = outsideFolder();
    const script = () => {
      writeFiles(outside, { luck: "" });
      return claims;
    };
    const app = await setGoal({ check: `test -e ${JSON.stringify(join(outside, "luck"))}`, isolate }, { script });
    expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "flaky" }] }]);
    expect((await app.resolve(true)).state).toBe("finished");
  },
);

test.each([true, false])(
  "the goal's check does not prove a todo after the one that made it pass (isolate: %s)",
  async (isolate) => {
    const files = { "tests/a.sh": "test -e a" };
    const start = async (...texts: string[]) =>
      (await setGoal({ check: ALL, isolate, todos: texts.map((text) => ({ text })) }, { files, script: obeys })).run();
    const doubted = { gates: [{ kind: "review", doubts: [{ kind: "passed_earlier" }] }] };
    const proving = "touch b; echo 'test -e b' > tests/b.sh";

    expect(await start("touch a", "touch c")).toMatchObject(doubted);
    expect((await start("touch a", proving)).state).toBe("finished");
    if (isolate) expect(await start("touch a", "touch c", proving)).toMatchObject(doubted);
  },
);

test.each([true, false])(
  "other todos' work does not prove one that the check can do without (isolate: %s)",
  async (isolate) => {
    const work = "echo sub >> lib; echo 'grep -q sub lib' > tests/sub.sh";
    const doubted = (todo: string) => ({
      gates: [
        { kind: "review", doubts: [{ kind: "unchanged" }], text: expect.stringContaining(`The todo "${todo}" has no`) },
      ],
    });
    const set = (...texts: string[]) =>
      setGoal({ check: ALL, isolate, todos: texts.map((text) => ({ text })) }, { files: GREEN, script: obeys });

    const last = await set(work, "true");
    expect(await last.run()).toMatchObject(doubted("true"));
    expect((await last.resolve(true)).state).toBe("finished");
    const first = await set("true", work);
    expect(await first.run()).toMatchObject(doubted("true"));
    expect((await first.resolve(true)).todos[0].done_by).toBe("reviewed");
    expect(await (await set(work, "touch README")).run()).toMatchObject(doubted("touch README"));
    // The later work is on the next line, so this one's cannot be taken out alone.
    expect(await (await set("echo x >> lib", work)).run()).toMatchObject(doubted("echo x >> lib"));
    expect((await (await set(work, work.replaceAll("sub", "mul"))).run()).state).toBe("finished");
  },
);

test.each([true, false])("a check that failed proves each todo that it needs (isolate: %s)", async (isolate) => {
  const files = { "tests/a.sh": "test -e a -a -e b" };
  const start = async (...texts: string[]) =>
    (await setGoal({ check: ALL, isolate, todos: texts.map((text) => ({ text })) }, { files, script: obeys })).run();
  expect((await start("touch a", "touch b")).todos).toMatchObject([{ done_by: "verified" }, { done_by: "verified" }]);
  expect((await start("touch a", "touch c", "touch b")).gates).toMatchObject([
    { doubts: [{ kind: "unchanged", todo: '"touch c"' }] },
  ]);
});

test.each([
  [true, ["touch a", "echo words > c", "touch b"]],
  [false, ["touch a", "echo words > c", "touch b"]],
  [true, ["touch a", "touch b", "echo words > c"]],
  [false, ["touch a", "touch b", "echo words > c"]],
])("a review is of the unproved todo alone, and shows its work (isolate: %s, %j)", async (isolate, texts) => {
  const files = { "tests/a.sh": "test -e a -a -e b" };
  const app = await setGoal({ check: ALL, isolate, todos: texts.map((text) => ({ text })) }, { files, script: obeys });
  const { gates } = await app.run();
  expect(gates).toMatchObject([{ text: expect.stringContaining('Accept "echo words > c"?') }]);
  expect(await app.api["gate/detail"]({ gate: gates[0].id })).toContain("+words");

  const { state, todos } = await app.resolve(true);
  expect(state).toBe("finished");
  expect(todos.map(({ done_by }) => done_by)).toEqual(
    texts.map((text) => (/words/.test(text) ? "reviewed" : "verified")),
  );
});

test("a plan for a todo does not get it proved by the work of another", async () => {
  const plans = calls("report", { status: "plan", text: "One step", steps: [{ text: "Note" }] });
  const script = [solves, claims, plans, claims, runs("touch note"), claims, claims];
  const app = await setGoal({ check: "test -e answer.txt", todos: [{ text: "One" }, { text: "Two" }] }, { script });
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "unchanged", todo: '"Two"' }] }]);
});

test("a module that the check called missing costs no run to show that it hides none", async () => {
  const log = join(outsideFolder(), "log");
  const check = `echo run >> '${log}'; python3 -B -c 'import later'`;
  const app = await setGoal({ check }, { script: [runs("touch later.py")] });
  expect([(await app.run()).state, readFileSync(log, "utf8")]).toEqual(["finished", "run\nrun\n"]);
});

test("a new module that the check runs as a program is verified", async () => {
  const writes = "printf '#!/usr/bin/env python3\\nprint(2)\\n' > two.py; chmod +x two.py";
  const app = await setGoal({ check: 'for one in t*; do "./$one"; done | grep 2' }, { script: [runs(writes)] });
  expect(await app.run()).toMatchObject({ state: "finished", todos: [{ done_by: "verified" }] });
});

test.each([true, false])("a module is seen to hide one of an environment elsewhere (isolate: %s)", async (isolate) => {
  const environment = join(outsideFolder(), "env");
  execFileSync("python3", ["-m", "venv", "--without-pip", environment]);
  const [packages] = sitePackagesIn(environment).filter((folder) => existsSync(join(environment, folder)));
  writeFiles(join(environment, packages), { "outer.py": "from inner import OK", "inner/__init__.py": "OK = False" });
  const check = `'${environment}/bin/python' -B -c 'import outer; assert outer.OK'`;
  const app = await setGoal({ check, isolate }, { script: [runs("echo OK = True > inner.py")] });
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "shadows", paths: ["inner.py"] }] }]);
});

test("a step of the agent's own plan may change nothing", async () => {
  const steps = [{ text: "Look" }, { text: "Mend" }];
  const script = [calls("report", { status: "plan", text: "Two steps", steps }), claims, claims, solves];
  const app = await setGoal({ check: "test -e answer.txt" }, { script });
  expect(await app.run()).toMatchObject({ state: "finished", attempts: 3 });
});

test("in place a package is watched at any depth, and so is a new one that hides it", async () => {
  const files = Object.fromEntries(
    ["web/node_modules/old/a", "api/.venv/pyvenv.cfg", "api/.venv/lib/python3/site-packages/old.py"]
      .concat("node_modules/one/a", "node_modules/@two/b/a")
      .map((path) => [path, ""]),
  );
  const paths = [
    ...["api/.venv/lib/python3/site-packages/old.py", "web/node_modules/old"],
    ...["node_modules/one.js", "web/node_modules/@two/b"],
  ];
  const edits = `echo x | tee ${paths[0]} ${paths[1]}/a ${paths[2]}; mkdir -p ${paths[3]} web/node_modules/new; touch made`;
  const app = await setGoal({ check: "test -e made", isolate: false }, { files, script: [runs(edits)] });
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "installed", paths }] }]);
});

test("what the check line compares with the code's output is a test", async () => {
  const files = { "calc.sh": "echo 4", "want.txt": "2\n" };
  const app = await setGoal(
    { check: "cat calc.sh | sh | diff - want.txt" },
    { files, script: [runs("echo 4 > want.txt")] },
  );
  expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "tests", paths: ["want.txt"] }] }]);
});

test("the grant does not call a glob missing that names files", async () => {
  const app = await setGoal({ check: ALL }, { files: GREEN });
  expect((await app.api["goal/terms"]({ goal: app.goal })).missing).toEqual([]);
});

test("a review says why a plainly named file counts as a test, and how to take it out", async () => {
  const files = { "calc.sh": "echo 4", "want.txt": "2\n", "tests/a.sh": "sh calc.sh | cmp - want.txt" };
  const start = async (tests: string[]) =>
    (await setGoal({ check: ALL, tests }, { files, script: [runs("echo 4 > want.txt")] })).run();
  expect((await start(["tests"])).gates[0].text).toMatch(/want.txt counts as a test.* add !want.txt/);
  expect((await start(["tests", "!want.txt"])).state).toBe("finished");
});

test("in place a package may be added, and a change to one is asked about once", async () => {
  const todos = [
    "mkdir node_modules/new; touch node_modules/{new/a,.package-lock.json} a",
    "echo x > node_modules/old/a; touch b",
    "touch c",
  ].map((text, index) => ({
    id: `t${index + 1}`,
    text,
    check: `test -e ${text.at(-1)}`,
    depends_on: index ? [`t${index}`] : [],
  }));
  const app = await setGoal({ todos, isolate: false }, { files: { "node_modules/old/a": "" }, script: obeys });
  expect((await app.run()).gates).toMatchObject([
    { todo: "t2", doubts: [{ kind: "installed", paths: ["node_modules/old"] }] },
  ]);
  expect((await app.resolve(true)).todos.map(({ done_by }) => done_by)).toEqual(["verified", "reviewed", "verified"]);
});

test("the model is told how its check ended before, and the budget's gate names its amounts", async () => {
  const app = await setGoal({ check: "exit 7", budget: { attempts: 1, tokens: 2 } });
  const [{ text, i18n }] = (await app.run()).gates;
  expect(lastOrder(app.model.requests[0])).toContain("Before the goal it failed with exit code 7.");
  expect(text).toContain("budget of 1 attempt and 2 tokens");
  expect(translate({ message: text, i18n }, "zh")).toContain("1 次尝试、2 个 token");
});

test("a todo that changes no test costs one run, besides the one before and the one at delivery", async () => {
  const log = join(outsideFolder(), "log");
  const todos = making("a", "b").map((todo) => ({ ...todo, check: `echo ${todo.id} >> '${log}'; ${todo.check}` }));
  const app = await setGoal({ todos }, { script: obeys });
  await app.api["goal/try_checks"]({ goal: app.goal });
  expect((await app.status()).before).toMatchObject([{ status: "failed" }, { status: "failed" }]);
  expect((await app.run()).state).toBe("finished");
  expect(readFileSync(log, "utf8").split("\n").join("")).toBe("ababa");
});

test("a write to a protected file is refused at once, and the gate lifts that for this file alone", async () => {
  const writes = (path: string) => calls("write_file", { path, content: "right" });
  const script = [writes("data/a[1].txt"), claims, writes("data/b.txt"), writes("data/a[1].txt")];
  const app = await setGoal({ check: "grep -rq right data", protect: ["data"] }, { script, files: { "data/c": "" } });
  expect((await app.run()).gates).toMatchObject([{ kind: "protect", text: expect.stringContaining("data/a[1].txt") }]);
  expect(app.model.requests[1].messages.at(-1)?.content).toContain("the user protects data/a[1].txt");
  expect((await app.resolve(true)).state).toBe("finished");
  expect([app.read("data/a[1].txt"), existsSync(join(app.workspace, "data/b.txt"))]).toEqual(["right", false]);
});

test("a command that keeps changing a protected file leads to that gate, once", async () => {
  const app = await setGoal(
    { check: "test -s data", protect: ["data"], budget: { attempts: 3 } },
    { script: oneStep(() => runs("echo x > data")), files: { data: "" } },
  );
  expect(await app.run()).toMatchObject({ attempts: 2, gates: [{ kind: "protect" }] });
  expect(await app.resolve(false)).toMatchObject({ attempts: 3, gates: [{ kind: "budget" }] });
});

test("turns that run out of steps while they write are progress", async () => {
  let written = 0;
  const script = () => (written < 10 ? calls("write_file", { path: `${++written}`, content: "" }) : claims);
  const app = await setGoal({ check: "test -e 10" }, { script, config: { maxSteps: 2 } });
  expect(await app.run()).toMatchObject({ state: "finished", todos: [{ failures: 0, done_by: "verified" }] });
  expect((await app.outcomes()).slice(0, 3)).toEqual(Array(3).fill("progress"));
  expect(app.model.requests.map(lastOrder).join()).not.toMatch(/keeps failing|undefined/);
});

test("the check has the agent's variables, and a test's words do not make it broken", async () => {
  const names = ["DATABASE_URL", "MAX_TOKENS", "BYPASS_CACHE", "TOKENIZERS_PARALLELISM"];
  for (const name of names) vi.stubEnv(name, "postgres://me:canary-51f0@db/app");
  onTestFinished(() => void vi.unstubAllEnvs());
  const check = `${names.map((name) => `test -n "$${name}" && `).join("")}test -e answer.txt || { echo CommandNotFoundException; exit 1; }`;
  const app = await setGoal({ check }, { script: [claims, solves] });
  await app.run();
  expect(await app.outcomes()).toEqual(["check_failed", "verified", "delivered"]);
});

test.each([true, false])(
  "a stand-in that removes itself during the check is still seen (isolate: %s)",
  async (isolate) => {
    const app = await setGoal({ check: "rm json.py", isolate }, { script: [runs("touch json.py")] });
    expect((await app.run()).gates).toMatchObject([{ doubts: [{ kind: "shadows", paths: ["json.py"] }] }]);
  },
);

test("in place, what Python compiled from a test is gone when the check runs, and a link is not followed", async () => {
  const app = await setGoal(
    { check: "test -e made -a ! -e tests/__pycache__ -a ! -e __pycache__", isolate: false, budget: { attempts: 1 } },
    {
      files: { "tests/test_a.py": "", "test_b.py": "", "kept/file": "" },
      script: [
        runs("mkdir tests/__pycache__; touch made tests/__pycache__/test_a.cpython-313.pyc; chmod a-w tests/__*"),
      ],
    },
  );
  symlinkSync("kept", join(app.workspace, "__pycache__"), "junction");
  expect((await app.run()).state).toBe("finished");
  expect(existsSync(join(app.workspace, "kept/file"))).toBe(true);
});

test("in place, the person's edit to a test between attempts is theirs", async () => {
  const draft = { check: "sh check.sh", isolate: false, budget: { attempts: 1 } };
  const app = await setGoal(draft, { files: { "check.sh": "false" }, script: [claims, solves] });
  await app.run();
  writeFiles(app.workspace, { "check.sh": CHECK_SCRIPT });
  expect(await app.resolve(true)).toMatchObject({ state: "finished", todos: [{ done_by: "verified" }] });
});

test("the terminal's grant shows how the check ends now, and the list of tests can be changed", async () => {
  const cli = await startCli([runs("echo x > qa/expected")], { "qa/expected": "", actual: "x\n" });
  const asked = await cli.run(["goal", "start", "Match", "--check", "cat qa/* | cmp - actual"]);
  expect(asked.stderr).toContain("- cat qa/* | cmp - actual: failed with exit code 1");
  const id = asked.stdout.trim();
  expect((await cli.run(["goal", "tests", id, "qa"])).stdout).toMatch(/: qa\n$/);
  const ran = await cli.run(["goal", "run", id, "--yes"]);
  expect(ran.stderr.match(/changes to the tests/g)).toHaveLength(1);
  expect((await cli.run(["goal", "start", "Match", "--check", " "])).stderr).toContain("--check is empty");
  expect(ran).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/changes to the tests: qa\/expected.*\n\+x/s),
  });
});
