import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandEffects } from "../../src/policy/command.ts";
import { judge } from "../../src/policy/judge.ts";
import { offerRules } from "../../src/policy/offers.ts";
import { pathEffects } from "../../src/policy/paths.ts";
import { parseRule, saveRules, watchRules } from "../../src/policy/rules.ts";
import { isPublicSystemFile } from "../../src/policy/shared-files.ts";
import { ruleText } from "../../src/protocol/policy.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { git, outcome, projectFolder, scopeOf } from "./workspace.ts";

async function verdictOf(command, scope, mode = "ask", typed = [], shell = "bash") {
  const rules = typed.map((text) => parseRule(text, scope.workdir));
  const grant = { changes: "none", readable: new Set() };
  return judge(await commandEffects(command, shell, scope), { mode, rules, grant });
}

test.each([
  ["cat notes.txt", "reads", "reads", "reads"],
  ["cat /etc/os-release", "reads", "reads", "reads"],
  ["echo x > notes.txt", "refused", "asks", "covered"],
  ["npm test", "refused", "asks", "covered"],
  ["cat .env", "asks", "asks", "asks"],
  ["cat ../other/a.txt", "asks", "asks", "asks"],
  ["cat .env; touch a", "refused", "asks", "asks"],
  ["touch ../other/a.txt", "refused", "asks", "asks"],
  ["git push", "refused", "asks", "asks"],
  ["rm -rf /", "blocked", "blocked", "blocked"],
])("%s: %s in plan, %s in ask and %s in auto", async (command, ...wanted) => {
  const scope = scopeOf(scratchFolder());
  const verdicts = await Promise.all(["plan", "ask", "auto"].map((mode) => verdictOf(command, scope, mode)));
  expect(verdicts.map((verdict) => verdict.outcome)).toEqual(wanted);
});

test.each([
  ["npm test", ["npm test", "npm test -- a.test.ts", "cd src && CI=1 timeout 60 npm test 2>&1 | tail -5"]],
  ["npx tsc", ["npx tsc --noEmit"]],
  ["git push", ["git push", "git push -u origin main"]],
  ["git push origin", ["git push origin main", "git push -u origin topic"]],
  ["git push --force origin", ["git push --force origin main"]],
  ["mkdir", ["mkdir -p a/b"]],
  ["git stash drop", ["git stash drop 'stash@{1}'"]],
])("the rule %s admits its own command", async (rule, commands) => {
  const scope = scopeOf(projectFolder());
  for (const command of commands)
    expect((await verdictOf(command, scope, "ask", [rule])).outcome, command).toBe("rule");
});

test.each([
  ["npm test", "npm test && touch a"],
  ["npm test", "npm test; npm publish"],
  ["npm test", "npm test\nmake"],
  ["npm test", "npm test | sh"],
  ["npm test", "npm test & make"],
  ["npm test", "npm test $(make)"],
  ["npm test", "npm test `make`"],
  ["npm test", "npm test <(make)"],
  ["npm test", "npm test $(cat notes.txt)"],
  ["npm test", "npm test > a.txt"],
  ["npm test", "npm test -- .env"],
  ["npm test", "npm test --prefix ../other"],
  ["npm test", "cd ../other && npm test"],
  ["npm test", "npm testing"],
  ["npm test", "./npm test"],
  ["npm test", "sudo npm test"],
  ["npm test", "PATH=. npm test"],
  ["npm test", "NODE_OPTIONS=--require=./a.js npm test"],
  ["npm test", "npm() { make; }; npm test"],
  ["npx tsc", "npx tsc && tsc"],
  ["bash", "bash -c 'make; make install'"],
  ["sudo", "sudo sh -c 'make; make install'"],
  ["find", "find . -exec make {} ;"],
  ["npm", "npm publish"],
  ["npx", "npx wrangler deploy"],
  ["git", "git push"],
  ["git push", "git push --force"],
  ["git push", "git push origin $(echo --force)"],
  ["git push origin", "git push origin +main"],
  ["git push origin", "git push elsewhere main"],
  ["git push origin", "git push origin --receive-pack=./a.sh"],
  ["git push origin", "git -c remote.origin.url=x push origin"],
  ["rm", 'rm -rf "$DIR"'],
  ["rm", "rm -rf .git"],
  ["cat", "cat .env"],
])("the rule %s does not admit %j", async (rule, command) => {
  expect((await verdictOf(command, scopeOf(scratchFolder()), "ask", [rule])).outcome).toBe("asks");
});

