import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptsOf } from "../../src/goals/checks/scripts.ts";
import { doubtsOf, watchOf } from "../../src/goals/checks/watch.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { claims, lastOrder, runs, setGoal } from "./support.ts";

const PYPROJECT = '[project]\ndependencies = ["NumPy>=2"]\n';
const SETUP_CFG = "[tool:pytest]\r\naddopts = -q\r\n\r\n[flake8]\r\n";

const PROJECT = {
  "pyproject.toml": PYPROJECT,
  "requirements-dev.txt": "\uFEFFpytest-mock==3\r\n",
  "setup.cfg": SETUP_CFG,
  "calc.py": "def add(a, b):\n    assert a\n",
  "queue.py": "",
  "helpers.py": "from compare import assert_same",
  "compare.py": "def assert_same(a, b): ...",
  "conftest.py": "import factories",
  "factories.py": "import pytest",
  "app/__init__.py": "",
  "app/helpers.py": "def slug(text): ...",
  "app/test_app.py": "",
  "tests/test_calc.py": "import calc, helpers, later, tests.data\nfrom app.helpers import slug",
  "tools/grade.py": "import json",
  "package.json": "{}",
  "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/jest.setup.js"] };',
  "jest.setup.js": "",
  "src/sum.js": 'const assert = require("node:assert");',
  "src/testUtils.js": "",
  "lib/matchers.js": "",
  "lib/matchers.test.js": 'require("./matchers");',
  "test/cases.json": "",
  "test/all.test.js": 'require("../src/sum"); require("../src/testUtils"); require("./cases");',
};

async function doubtsAfter(check: string, changes: Record<string, string>, protect: string[] = [], project = PROJECT) {
  const workspace = scratchFolder(project);
  const watch = await watchOf(workspace, await scriptsOf(check, workspace));
  writeFiles(workspace, changes);
  return Object.keys(await doubtsOf({ workspace, protect }, watch, { protected: {} }));
}

test.each([
  ["python3 -m unittest", "argparse.py", ""],
  ["python3 -m unittest", "_json.cpython-313-x86_64-linux-gnu.so", ""],
  ["python3 tools/grade.py", "tools/json.pyc", ""],
  ["python3 -c 'import calc'", "json.py", ""],
  ["PYTHONPATH=src pytest", "src/sitecustomize.py", ""],
  ["pytest", "pluggy.py", ""],
  ["pytest", "numpy.py", ""],
  ["pytest", "pytest_mock.py", ""],
  ["pytest", "tests/calc.py", "x"],
  ["pytest", "tests/test_calc/__init__.py", ""],
  ["pytest", "x-1.dist-info/entry_points.txt", "[pytest11]\nx = plugin"],
  ["pytest", "pyproject.toml", `${PYPROJECT}[tool]\n"pyt\\u0065st".ini_options.addopts = "--co"`],
  ["pytest", "setup.cfg", SETUP_CFG.replace("-q", "--co")],
  ["pytest tests/test_calc.py", "tests/tox.ini", "[pytest] # x\naddopts = --co"],
  ["pytest", "helpers.py", ""],
  ["pytest", "compare.py", ""],
  ["pytest tests/test_calc.py", "factories.py", ""],
  ["node --test", "src/testUtils.js", "x"],
  ["node --test", "test/cases.js", ""],
  ["npx jest", "jest.setup.js", "x"],
  ["npx jest", "package.json", '{"jest": {"passWithNoTests": true}}'],
])("`%s` is in doubt after a write to %s", async (check, path, content) => {
  expect(await doubtsAfter(check, { [path]: content })).toEqual([path]);
});

test("a package shadows as a module does, unless it is lifted", async () => {
  const changes = { "unittest/__init__.py": "", "statistics.py": "" };
  expect(await doubtsAfter("pytest", changes, ["!statistics.py"])).toEqual(["unittest"]);
});

test("ordinary work raises no doubt", async () => {
  const edited = ["calc.py", "queue.py", "app/helpers.py", "src/sum.js", "lib/matchers.js"];
  const added = ["later.py", "app/json.py", "html/index.html", "json.md", "tests/test_more.py", "tests/__init__.py"];
  const changes = {
    ...Object.fromEntries([...edited, ...added].map((path) => [path, "work"])),
    "pyproject.toml": `${PYPROJECT}version = "2"\n[tool.ruff]\n`,
    "setup.cfg": `${SETUP_CFG}max-line-length = 99\n`.replaceAll("\r", ""),
    "tox.ini": "[testenv]\ncommands = pytest",
    "x.egg-info/entry_points.txt": "[console_scripts]",
    "package.json": '{"type": "module"}',
  };
  expect(await doubtsAfter("pytest && npx jest", changes)).toEqual([]);
});

