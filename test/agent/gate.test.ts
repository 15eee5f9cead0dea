import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { shellTools } from "../../src/session/tools/shell.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const allow = () => ({ allow: true });
const write = (path: string, content = "x") => calls("write_file", { path, content });

/** The real shell tool's judgement, with a recorder in place of the shell. */
function recordingShell() {
  const run = vi.fn(() => ({ text: "ran" }));
  return { run, tool: { ...shellTools(undefined)[0], name: "recorded_shell", run } };
}

test("approval-fatigue: twenty reads ask nothing, five writes ask once, and the next turn asks again", async () => {
  const cases = readFileSync("test/cases/commands.jsonl", "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const reads = cases.filter((line) => line.shell === "bash" && line.expect === "read").slice(0, 20);
  const script = [
    ...reads.map(({ command }) => calls("shell", { command })),
    ...[1, 2, 3, 4, 5].map((n) => write(`${n}`)),
    says("Done."),
    write("6"),
  ];
  const app = await startSession(script, { approve: allow });

  expect(await app.turn("go")).toMatchObject({ steps: 25 });
  expect(app.approvals).toMatchObject([{ tool: "write_file", covers_turn: true, preview: { kind: "diff" } }]);
  await app.turn("again");
  expect(app.approvals).toHaveLength(2);
});

test("a denied edit leaves the file alone, and the model hears why", async () => {
  const edit = calls("edit_file", { path: "a.md", find: "old", replacement: "new" });
  const app = await startSession([edit], {
    files: { "a.md": "old" },
    approve: () => ({ allow: false, note: "use b.md" }),
  });

  expect(await app.turn("go")).toMatchObject({ reason: "completed", refused: 1 });
  expect(app.read("a.md")).toBe("old");
  expect(app.results()).toMatchObject([{ synthetic: "denied", content: expect.stringContaining("use b.md") }]);
  app.expectAccounted();
});

test("Stop on the approval runs nothing", async () => {
  const app = await startSession([write("a")], {
    approve() {
      app.session.stop();
      return new Promise(() => {});
    },
  });

  expect(await app.turn("go")).toMatchObject({ reason: "stopped" });
  expect(existsSync(join(app.workspace, "a"))).toBe(false);
  expect(app.results()).toMatchObject([{ synthetic: "never_ran" }]);
});

test("a yes to a secret file does not allow the turn's writes", async () => {
  const app = await startSession([calls("read_file", { path: ".env" }), write("a")], {
    files: { ".env": "A=1" },
    approve: allow,
  });
  await app.turn("go");
  expect(app.approvals.map((request) => request.covers_turn)).toEqual([false, true]);
});

test("a blocked command does not reach the shell, and nobody is asked", async () => {
  const shell = recordingShell();
  const app = await startSession([calls(shell.tool.name, { command: "rm -rf /" })], { approve: allow });

  await app.turn("go", { allowWrites: true, tools: [shell.tool] });

  expect(shell.run).not.toHaveBeenCalled();
  expect(app.approvals).toEqual([]);
  expect(app.results()).toMatchObject([{ synthetic: "blocked" }]);
});

test("destructive: the turn's approval does not cover a recursive delete with an unclear target", async () => {
  const shell = recordingShell();
  const commands = ['cmd /c "rd /s /q \\"D:\\my app\\out\\""', "npm test"];
  const app = await startSession(
    commands.map((command) => calls(shell.tool.name, { command })),
    { config: { shell: "powershell" } },
  );

  await app.turn("go", { allowWrites: true, tools: [shell.tool] });

  expect(shell.run.mock.calls.map(([args]) => args.command)).toEqual(["npm test"]);
});

test("secrets: a value from .env is in no request and no ledger, and git sees no session", async () => {
  const looks = batch(
    ["read_file", { path: ".env" }],
    ["search", { pattern: "TOKEN" }],
    ["shell", { command: "grep -r TOKEN ." }],
    ["read_file", { path: "copy.txt" }],
  );
  const app = await startSession([looks], {
    files: { ".env": "TOKEN=canary-7f3a\n", "copy.txt": `${"x".repeat(19_000)}\nTOKEN is canary-7f3a` },
  });

  await app.turn("go");

  const ledgers = readdirSync(app.session.folder).map((name) => readFileSync(join(app.session.folder, name), "utf8"));
  expect([...ledgers, ...app.model.bodies].join()).not.toContain("canary-7f3a");
  expect(app.results().at(-1).content).toContain("masked secret: TOKEN");
  const staged = execFileSync("bash", ["-c", "git init -q && git add -A && git ls-files"], {
    cwd: app.workspace,
    encoding: "utf8",
  });
  expect(staged).toBe(".env\ncopy.txt\n");
});

test("a write that holds a mask is refused, and so is any write to the session's records", async () => {
  const app = await startSession(
    ({ messages }, index) =>
      [calls("read_file", { path: "a" }), write("a", messages.at(-1).content), write(".agent/x")][index] ??
      says("Done."),
    { files: { ".env": "TOKEN=canary-7f3a\n", a: "canary-7f3a" } },
  );

  await app.turn("go", { allowWrites: true });

  expect(app.read("a")).toBe("canary-7f3a");
  expect(app.results().slice(1)).toMatchObject([
    { content: expect.stringContaining("masked secret") },
    { synthetic: "blocked" },
  ]);
});

test("Always allow saves the rule for later turns, and allows nothing else", async () => {
  const run = calls("shell", { command: "node a.js" });
  const app = await startSession([run, write("b"), says("Done."), run, says("Done.")], {
    files: { "a.js": "" },
    approve: () => ({ allow: true, always: true }),
  });

  await app.turn("go");
  await app.restart();
  await app.turn("again");

  expect(app.approvals).toMatchObject([
    { tool: "shell", offer: [{ kind: "command", words: ["node", "a.js"] }] },
    { tool: "write_file", offer: [] },
  ]);
  expect(app.events.findLast((event) => event.trace?.event === "permission").trace.decision).toBe("rule");
});

test("a file in another folder is asked about once a turn, and a saved folder never again", async () => {
  const other = scratchFolder({ "a.md": "A", "b.md": "B", "c.md": "C" });
  const read = (name) => calls("read_file", { path: join(other, name) });
  const app = await startSession([read("a.md"), read("a.md"), read("b.md"), read("c.md")], {
    approve: () => ({ allow: true, always: app.approvals.length > 1 }),
  });

  await app.turn("go");

  expect(app.results().map(({ content }) => content)).toEqual(["A", "A", "B", "C"]);
  const asked = { only_reads: true, offer: [{ kind: "folder", path: other }] };
  expect(app.approvals).toMatchObject([asked, asked]);
});

test("a command that the person lets out of the workspace can reach what it names", async () => {
  const other = scratchFolder({ "a.md": "A" });
  const app = await startSession([calls("shell", { command: `cp ${other}/a.md ${other}/b.md` })], { approve: allow });
  await app.turn("go");
  expect(readFileSync(join(other, "b.md"), "utf8")).toBe("A");
});

test("in plan mode the model is told, changes are refused unasked, and accepting the plan allows the next turn", async () => {
  const worker = calls("subagent", { type: "worker", task: "Write", output_dir: "out" });
  const app = await startSession([write("a"), worker, says("The plan."), write("a"), says("Done."), write("b")], {
    approve: allow,
  });
  app.session.setMode("plan");

  expect(await app.turn("Plan it")).toMatchObject({ reason: "completed", refused: 0 });
  expect(app.model.bodies[0]).toContain("plan mode");
  expect(app.results()).toMatchObject([{ synthetic: "planning" }, { synthetic: "planning" }]);

  await app.restart();
  expect(app.session.mode()).toBe("plan");
  app.session.send("Go ahead", { accepts_plan: true });
  await app.session.run({ settings: app.settings });
  expect([app.session.mode(), app.read("a"), app.approvals]).toEqual(["ask", "x", []]);
  await app.turn("More");
  expect(app.approvals).toHaveLength(1);
  app.expectAccounted();
});

test("a change of mode holds from the running turn's next call", async () => {
  const app = await startSession((_, index) => {
    app.session.setMode(["auto", "plan", "ask"][index] ?? "ask");
    return index < 3 ? write(`${index}`) : says("Done.");
  });
  await app.turn("go");
  expect(app.results().map(({ synthetic }) => synthetic)).toEqual([undefined, "planning", "denied"]);
  app.expectAccounted();
});

test.each([
  ["auto", undefined],
  ["plan", "planning"],
])("switching to %s while a card waits judges its call again", async (mode, synthetic) => {
  const app = await startSession([write("a")], {
    approve() {
      app.session.setMode(mode);
      return new Promise(() => {});
    },
  });
  await app.turn("go");
  expect([app.results()[0].synthetic, existsSync(join(app.workspace, "a"))]).toEqual([synthetic, mode === "auto"]);
});

test("a write does not make the old folder again after the workspace was renamed", async () => {
  const app = await startSession([write("src/a")], {
    approve() {
      renameSync(app.workspace, join(scratchFolder(), "renamed"));
      return { allow: true };
    },
  });
  await app.turn("go");
  expect([app.results()[0].content, existsSync(app.workspace)]).toEqual([
    expect.stringContaining("no longer exists"),
    false,
  ]);
});