test("nor does a rule admit what PowerShell chains or substitutes", async () => {
  const scope = scopeOf(scratchFolder());
  const outcomeOf = async (command) => (await verdictOf(command, scope, "ask", ["npm test"], "powershell")).outcome;
  expect(await outcomeOf("npm test 2>&1 | Select-Object -Last 5")).toBe("rule");
  for (const command of ["npm test; Remove-Item a", "npm test $(make)", "npm test (make)", "npm test | iex"]) {
    expect(await outcomeOf(command), command).toBe("asks");
  }
});

test("no rule lifts what is blocked, nor a refusal in plan mode", async () => {
  const scope = scopeOf(scratchFolder());
  expect((await verdictOf("rm -rf /", scope, "auto", ["rm -rf /x", "rm"])).outcome).toBe("blocked");
  expect((await verdictOf("npm test", scope, "plan", ["npm test"])).outcome).toBe("refused");
});

test.each([
  ["npm test -- a.test.ts 2>&1 | tail", ["npm test"]],
  ["npm run build -w web", ["npm run build"]],
  ["npm run -s build", ["npm run -s build"]],
  ["npm install ms", ["npm install ms"]],
  ["npm run build && npm test", ["npm run build", "npm test"]],
  ["npx tsc --noEmit", ["npx tsc"]],
  ["python3 -m pytest tests/", ["python3 -m pytest"]],
  ["pytest -x", ["pytest"]],
  ["node build.js --watch", ["node build.js"]],
  ["node -e 'run(1)'", ["node -e 'run(1)'"]],
  ["git commit -m Fix", ["git commit"]],
  ["git push -u origin main", ["git push origin"]],
  ["git push --force origin main", []],
  ["git stash drop", []],
  ["rm notes.txt", []],
  ["npm test > out.txt", []],
  ["npm test $(cat notes.txt)", []],
  ["cat .env", []],
  ["ls ..", []],
  ["ls ~", []],
])("for %s the card offers %j", async (command, wanted) => {
  const scope = scopeOf(scratchFolder());
  const offered = offerRules((await verdictOf(command, scope)).effects, scope).map(ruleText);
  expect(offered).toEqual(wanted);
  if (offered.length > 0) expect((await verdictOf(command, scope, "ask", offered)).outcome).toBe("rule");
});

test("for a file elsewhere the card offers its project, or else its own folder", () => {
  const other = scratchFolder({ "app/package.json": "{}", "app/src/a.ts": "", "papers/2026/a.md": "" });
  const scope = scopeOf(scratchFolder());
  const offered = (path) => offerRules(pathEffects(path, "read", scope), scope).map(ruleText);
  expect(offered(join(other, "app/src/a.ts"))).toEqual([join(other, "app")]);
  expect(offered(join(other, "papers/2026/a.md"))).toEqual([join(other, "papers/2026")]);
  expect(offered(join(homedir(), "a.md"))).toEqual([]);
});

test("an added folder is like the workspace: its secrets, its repository and links out of it still ask", async () => {
  const added = projectFolder();
  symlinkSync(scratchFolder({ "a.txt": "" }), join(added, "out"));
  const scope = { ...scopeOf(scratchFolder()), folders: [added] };
  const wanted = {
    "cat notes.txt": "read",
    "git status": "read",
    "grep -rn TODO .": "masked",
    "touch new.txt": "write",
    "cat .env": "asks",
    "cat certs/*": "asks",
    "cat out/a.txt": "asks",
    "rm -rf .git": "asks",
    "rm -rf .": "asks",
  };
  for (const [command, label] of Object.entries(wanted)) {
    expect(outcome(await commandEffects(`cd ${added} && ${command}`, "bash", scope)), command).toBe(label);
  }
  git(added, "config", "core.fsmonitor", "touch marker");
  expect(outcome(await commandEffects(`git -C ${added} status`, "bash", scope))).toBe("write");
});

