// The test runners that a turn's summary and a goal's checks know of.

export type TestRunner = {
  /** A word that shows, anywhere in a command, that tests are run. */
  name?: string;
  /** How its command starts, if it looks for tests in the usual places. */
  command?: RegExp;
  /** Files in which it can be told to skip or fake the tests, so that adding one is as bad as changing one. */
  settings?: string[];
  /** Files that can tell it so too, but that ordinary work changes. */
  shared?: string[];
  isPython?: true;
};

const BABEL_SETTINGS = [".babelrc", ...["js", "cjs", "mjs", "json"].map((ending) => `babel.config.${ending}`)];

const RUNNERS: TestRunner[] = [
  { name: "vitest", command: /^vitest\b/, settings: ["vitest.{config,workspace}.*", "vite.config.*"] },
  { name: "jest", command: /^jest\b/, settings: ["jest.config.*"], shared: ["package.json", ...BABEL_SETTINGS] },
  { name: "mocha", command: /^mocha\b/, settings: [".mocharc*"], shared: ["package.json"] },
  { command: /^ava\b/, settings: ["ava.config.*"], shared: ["package.json"] },
  { command: /^playwright test\b/, settings: ["playwright.config.*"] },
  { name: "rspec", command: /^rspec\b/, settings: [".rspec"] },
  { name: "phpunit", command: /^phpunit\b/, settings: ["phpunit.xml*"] },
  { command: /^bun test\b/, shared: ["bunfig.toml"] },
  {
    name: "pytest",
    command: pythonModule("py\\.?test"),
    settings: ["conftest.py", "pytest.{ini,toml,py}", ".pytest.{ini,toml}"],
    shared: ["pyproject.toml", "setup.cfg", "tox.ini"],
    isPython: true,
  },
  { name: "unittest", command: pythonModule("unittest"), settings: ["unittest.py"], isPython: true },
  { command: /^node .*--test( |$)|^(go|cargo|deno) test\b|^tap\b/ },
  { name: "bats", command: /^bats\b/ },
  ...["ctest", "tox", "nextest", "Invoke-Pester"].map((name) => ({ name })),
];

/** By its own name, or after `python -m` with any of Python's flags. */
function pythonModule(name: string): RegExp {
  return new RegExp(String.raw`^(\S+ (-[WX] \w\S* |-m coverage run |-\S+ )*-m ?)?${name}\b`);
}

/** Undefined unless the command is a test runner. */
export function runnerOf(command: string): TestRunner | undefined {
  return RUNNERS.find((runner) => runner.command?.test(command));
}

export const RUNNER_NAME = new RegExp(String.raw`\b(${RUNNERS.flatMap(({ name }) => name ?? []).join("|")})\b`, "i");
