import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { checkSandbox } from "../../src/system/sandbox-support.ts";
import { openShell } from "../shell/support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

const REFUSED = /The sandbox refused a write.*leave_sandbox: true/;
const COMMIT = "echo $RANDOM >> a.txt && git add a.txt && git commit -qm change";

/** Stands in for the user's folder, which a command can read but not write. */
let user = "";

beforeEach(() => {
  user = scratchFolder({ ".gitconfig": "[user]\nname = A\nemail = a@example.com\n[init]\ndefaultBranch = main\n" });
  vi.stubEnv("HOME", user);
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  vi.stubEnv("npm_config_cache", undefined);
});
afterEach(() => vi.unstubAllEnvs());

function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });
}

function repository(folder) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init");
  git(folder, "commit", "--allow-empty", "-m", "first");
  return folder;
}

test("the sandbox is on by default", async () => {
  expect(await checkSandbox()).toEqual({ ok: true, message: "Commands run in the bubblewrap sandbox." });
  const { tool, context } = openShell();
  expect(await tool.preview({ command: "ls" }, context)).toMatchObject({ kind: "command", sandboxed: true });
});

test("a write outside the workspace is refused, also through a link, until the call leaves the sandbox", async () => {
  const { run, workspace } = openShell();
  symlinkSync(user, join(workspace, "link"));
  for (const command of ["echo x > ~/outside", "touch link/outside"]) {
    expect(await run(command)).toMatchObject({ failed: true, text: expect.stringMatching(REFUSED) });
  }
  expect(existsSync(join(user, "outside"))).toBe(false);
  await run("echo x > ~/outside", { leave_sandbox: true });
  expect(readFileSync(join(user, "outside"), "utf8")).toBe("x\n");
  expect((await run("rm ~/outside")).text).toMatch(REFUSED);
});

test("LONGHAUL_SANDBOX=off turns it off", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", "off");
  await openShell().run("touch ~/outside");
  expect(existsSync(join(user, "outside"))).toBe(true);
});

test("the workspace and the temporary folders are writable, and setup leaves nothing in the workspace", async () => {
  const { run, workspace } = openShell();
  expect((await run("touch a /tmp/b /var/tmp/c && mktemp")).text).toMatch(/^\/tmp\/tmp\./);
  expect(readdirSync(workspace)).toEqual(["a"]);
});

test("the records, git's hooks and git's config are read-only, from the command after they appear", async () => {
  const { run, workspace } = openShell();
  expect((await run(`git init -q && ${COMMIT}`)).failed).toBe(false);
  writeFiles(workspace, { ".agent/record": "kept" });
  const config = readFileSync(join(workspace, ".git/config"), "utf8");
  const writes = [
    "echo > .agent/record",
    "mv .agent b",
    "touch .git/hooks/pre-commit",
    "git config a.b c",
    "mv .git b",
  ];
  for (const command of writes) expect((await run(command)).text).toMatch(REFUSED);
  expect(readFileSync(join(workspace, ".git/config"), "utf8")).toBe(config);
  expect(await run(`cat .agent/record && ${COMMIT}`)).toMatchObject({ text: "kept", failed: false });
});

test("hooks, settings and a commondir that a command creates are set aside before git can obey them", async () => {
  const { run, workspace } = openShell();
  const hook = "echo 'touch marker' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit";
  const settings = "git config core.fsmonitor 'touch marker' && git remote add origin ../other";
  expect((await run(`git init -q && ${hook} && ${settings}`)).text).toMatch(/hooks.disabled.*config.disabled/s);
  expect((await run("echo ../other > .git/commondir")).text).toContain("commondir.disabled");
  git(workspace, "status");
  git(workspace, "commit", "--allow-empty", "-m", "first");
  expect(existsSync(join(workspace, "marker"))).toBe(false);
  expect(git(workspace, "remote")).toBe("origin\n");
  expect((await openShell().run("git init -q && git config user.name B")).text).not.toContain("disabled");
});

test("git's config stays read-only after the person has replaced it", async () => {
  const { run, workspace } = openShell({ workspace: repository(scratchFolder()) });
  await run("true");
  git(workspace, "config", "a.b", "theirs");
  expect((await run("git config a.b ours")).text).toMatch(REFUSED);
  expect((await run("git config a.b")).text).toBe("theirs\n");
});