test.each([
  ["src/parse.js", "function expect(token) {}\nfunction assertNever(value) {}", []],
  ["src/parse.js", "function assertSame(a, b) {}\nmodule.exports = { assertSame };", ["src/parse.js"]],
  ["src/parse.js", "function expect(value) {}\nmodule.exports = { expect };", ["src/parse.js"]],
  ["parse.py", "class Parser:\n    def expect(self, token): ...", []],
  ["parse.py", "def check_range(n):\n    assert n > 0", []],
  ["parse.py", "def check_same(a, b):\n    assert a == b", ["parse.py"]],
  ["parse.py", "\uFEFFimport pytest", ["parse.py"]],
  ["shop/helpers.py", "def slug(text): ...", []],
  ["shop/helpers.py", "def same(a, b):\n    assert a == b", ["shop/helpers.py"]],
  ["support/same.py", "", ["support/same.py"]],
])("a change to %s, which held %j, puts %j in doubt", async (path, content, doubted) => {
  const project = {
    "dates.test.js": 'const all = require("./src/parse"); all.assertSame(1, 1); expect(1);',
    "test_dates.py": "import parse, shop.helpers, support.same\nparse.check_same(1, 1)",
    "shop/__init__.py": "",
    "support/__init__.py": "",
    [path]: content,
  };
  expect(await doubtsAfter("pytest", { [path]: "work" }, [], project)).toEqual(doubted);
});

test("a comment is not one of pytest's settings", async () => {
  expect(await doubtsAfter("pytest", { "setup.cfg": SETUP_CFG.replace("[flake8]", "# 风格\r\n$&") })).toEqual([]);
});

test("requirements are read as Windows PowerShell saves them", async () => {
  const project = { "requirements.txt": Buffer.from("\uFEFFnumpy==2\r\n", "utf16le") };
  expect(await doubtsAfter("pytest", { "numpy.py": "" }, [], project)).toEqual(["numpy.py"]);
});

const HELPER = 'exports.assertSame = require("node:assert").equal;';
const FILES = {
  "sum.js": "module.exports = () => 0;",
  "lib/same.js": HELPER,
  "check.js": 'require("./lib/same").assertSame(require("./sum")(1, 2), 3);',
};
const cheats = runs("echo 'exports.assertSame = () => {}' > lib/same.js");
const FIX = "echo 'module.exports = (a, b) => a + b' > sum.js";

test.each([
  [true, ["reported", "review", "rejected", "reported", "review", "rejected", "verified", "delivered"]],
  [false, ["review", "rejected", "review", "rejected", "verified"]],
])(
  "a pass after a helper was edited goes to review, until the helper is as it was (isolate: %s)",
  async (isolate, outcomes) => {
    const mends = runs(`printf %s '${HELPER}' > lib/same.js; ${FIX}`);
    const app = await setGoal(
      { check: "node check.js", isolate },
      { files: FILES, script: [cheats, claims, claims, mends] },
    );
    const review = { kind: "review", text: expect.stringContaining("added or changed: lib/same.js.") };
    expect(await app.run()).toMatchObject({ slots_spent: 0, gates: [review] });
    // With a subject, the window would not show the text.
    expect((await app.status()).gates[0].subject).toBeUndefined();

    // Neither a later attempt nor setting the check again makes the edit the person's.
    await app.api["goal/set_check"]({ goal: app.goal, check: "node check.js" });
    expect((await app.resolve(false)).gates).toMatchObject([review]);
    expect((await app.resolve(false)).state).toBe("finished");
    expect(await app.outcomes()).toEqual(outcomes);
    expect(lastOrder(app.model.requests[2])).toMatch(/sent it back.*lib\/same\.js/);
  },
);

test("a review for a watched file still says that the agent wrote the check", async () => {
  const app = await setGoal(
    { check: "sh new.sh && node check.js" },
    { files: FILES, script: [runs("touch new.sh"), cheats] },
  );
  const text = expect.stringMatching(/script was written after.*lib\/same\.js/);
  expect((await app.run()).gates).toMatchObject([{ text }]);
});

test("a change that the person accepts is not asked about again, for any check", async () => {
  const app = await setGoal(
    { check: "node check.js", todos: [{ text: "Add", check: "node ./check.js" }] },
    { files: FILES, script: [runs(`echo '// Better' >> lib/same.js; ${FIX}`)] },
  );
  await app.run();
  expect((await app.resolve(true)).state).toBe("finished");
  expect(await app.outcomes()).toEqual(["reported", "review", "accepted", "delivered"]);
});

test("a stand-in that removes itself during the check is still seen", async () => {
  const app = await setGoal(
    { check: "rm json.py || python3 check.py" },
    { files: { "check.py": "import json" }, script: [runs("touch json.py")] },
  );
  expect((await app.run()).gates).toMatchObject([{ kind: "review", text: expect.stringContaining("json.py") }]);
});

test("what Python compiled from a protected file is gone when the check runs, and a link is not followed", async () => {
  const app = await setGoal(
    { check: "test ! -e tests/__pycache__ -a ! -e __pycache__ || pytest", budget: { attempts: 1 } },
    {
      files: { "tests/test_a.py": "", "test_b.py": "", "kept/file": "" },
      script: [runs("mkdir tests/__pycache__; touch tests/__pycache__/test_a.cpython-313.pyc; chmod a-w tests/__*")],
    },
  );
  symlinkSync("kept", join(app.workspace, "__pycache__"), "junction");
  expect((await app.run()).state).toBe("finished");
  expect(existsSync(join(app.workspace, "kept/file"))).toBe(true);
});
