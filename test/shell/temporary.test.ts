import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createTemporary } from "../../src/policy/sandbox/temporary.ts";
import { openFolder, sweep } from "../../src/policy/sandbox/temporary-folder.ts";
import { configSchema } from "../../src/protocol/config.ts";
import { createShell } from "../../src/session/shell/shell.ts";
import { scratchFolder } from "../support/folder.ts";
import { openShell } from "./support.ts";

beforeEach(() => vi.stubEnv("LONGHAUL_SANDBOX", "off"));
afterEach(() => vi.unstubAllEnvs());

function openSession(home, id = "s1") {
  const temporary = createTemporary({ home, id });
  const shell = createShell({ workdir: scratchFolder(), home, temporary });
  onTestFinished(() => shell.close().then(temporary.remove));
  const options = { config: configSchema.parse({}), signal: new AbortController().signal, timeoutMs: 20_000 };
  return { temporary, shell, run: async (command) => (await shell.run(command, options)).text };
}

function unusedName() {
  const path = `${scratchFolder()}.log`;
  onTestFinished(() => rmSync(path, { force: true }));
  return path;
}

test("without a sandbox the variables name the session's folder, which lasts until it is removed", async () => {
  const home = scratchFolder();
  const first = openSession(home);
  const folder = (await first.run('echo kept > $TMPDIR/a; [ "$TMPDIR $TMPDIR" = "$TEMP $TMP" ] && echo $TMP')).trim();
  await first.shell.close();
  const [again, other] = [openSession(home), openSession(home, "s2")];
  expect([await again.run("cat $TMPDIR/a"), await other.run("ls $TMPDIR")]).toEqual(["kept\n", ""]);
  expect(await again.temporary.owns(`${folder}/a`, "write")).toBe(true);
  expect(await other.temporary.owns(`${folder}/a`, "read")).toBe(false);
  await again.temporary.remove();
  expect(existsSync(folder)).toBe(false);
});

test("what a session makes in the real /tmp is its own, also after a restart, and goes with it", async () => {
  const [home, log] = [scratchFolder(), unusedName()];
  const first = openSession(home);
  expect(await first.temporary.owns(log, "write")).toBe(true);
  first.temporary.claim([log]);
  await first.run(`echo ours > ${log}`);
  const { temporary } = openSession(home);
  expect(await temporary.owns(log, "read")).toBe(true);
  await temporary.remove();
  expect(existsSync(log)).toBe(false);
});

test("the next session may use the same name in the real /tmp", async () => {
  const [home, log] = [scratchFolder(), unusedName()];
  const first = openSession(home);
  first.temporary.claim([log]);
  await first.run(`echo first > ${log}`);
  expect(await openSession(home, "s2").temporary.owns(log, "write")).toBe(true);
});

test("what others left there, or later put in its place, is neither the session's nor removed", async () => {
  const [log, project] = [unusedName(), scratchFolder()];
  const { temporary, run } = openSession(scratchFolder());
  temporary.claim([log, `${project}/new`]);
  await run(`touch ${log} ${project}/new; sleep 0.05`);
  rmSync(log);
  writeFileSync(log, "theirs");
  for (const path of [log, `${project}/new`, "/tmp"]) expect(await temporary.owns(path, "read")).toBe(false);
  await temporary.remove();
  expect([readFileSync(log, "utf8"), existsSync(`${project}/new`)]).toEqual(["theirs", true]);
});

test("a shell without a session, as for a goal's check, has temporary files until it closes", async () => {
  const { run, shell } = openShell();
  const file = (await run("mktemp")).text.trim();
  expect(existsSync(file)).toBe(true);
  await shell.close();
  expect(existsSync(file)).toBe(false);
});

test("npm in a temporary folder leaves a package above it alone", async () => {
  const user = scratchFolder({
    "package.json": "{}",
    "library/package.json": '{"name": "library", "version": "1.0.0"}',
  });
  openFolder(join(user, "Temp/session"), user);
  const install = `npm install ${user}/library --offline --no-audit --no-update-notifier --cache ${user}/cache`;
  await openShell().run(`cd ${user}/Temp/session/tmp && ${install}`);
  expect(existsSync(join(user, "Temp/session/tmp/node_modules/library"))).toBe(true);
  expect(readFileSync(join(user, "package.json"), "utf8")).toBe("{}");
});

test("folders that are long unused, or whose home folder is gone, are swept away", async () => {
  const [base, home, goneHome] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const owners = { used: home, unused: home, orphan: goneHome };
  for (const [name, owner] of Object.entries(owners)) openFolder(join(base, name), owner);
  rmSync(goneHome, { recursive: true });
  utimesSync(join(base, "unused/owner"), 0, new Date(Date.now() - 31 * 24 * 60 * 60_000));
  await sweep(base);
  expect(Object.keys(owners).filter((name) => existsSync(join(base, name)))).toEqual(["used"]);
});