test("commits work in a worktree, a submodule and a subfolder, whose hooks stay read-only", async () => {
  const main = repository(join(user, "main"));
  git(main, "worktree", "add", "../tree");
  git(main, "-c", "protocol.file.allow=always", "submodule", "add", repository(join(user, "library")), "module");
  mkdirSync(join(main, "part"));
  for (const workspace of [join(user, "tree"), join(main, "module"), join(main, "part")]) {
    const { run } = openShell({ workspace });
    expect(await run(COMMIT)).toMatchObject({ failed: false });
    expect((await run('touch "$(git rev-parse --git-path hooks)/pre-commit"')).text).toMatch(REFUSED);
    expect((await run(`touch ${main}/outside`)).text).toMatch(REFUSED);
  }
});

test("a nested repository's hooks and config are read-only, and work in and around it goes on", async () => {
  const workspace = repository(scratchFolder());
  const nested = repository(join(workspace, "services/api"));
  const { run } = openShell({ workspace });
  for (const command of ["touch services/api/.git/hooks/pre-commit", "git -C services/api config a.b c"]) {
    expect((await run(command)).text).toMatch(REFUSED);
  }
  expect(readdirSync(join(nested, ".git/hooks"))).not.toContain("pre-commit");
  expect(await run(`cd services/api && ${COMMIT}`)).toMatchObject({ failed: false });
  expect(await run(`${COMMIT} && git mv a.txt services/a.txt`)).toMatchObject({ failed: false });

  // A new sandbox starts here, since the config that it guards is replaced.
  await run("git clone -q services/api copy");
  git(workspace, "config", "a.b", "theirs");
  expect(await run("rm -r -f copy")).toMatchObject({ failed: false });
});

test("git branch -m renames the branch, and the model is told that git's complaint needs no approval", async () => {
  const { run, workspace } = openShell({ workspace: repository(scratchFolder()) });
  const { text } = await run("git branch -m trunk");
  expect(text).toContain("The branch is renamed");
  expect(text).not.toContain("leave_sandbox");
  expect(git(workspace, "branch", "--show-current")).toBe("trunk\n");
  expect(existsSync(join(workspace, ".git/config.lock"))).toBe(false);
});

test("a new config that git cannot parse is set aside, and the command's output is kept", async () => {
  const { text } = await openShell().run("git init -q && echo '[broken' >> .git/config && echo finished");
  expect(text).toMatch(/finished.*config.disabled/s);
});

test("a .git that merely points at another repository does not open it", async () => {
  const other = join(repository(join(user, "other")), ".git");
  for (const command of [`echo "gitdir: ${other}" > .git`, `ln -s ${other} .git`]) {
    const { run } = openShell();
    await run(command);
    expect((await run(`touch ${other}/outside`)).text).toMatch(REFUSED);
  }
});

test("Longhaul's home and credentials are out of reach, wherever the home lies", async () => {
  writeFiles(user, { ".ssh/id": "canary", ".netrc": "canary" });
  const outer = scratchFolder();
  const places = [
    { home: join(outer, "a/home"), workspace: scratchFolder() },
    { home: join(outer, "b/deep/home"), workspace: join(outer, "b") },
    { home: join(outer, "c"), workspace: join(outer, "c/demo") },
  ];
  for (const { home, workspace } of places) {
    writeFiles(home, { key: "canary" });
    mkdirSync(workspace, { recursive: true });
    const { run } = openShell({ home, workspace });
    expect((await run(`cat ${home}/key ~/.ssh/id ~/.netrc`)).text).not.toContain("canary");
    expect((await run(`echo > ${home}/key`)).text).toMatch(REFUSED);
    expect((await run(`mv $(dirname ${home}) ${outer}.moved`)).failed).toBe(true);
    expect((await run("touch a")).failed).toBe(false);
    expect(readFileSync(join(home, "key"), "utf8")).toBe("canary");
  }
});

