import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createShell } from "../../src/session/index.ts";
import { proposeSetup, snapshotFolder } from "../../src/workspace/index.ts";
import { after, COMMIT_ALL, laneAt, project, sh, withoutSandbox } from "../copies/support.ts";
import { picture } from "../undo/support.ts";
import { obeying, VIEWS } from "./support.ts";

const json = JSON.stringify;

const NPM = {
  ".gitignore": "node_modules\n.env\ngenerated\n",
  ".env": "GREETING=hello\n",
  "package.json": json({ name: "root", workspaces: ["packages/*"], scripts: { test: "npm test -w app" } }),
  "vendor/old/package.json": json({ name: "util", version: "1.0.0", main: "index.js" }),
  "vendor/old/index.js": "module.exports = 'util 1'",
  "vendor/extra/package.json": json({ name: "extra", version: "1.0.0" }),
  "vendor/extra/index.js": "module.exports = 'extra'",
  "packages/util/package.json": json({ name: "util", version: "2.0.0" }),
  "packages/lib/package.json": json({ name: "lib", version: "1.0.0" }),
  "packages/lib/index.js": "module.exports = 'person'",
  "packages/app/package.json": json({
    name: "app",
    dependencies: { lib: "1.0.0", old: "file:../../vendor/util-1.0.0.tgz", util: "file:../../vendor/util-1.0.0.tgz" },
    scripts: { test: "node test.js" },
  }),
  "packages/app/generated/n.js": "module.exports = 7",
  "packages/app/test.js": `const env = require("fs").readFileSync("../../.env", "utf8").includes("hello");
    console.log("saw", require("lib"), require("util/"), require("./generated/n.js"), env);`,
};
const NPM_INSTALL = `export npm_config_offline=true npm_config_update_notifier=false
  (cd vendor; npm pack -s ./old ./extra); npm install -s; test -d packages/app/node_modules/util; ${COMMIT_ALL}`;

const PYTHON = {
  ".gitignore": ".venv\n*.egg-info\n__pycache__\n",
  "setup.py": "from setuptools import setup\nsetup(name='demo', packages=['demo'], package_dir={'': 'src'})",
  "src/demo/__init__.py": "WHO = 'person'\n",
};
const PIP = ".venv/bin/pip install -q --no-index --no-build-isolation --disable-pip-version-check";
const PYTHON_INSTALL = `/usr/bin/python3 -m venv --system-site-packages .venv; ${PIP} -e .`;
const WHO = `.venv/bin/python -c "import demo; print('saw', demo.WHO)"`;

const CARGO = {
  ".gitignore": "target\n",
  "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/main.rs": 'fn main() { println!("saw person"); }\n',
};

async function printed(owner, lane, line) {
  const shell = createShell({ workdir: owner.workspace, home: owner.home });
  const options = { config: {}, signal: new AbortController().signal, timeoutMs: 60_000, lane };
  const { text, ending } = await shell.run(line, options).finally(shell.close);
  expect(ending, text).toBe(0);
  return text;
}

describe.each(VIEWS)("a lane %s", (_, env) => {
  test("runs an npm workspace on its own code, with .env, generated files and each package's node_modules", async () => {
    const { workspace, work, run } = await obeying(NPM, env);
    sh(workspace, NPM_INSTALL);
    const before = picture(workspace);
    const install = "npm install -s --offline ./vendor/extra-1.0.0.tgz";
    const { stdout } = await work(`sed -i s/person/agent/ packages/lib/index.js; ${install}; npm test`, "--lane");
    expect(stdout).toContain("saw agent util 1 7 true");
    expect((await work(`node -p "require('extra')"`, "--continue")).stdout).toContain("extra");
    expect(picture(workspace)).toEqual(before);
    expect((await run("apply")).stdout).toContain("To install them here: npm install");
  });

  test("gives a check the dependencies that setup installs, and never the agent's", async () => {
    if (env.LONGHAUL_SANDBOX) withoutSandbox();
    const owner = project(NPM, NPM_INSTALL);
    const own = await laneAt(owner, "a");
    await printed(
      owner,
      own,
      "npm install -s --offline ./vendor/extra-1.0.0.tgz; echo 'module.exports = 0' > node_modules/extra/index.js",
    );
    const clean = await laneAt(owner);
    const setup = async () => void (await printed(owner, clean, `${proposeSetup(owner.workspace)} --offline`));
    await clean.bring((await own.capture()).snapshot, { setup });
    expect(await printed(owner, clean, `node -p "require('extra')"`)).toBe("extra\n");
  });

  test("never lets Cargo pass on an earlier build, its own or the person's", async () => {
    if (env.LONGHAUL_SANDBOX) withoutSandbox();
    const owner = project(CARGO, "cargo build -q --offline");
    const start = await snapshotFolder(owner);
    const changed = await after(owner, start, "sed -i s/person/agents/ src/main.rs");
    const lane = await laneAt(owner);
    const saw = [];
    for (const snapshot of [start, changed, changed, start]) {
      await lane.bring(snapshot);
      saw.push((await printed(owner, lane, "cargo run -q --offline")).trim());
      sh(owner.workspace, "touch src/main.rs; cargo build -q --offline");
    }
    expect(saw).toEqual(["saw person", "saw agents", "saw agents", "saw person"]);
  });
});

test("an editable install imports the lane's code, and an install there leaves the person's environment alone", async () => {
  const { workspace, work } = await obeying({
    ...PYTHON,
    "other/setup.py": "from setuptools import setup\nsetup(name='other', py_modules=[])",
  });
  sh(workspace, `${PYTHON_INSTALL}; ${WHO}`);
  const before = picture(workspace);
  const { stdout } = await work(
    `sed -i s/person/agents/ src/demo/__init__.py; ${PIP} -e . ./other; ${WHO}; ls .venv/lib/*/site-packages`,
    "--lane",
  );
  expect(stdout).toMatch(/saw agents.*other-/s);
  expect(picture(workspace)).toEqual(before);
});

test("with no mount such an environment is never copied, and setup makes the lane its own", async () => {
  const { workspace, home, run, work, model } = await obeying(PYTHON, { LONGHAUL_SANDBOX: "off" });
  sh(workspace, `${PYTHON_INSTALL}; mv setup.py aside`);
  const refused = await run("run", "--lane", "RUN true");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(".venv names this folder's path") });
  sh(workspace, "mv aside setup.py");
  expect((await work("ls -a", "--lane")).stdout).not.toContain(".venv");
  expect(JSON.stringify(model.requests[0])).toContain("python3 -m venv .venv");

  withoutSandbox();
  const owner = { workspace, home, owner: "test" };
  const before = picture(join(workspace, ".venv"));
  const changed = await after(owner, await snapshotFolder(owner), "sed -i s/person/agents/ src/demo/__init__.py");
  const lane = await laneAt(owner);
  await lane.bring(changed, { setup: async () => void (await printed(owner, lane, PYTHON_INSTALL)) });
  expect(await printed(owner, lane, WHO)).toBe("saw agents\n");
  expect(picture(join(workspace, ".venv"))).toEqual(before);
});
