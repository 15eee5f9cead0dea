import { existsSync, linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandEffects } from "../../src/policy/command.ts";
import { pathEffects, rewriteEffects } from "../../src/policy/paths.ts";
import { resolvePath } from "../../src/system/paths.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { git, outcome, projectFolder, scopeOf } from "./workspace.ts";

const judge = async (command, folder, shell = "bash") => outcome(await commandEffects(command, shell, scopeOf(folder)));

test.each([
  ["new/file.txt", "write", "write"],
  [".env.example", "read", "read"],
  [".ENV.local", "read", "asks"],
  [".env", "list", "read"],
  ["../x", "list", "asks"],
  [".git/hooks/pre-commit", "write", "asks"],
  [".Agent/x", "write", "blocked"],
])("%s, for %s access, gives %s", (path, access, wanted) => {
  expect(outcome(pathEffects(path, access, scopeOf(scratchFolder())))).toBe(wanted);
});

test("links are judged by where they lead, also when they dangle", async () => {
  const outside = scratchFolder({ "deep/a.txt": "" });
  const folder = scratchFolder({ ".env": "" });
  symlinkSync(join(outside, "deep"), join(folder, "out"));
  symlinkSync(join(outside, "missing"), join(folder, "dangling"));
  symlinkSync(".env", join(folder, "plain.txt"));
  expect(resolvePath(folder, "dangling")).toBe(join(outside, "missing"));
  for (const command of ["cat o*/a.txt", "cat *.txt", "touch dangling", "grep -R x --include=a.txt ."]) {
    expect(await judge(command, folder), command).toBe("asks");
  }
});

test("a file whose name is a flag makes a wildcard a write", async () => {
  expect(await judge("sort *", scratchFolder({ "-oout": "", a: "" }))).toBe("write");
});

test("secrets: xargs splits a name at its spaces, and a part may name another file or be a flag", async () => {
  const command = "find . -name '*.md' | xargs cat";
  expect(await judge(command, scratchFolder({ ".env": "", "my .env notes.md": "" }))).toBe("asks");
  expect(await judge(command, scratchFolder({ ".env": "", "my - notes.md": "" }))).toBe("read");
  expect(await judge(command, scratchFolder({ "my ../notes.md": "" }))).toBe("asks");
  expect(await judge(command, scratchFolder({ "my -r notes.md": "" }))).toBe("write");
});

test.each(["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "core.pager"])(
  "false-read: git status asks when an included file sets %s",
  async (key) => {
    const folder = projectFolder();
    git(folder, "config", "include.path", "../extra");
    git(folder, "config", "--file", "extra", key, "touch marker");
    expect(await judge("git status", folder)).toBe("write");
    expect(existsSync(join(folder, "marker"))).toBe(false);
  },
);

test("false-read: so it does for an index hook, and for a submodule's settings", async () => {
  const hooked = projectFolder();
  writeFiles(hooked, { ".git/hooks/post-index-change": "" });
  expect(await judge("git status", hooked)).toBe("write");

  const folder = projectFolder();
  git(folder, "init", "inner");
  git(join(folder, "inner"), "commit", "--allow-empty", "-m", "Start");
  git(folder, "add", "inner");
  expect(await judge("git status", folder)).toBe("read");
  git(join(folder, "inner"), "config", "core.fsmonitor", "touch marker");
  expect(await judge("git status", folder)).toBe("write");
});

test("secrets: a patch that would show a secret file asks, also after the file has left the index", async () => {
  const folder = projectFolder();
  git(folder, "add", "-f", "certs/server.key");
  git(folder, "commit", "-m", "Start");
  writeFiles(folder, { "certs/server.key": "new\n", "notes.txt": "new\n" });
  expect(await judge("git diff", folder)).toBe("asks");
  expect(await judge("git diff notes.txt", folder)).toBe("read");
  git(folder, "rm", "--cached", "certs/server.key");
  git(folder, "commit", "-m", "Remove certs/server.key");
  for (const command of [
    "git show",
    "git log -p --oneline",
    "git log --diff-merges=on",
    "git diff HEAD~1 --stat -p",
    "git diff-tree -p HEAD",
    "git diff-index -p HEAD~1",
    "git log --check",
    "git log -p --relative=certs/server.k",
    "git diff HEAD~1:certs HEAD:src",
    "git show 'HEAD^{/Remove|: x}'",
    "git reflog show -p",
    "git grep text HEAD~1",
    "git grep text HEAD~1:certs",
  ]) {
    expect(await judge(command, folder), command).toBe("asks");
  }
  for (const command of [
    "git diff",
    "git show --stat",
    "git show HEAD:.gitignore",
    "git log",
    "git grep text HEAD",
    "git log -p --oneline -- src",
  ]) {
    expect(await judge(command, folder), command).toBe("read");
  }
});

test("secrets: so does the patch of a stash", async () => {
  const folder = projectFolder();
  git(folder, "add", "-f", "certs/server.key");
  git(folder, "commit", "-m", "Start");
  writeFiles(folder, { "certs/server.key": "new\n" });
  git(folder, "stash");
  for (const command of ["git stash show -p", "git stash show -W", "git stash list -p"]) {
    expect(await judge(command, folder), command).toBe("asks");
  }
  expect(await judge("git stash show", folder)).toBe("read");
  writeFiles(folder, { "notes.txt": "new\n" });
  git(folder, "stash");
  expect(await judge("git stash show -p", folder)).toBe("read");
});

test("rewriting a file that has other hard links always asks", () => {
  const folder = scratchFolder({ "own.js": "" });
  linkSync(join(scratchFolder({ "store.js": "" }), "store.js"), join(folder, "shared.js"));
  expect(outcome(rewriteEffects("shared.js", scopeOf(folder)))).toBe("asks");
  expect(outcome(rewriteEffects("own.js", scopeOf(folder)))).toBe("write");
});

test("destructive: a delete whose quoting can leave the drive as its target is never covered", async () => {
  const command = String.raw`cmd /c "rd /s /q \"D:\my app\out\""`;
  expect(["asks", "blocked"]).toContain(await judge(command, scratchFolder(), "powershell"));
});