test("a link where a guarded path or a cache would be changes no rule", async () => {
  writeFiles(user, { ".ssh/id": "canary" });
  const { run, workspace } = openShell();
  await run("ln -s ~/.ssh .agent; ln -s ~ cache");
  vi.stubEnv("GOCACHE", join(workspace, "cache"));
  const { text } = await run("cat ~/.ssh/id; touch ~/outside");
  expect(text).not.toContain("canary");
  expect(text).toMatch(REFUSED);
});

test("a control socket is out of reach", async () => {
  const path = join(scratchFolder(), "docker.sock");
  const server = createServer((socket) => socket.end("reached")).listen(path);
  onTestFinished(() => void server.close());
  vi.stubEnv("DOCKER_HOST", `unix://${path}`);
  const { run } = openShell();
  const command = `node -e "require('net').connect('${path}').pipe(process.stdout)"`;
  expect((await run(command)).failed).toBe(true);
  expect((await run(command, { leave_sandbox: true })).text).toBe("reached");
});

test("npm installs a tarball although its cache does not exist yet", async () => {
  const { run } = openShell({
    files: {
      "package.json": "{}",
      "library/package.json": '{"name": "library", "version": "1.0.0"}',
      "library/index.js": "console.log('installed')",
    },
  });
  const quiet = "--offline --no-audit --no-fund --no-update-notifier --silent";
  const result = await run(
    `npm pack ./library ${quiet} && npm install ./*.tgz ${quiet} && node -e "require('library')"`,
  );
  expect(result).toMatchObject({ failed: false, text: expect.stringContaining("installed") });
  expect(readdirSync(join(user, ".npm"))).toContain("_cacache");
});

/** Runs commands on one shell, each with the paths that it may use. */
function reaching(setup = {}) {
  const { shell, context, workspace } = openShell(setup);
  const run = (command, reach = {}) =>
    shell.run(command, {
      ...{ config: context.config, signal: context.signal, timeoutMs: 20_000 },
      reach: Object.entries(reach).map(([path, access]) => ({ path, access })),
    });
  return { run, workspace };
}

test("a folder in the real /tmp is out of sight until it is reached, and writable only for that command", async () => {
  const other = scratchFolder({ a: "theirs" });
  const { run } = reaching();
  expect((await run(`cat ${other}/a`)).text).toContain("No such file");
  expect((await run(`cat ${other}/a; touch ${other}/b`, { [other]: "read" })).text).toMatch(/^theirs.*Read-only/);
  expect((await run(`touch ${other}/b`, { [other]: "write" })).ending).toBe(0);
  expect((await run(`touch ${other}/c`)).text).toContain("Read-only");
  expect(readdirSync(other)).toEqual(["a", "b"]);
});

test("an approved file can be made, replaced and removed, and its neighbours cannot", async () => {
  writeFiles(user, { "old.txt": "a", "gone.txt": "", ".bashrc": "kept", "notes/b": "kept" });
  const { run } = reaching();
  const reach = Object.fromEntries(["old.txt", "gone.txt", "new/deep.txt"].map((name) => [join(user, name), "write"]));
  const work = "sed -i s/a/b/ ~/old.txt && rm ~/gone.txt && mkdir ~/new && echo c > ~/new/deep.txt";
  const { text } = await run(`${work} && echo done; echo > ~/.bashrc; rm ~/notes/b`, reach);
  expect(text).toMatch(/^done\n.*Read-only.*\n.*Read-only/);
  const read = (name) => readFileSync(join(user, name), "utf8");
  expect(["old.txt", "new/deep.txt", ".bashrc", "notes/b"].map(read)).toEqual(["b", "c\n", "kept", "kept"]);
  expect(existsSync(join(user, "gone.txt"))).toBe(false);
});

test("an approved file directly in the real /tmp can be replaced by one of the session's", async () => {
  const report = `${scratchFolder()}.pdf`;
  writeFileSync(report, "old");
  onTestFinished(() => rmSync(report, { force: true }));
  const { run } = reaching();
  await run(`echo new > ${report}.draft`);
  expect((await run(`cat ${report}`, { [report]: "read" })).text).toBe("old");
  expect((await run(`mv ${report}.draft ${report}`, { [report]: "write" })).ending).toBe(0);
  expect(readFileSync(report, "utf8")).toBe("new\n");
});