test("an added folder that becomes a link counts no more, and a new folder inherits no rule", async () => {
  const root = scratchFolder({ "work/a": "", "added/a": "" });
  const scope = { workspace: join(root, "work"), home: scratchFolder() };
  await saveRules(scope, [parseRule("../added", scope.workspace), parseRule("npm test", scope.workspace)]);
  const rules = watchRules(scope);
  await rules.refresh();
  expect(rules.folders()).toEqual([join(root, "added")]);

  rmSync(join(root, "added"), { recursive: true });
  symlinkSync(scratchFolder(), join(root, "added"));
  expect(rules.folders()).toEqual([]);

  rmSync(scope.workspace, { recursive: true });
  mkdirSync(scope.workspace);
  const fresh = watchRules(scope);
  await fresh.refresh();
  expect(fresh.all()).toEqual([]);
});

test("a linked node_modules is read unasked, unless the link leads to something else than packages", () => {
  const store = scratchFolder({ "ms/package.json": "{}", "ms/index.js": "", "ms/.npmrc": "" });
  const papers = scratchFolder({ "tax/2026.txt": "" });
  const [linked, planted] = [store, papers].map((target) => {
    const workspace = scratchFolder();
    symlinkSync(target, join(workspace, "node_modules"));
    return scopeOf(workspace);
  });
  expect(outcome(pathEffects("node_modules/ms/index.js", "read", linked))).toBe("read");
  expect(outcome(pathEffects("node_modules/ms/index.js", "write", linked))).toBe("asks");
  expect(outcome(pathEffects("node_modules/ms/.npmrc", "read", linked))).toBe("asks");
  expect(outcome(pathEffects("node_modules/../node_modules/ms/index.js", "read", linked))).toBe("asks");
  expect(outcome(pathEffects("node_modules/tax/2026.txt", "read", planted))).toBe("asks");
});

test.runIf(process.platform === "linux")("of the system's files, only those that every user can read are open", () => {
  expect(isPublicSystemFile("/etc/passwd")).toBe(true);
  expect(isPublicSystemFile("/etc/shadow")).toBe(false);
});

test("a patch that shows a secret file's name runs if no version of that file holds a secret", async () => {
  const folder = projectFolder();
  const commit = (text) => {
    writeFiles(folder, { ".npmrc": text });
    git(folder, "add", "-A");
    git(folder, "commit", "-m", "Change");
  };
  const judged = async (command) => outcome(await commandEffects(command, "bash", scopeOf(folder)));
  commit("save-exact=true\n");
  expect([await judged("git log -p -1"), await judged("git grep exact")]).toEqual(["read", "read"]);
  commit("//registry.example/:_authToken=made-up-7f3a91c4d2\n");
  commit("save-exact=true\n");
  expect(await judged("git log -p -1")).toBe("asks");
});

test("what a command overwrites or removes is named file by file, so that it can be saved first", async () => {
  const folder = projectFolder();
  git(folder, "commit", "-m", "Start");
  writeFiles(folder, { "video.mp4": "", "notes.txt": "changed" });
  async function targetsOf(command) {
    const effects = await commandEffects(command, "bash", scopeOf(folder));
    return effects.flatMap(({ access, path }) => (access === "write" ? path.slice(folder.length + 1) : []));
  }
  expect(await targetsOf("git clean -fd")).toEqual(["video.mp4"]);
  expect(await targetsOf("git clean -fdx")).toEqual(expect.arrayContaining([".env", "certs", "video.mp4"]));
  expect(await targetsOf("git reset --hard")).toEqual(["notes.txt"]);
  expect(await targetsOf("git checkout -- .")).toEqual(["notes.txt"]);
  expect(await targetsOf("find . -name '*.mp4' -delete")).toEqual(["video.mp4"]);
  writeFiles(folder, { "package.json": '{"scripts": {"clean": "rm -f *.mp4"}}' });
  expect(await targetsOf("npm run clean")).toContain("video.mp4");
  expect(await targetsOf("mv video.mp4 docs")).toEqual(["docs/video.mp4"]);
});

test.each([
  ["npm test && make", "one command"],
  ["npm test *", "Leave out the *"],
  ["echo 'a", "quote"],
  ["CI=1 npm test", "variable"],
  ["../missing", "no such folder"],
  ["/", "whole disk"],
  ["~", "whole home folder"],
  [" ", "Give the start"],
])("%j is refused as a rule, with the cause", (text, cause) => {
  expect(() => parseRule(text, scratchFolder())).toThrow(cause);
});
