import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createTemporary } from "../../src/policy/sandbox/temporary.ts";
import { removeSession } from "../../src/session/ledger/remove.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const shell = (command, options = {}) => calls("shell", { command, ...options });
const approve = () => ({ allow: true });
const unusedName = () => `/tmp/${randomUUID()}`;

async function resultsOf(script, setup = {}) {
  const app = await startSession(script, { approve, ...setup });
  await app.turn("go");
  return { app, results: app.results().map(({ content }) => content.trim()) };
}

test("the file tools and commands share one /tmp, which nobody else sees", async () => {
  const folder = unusedName();
  const { app, results } = await resultsOf([
    calls("write_file", { path: `${folder}/a.sh`, content: "echo passed" }),
    shell(`sh ${folder}/a.sh > ${folder}/log; ln -s ${folder}/log ${folder}/link`),
    calls("read_file", { path: `${folder}/link` }),
    calls("search", { pattern: "^passed", path: folder }),
    calls("delete_file", { path: `${folder}/link` }),
    calls("list_dir", { path: folder }),
    calls("read_file", { path: `${folder}/none` }),
  ]);
  expect(results[0]).toContain(`Created ${folder}/a.sh`);
  expect(results[2]).toContain("passed");
  expect([results[3], results[5]]).toEqual([`${folder}/log:1:passed`, "a.sh\nlog"]);
  expect(results[6].startsWith(`${folder}/none does not exist`)).toBe(true);
  expect(existsSync(folder)).toBe(false);
  expect(readdirSync(app.workspace).filter((name) => name !== ".agent")).toEqual([]);
  expect((await resultsOf([shell(`ls ${folder}`)])).results[0]).toContain("No such file");
});

test("a link in the session's /tmp does not open what it leads to", async () => {
  const [link, other] = [unusedName(), scratchFolder({ a: "canary" })];
  const { app, results } = await resultsOf(
    [shell(`node -e "fs.symlinkSync('${other}/a', '${link}')"`), calls("read_file", { path: link })],
    { approve: ({ tool }) => ({ allow: tool === "shell" }) },
  );
  expect(app.approvals.at(-1).tool).toBe("read_file");
  expect(results[1]).not.toContain("canary");
});

test("a subagent reads the session's /tmp", async () => {
  const log = unusedName();
  const parent = [shell(`echo passed > ${log}`), calls("subagent", { type: "explore", task: "read the log" })];
  const child = [calls("read_file", { path: log })];
  const isChild = ({ messages }) => messages[0].content.includes("You are a subagent");
  const { results } = await resultsOf((request) =>
    isChild(request) ? (child.shift() ?? says(request.messages.at(-1).content)) : (parent.shift() ?? says("done")),
  );
  expect(results[1]).toContain("passed");
});

test("a command that leaves the sandbox finds the files that it names, and its own are found after", async () => {
  const [script, log] = [unusedName(), unusedName()];
  onTestFinished(() => rmSync(log, { force: true }));
  const { results } = await resultsOf([
    calls("write_file", { path: script, content: "echo passed" }),
    shell(`sh ${script} > ${log}`, { leave_sandbox: true }),
    shell(`cat ${log} ${script}`),
  ]);
  expect(results[2]).toBe("passed\necho passed");
  expect([existsSync(script), readFileSync(log, "utf8")]).toEqual([false, "passed\n"]);
});

test("npm works on its own in /tmp, and the files are there at run --continue", async () => {
  const install = "npm install ./library --offline --no-audit --no-update-notifier";
  const library = `mkdir library && echo '{"name": "library", "version": "1.0.0"}' > library/package.json`;
  const cli = await startCli(
    [shell(`cd /tmp && npm init -y && ${library} && ${install}`), says("done"), shell("ls /tmp/node_modules")],
    { "package.json": "{}" },
  );
  expect((await cli.run(["run", "--yes", "try it"])).status).toBe(0);
  expect((await cli.run(["run", "--yes", "--continue", "go on"])).status).toBe(0);
  expect(cli.model.requests.at(-1).messages.at(-1).content).toBe("library\n");
  expect(readFileSync(`${cli.workspace}/package.json`, "utf8")).toBe("{}");
});

test("its own files need no approval in an allowed turn, and go when the session is deleted", async () => {
  const log = unusedName();
  const app = await startSession([shell(`echo passed > ${log}`), calls("read_file", { path: log })]);
  await app.turn("go", { allowWrites: true });
  expect(app.results()[1].content).toContain("passed");
  const real = await createTemporary({ home: app.home, id: app.session.id }).locate(log);
  await app.restart();
  expect(existsSync(real)).toBe(true);
  await app.session.close();
  await removeSession(app, app.session.id);
  expect(existsSync(real)).toBe(false);
});

test("what others left in the real /tmp asks, and works after a yes", async () => {
  const [report, project] = [unusedName(), scratchFolder({ a: "theirs" })];
  writeFileSync(report, "report");
  onTestFinished(() => rmSync(report, { force: true }));
  const script = [
    shell(`cat ${report}`),
    calls("read_file", { path: report }),
    shell(`cp ${project}/a ${project}/b`),
    shell(`rm ${report}`),
  ];
  const refused = await startSession([...script]);
  await refused.turn("go", { allowWrites: true });
  for (const { content } of refused.results()) expect(content).toMatch(/^(Refused|This call never ran|Skipped)/);

  const { results } = await resultsOf(script);
  expect(results.slice(0, 2)).toEqual(["report", expect.stringContaining("report")]);
  expect([readFileSync(`${project}/b`, "utf8"), existsSync(report)]).toEqual(["theirs", false]);
});

test("a log goes to the session's /tmp although the real one has that name, and mktemp's folder can be removed", async () => {
  const log = unusedName();
  writeFileSync(log, "theirs");
  onTestFinished(() => rmSync(log, { force: true }));
  const app = await startSession([
    shell(`echo ours > ${log}; cat ${log}`),
    shell('d=$(mktemp -d); touch "$d/a"; rm -rf "$d"; echo gone'),
  ]);
  await app.turn("go", { allowWrites: true });
  expect([...app.results().map(({ content }) => content), readFileSync(log, "utf8")]).toEqual([
    "ours\n",
    "gone\n",
    "theirs",
  ]);
});

test("the policy knows where $TMPDIR leads, and asks before a /tmp that holds the workspace is emptied", async () => {
  const cli = await startCli();
  async function verdict(command, sandbox) {
    const args = ["policy", "check", "--mode", "auto", "--", command];
    return JSON.parse((await cli.run(args, { env: { LONGHAUL_SANDBOX: sandbox } })).stdout).verdict;
  }
  for (const sandbox of ["on", "off"]) {
    expect(await verdict("cd $TMPDIR && echo > log && cp log $TMPDIR/", sandbox)).toBe("runs");
    expect(await verdict(`rm -rf ${dirname(cli.workspace)}`, sandbox)).toBe("asks");
  }
});