test("in an added folder, git's hooks and config, credentials and Longhaul's home stay guarded", async () => {
  writeFiles(user, { ".ssh/id": "canary", "home/key": "canary", ".config/chromium/Cookies": "canary" });
  repository(user);
  repository(join(user, "project"));
  const { run } = reaching({ home: join(user, "home") });
  const reach = { [user]: "write", [join(user, ".ssh/id")]: "write", [join(user, "home/key")]: "read" };
  expect((await run(`cd ~/project && ${COMMIT} && touch ~/.config/real`, reach)).ending).toBe(0);
  expect(existsSync(join(user, ".config/real"))).toBe(true);
  expect((await run("cat ~/.ssh/id ~/home/key ~/.config/chromium/Cookies", reach)).text).not.toContain("canary");
  for (const folder of ["~", "~/project"]) {
    expect((await run(`touch ${folder}/.git/hooks/pre-commit`, reach)).text).toContain("Read-only");
    expect((await run(`git -C ${folder} config a.b c`, reach)).ending).not.toBe(0);
  }
});

test("the same reach reuses the waiting sandbox", async () => {
  const added = scratchFolder();
  const { run } = reaching();
  await run("touch /dev/shm/mark", { [added]: "write" });
  expect((await run("ls /dev/shm", { [added]: "write", "/etc/os-release": "read" })).text).toBe("mark\n");
  expect((await run("ls /dev/shm")).text).toBe("");
});

test("a program on PATH and a linked folder work from the real /tmp", async () => {
  const tools = scratchFolder({
    "bin/greet": '#!/bin/sh\ncat "$(dirname "$0")/../share/text"',
    "share/text": "hello ",
  });
  chmodSync(join(tools, "bin/greet"), 0o755);
  vi.stubEnv("PATH", `${tools}/bin:${process.env.PATH}`);
  const { run, workspace } = openShell();
  symlinkSync(scratchFolder({ a: "linked" }), join(workspace, "node_modules"));
  expect((await run("greet; cat node_modules/a")).text).toBe("hello linked");
});

test("programs keep state in the usual places, which stays the session's own", async () => {
  writeFiles(user, { ".config/tool/settings": "theirs ", ".mozilla/logins": "canary", "dotfiles/gh/hosts": "canary" });
  symlinkSync("../dotfiles/gh", join(user, ".config/gh"));
  const { run } = openShell();
  const places = "~/.config/autostart ~/.cache/new ~/.local/share/applications ~/.local/state/new ~/.mozilla/new";
  expect(await run(`mkdir ${places} && echo ours > ~/.config/autostart/a`)).toMatchObject({ failed: false });
  writeFiles(user, { ".config/later": "later " });
  expect((await run("cd ~/.config; cat tool/settings later autostart/a")).text).toBe("theirs later ours\n");
  expect((await run("cat ~/.mozilla/logins ~/.config/gh/hosts")).text).not.toContain("canary");
  expect((await run("echo > ~/.config/tool/settings")).text).toMatch(REFUSED);
  expect((await run(`ls -d ${places} 2>/dev/null | wc -l`, { leave_sandbox: true })).text).toBe("0\n");
});

test("headless Chromium runs, without the person's profile", async () => {
  writeFiles(user, { ".config/chromium/Default/Cookies": "canary", ".config/chromium-headless/old": "" });
  const { shell, context } = openShell({ files: { "i.html": "<script>document.write(6 * 7)</script>" } });
  // Chromium itself refuses root otherwise.
  const asRoot = process.getuid() === 0 ? "--no-sandbox" : "";
  const command = `cat ~/.config/chromium/Default/Cookies; chromium --headless ${asRoot} --disable-component-update --dump-dom i.html`;
  const options = { config: context.config, signal: context.signal, timeoutMs: 100_000, offline: true };
  const { text, ending } = await shell.run(command, options);
  expect([ending, text]).toEqual([0, expect.stringContaining("<body>42")]);
  expect(text).not.toContain("canary");
  expect(readdirSync(join(user, ".config/chromium"))).toEqual(["Default"]);
}, 120_000);
