import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { batch } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { fileTools } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

/** Makes the calls in an allowed turn. Whatever still asks is denied. */
async function afterCalls(files, ...calls) {
  const app = await startSession([batch(...calls)], { files, approve: () => ({ allow: false }) });
  await app.turn("Go.", { allowWrites: true });
  app.expectAccounted();
  return { ...app, texts: app.results().map(({ content }) => content) };
}

test.each([
  ["“a” Press “Save” now. “b”", 'Press "Save" now.', 'Press "Keep" soon.', "“a” Press “Keep” soon. “b”"],
  ["It’s 9–5…\r\nok\r\n", "It's 9-5...\nok", "It's 9-6...\nfine", "It’s 9–6…\r\nfine\r\n"],
  ["Meet at 10\u00a0am in room 4.", "Meet at 10 am", "Meet at 11 am", "Meet at 11\u00a0am in room 4."],
  ["cafe\u0301 open\u200b!", "café open", "café shut", "cafe\u0301 shut\u200b!"],
  ["共3章，见 A 节", "共 3 章,见", "共 4 章,见", "共4章，见 A 节"],
  ['“x” and "x"', '"x"', '"y"', '“x” and "y"'],
])("an edit of %j by look-alikes changes only what was meant", async (before, find, replacement, after) => {
  const { text, disk } = fileTools({ "a.md": before });
  const result = await text("edit_file", { path: "a.md", find, replacement });
  expect(disk("a.md")).toBe(after);
  expect(result.includes("look-alike")).toBe(!before.includes(find));
});

test("an edit by look-alikes must be the only one, unless all are wanted", async () => {
  const { text, disk } = fileTools({ "a.md": "a\u00a0b\na\u2009b\n" });
  const edit = { path: "a.md", find: "a b", replacement: "a c" };
  await expect(text("edit_file", edit)).rejects.toThrow("2 matches in a.md, at lines 1, 2");
  expect(await text("edit_file", { ...edit, all: true })).toContain(String.raw`"a\u00a0b"`);
  expect(disk("a.md")).toBe("a\u00a0c\na\u2009c\n");
});

test("a name that only looks like the given one is found, and the result says so", async () => {
  const files = { "Scan 4.05\u202fPM.txt": "scan", "2026年预算.txt": "budget", "第3章/a.md": "", "Ann’s.txt": "ann" };
  const { texts, read, workspace } = await afterCalls(
    files,
    ["read_file", { path: "Scan 4.05 PM.txt" }],
    ["read_file", { path: "2026 年预算.txt" }],
    ["write_file", { path: "第 3 章/b.md", content: "b" }],
    ["write_file", { path: "Ann's.txt", content: "lost" }],
    ["glob", { pattern: "第 3 章/*.md" }],
  );

  expect(texts[0]).toMatch(/^scan\n.*"Scan 4.05\\u202fPM.txt"/);
  expect(texts[1]).toMatch(/^budget\n/);
  expect(texts[3]).toContain("Read it before you replace it");
  expect(texts[4]).toMatch(/^第3章\/a.md\n第3章\/b.md\n/);
  expect([read("第3章/b.md"), read("Ann’s.txt")]).toEqual(["b", "ann"]);
  expect(readdirSync(workspace)).toHaveLength(4);
});

test("an exact name wins, two look-alikes are refused, and the gate judges the file that is opened", async () => {
  const files = { "a b": "exact", "a\u00a0b": "", "c\u00a0d": "", "c\u2009d": "", ".env": "KEY=1" };
  const paths = ["a b", "c d", "．env"];
  const { texts, approvals } = await afterCalls(files, ...paths.map((path) => ["read_file", { path }]));

  expect(texts[0]).toBe("exact");
  expect(texts[1]).toContain(String.raw`"c\u00a0d" and "c\u2009d"`);
  expect(texts[2]).toContain("denied");
  expect(approvals).toMatchObject([{ reason: { code: "secret_file", subject: ".env" } }]);
});

test("~ is the home folder, which asks", async () => {
  const home = scratchFolder({ "notes/old.txt": "private" });
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  const { texts, approvals, workspace } = await afterCalls(
    {},
    ["write_file", { path: "~/notes/old.txt.bak", content: "x" }],
    ["read_file", { path: "$HOME/notes/old.txt" }],
    ["glob", { pattern: "~/notes/*" }],
    ["subagent", { type: "worker", task: "Write.", output_dir: "~/out" }],
    ["write_file", { path: "~$report.docx.txt", content: "x" }],
  );

  expect(approvals.map(({ reason }) => reason.code)).toEqual(Array(3).fill("outside_workspace"));
  expect(texts[3]).toContain("outside the workspace");
  expect(readdirSync(workspace)).toEqual(["~$report.docx.txt"]);
  expect(readdirSync(join(home, "notes"))).toEqual(["old.txt"]);
});

test("other agents' names for the same arguments are taken, and a guess is told", async () => {
  const { texts, read } = await afterCalls(
    { "a.txt": "one\ntwo\nTwo\n" },
    ["read_file", { file_path: "a.txt", start_line: "2", end_line: 2 }],
    ["search", { pattern: "two", "-i": true, "-n": true, output_mode: "content", include: "*.txt" }],
    ["edit_file", { file_path: "a.txt", old_string: "wo", new_string: "en", replace_all: true }],
    ["edit_file", { path: "a.txt", edits: [{ oldText: "one", newText: "1" }] }],
    ["shell", { cmd: "echo hi", timeout: 30, description: "Greet", workdir: "." }],
    ["shell", { command: ["bash", "-lc", "echo ho"], timeout: 120_000 }],
  );

  expect(texts[0]).toMatch(/^two\n\[Lines 2-2/);
  expect(texts[1]).toBe("a.txt:2:two\na.txt:3:Two");
  expect(read("a.txt")).toBe("1\nten\nTen\n");
  expect(texts[4]).toMatch(/^hi\s+\[timeout was taken as 30 seconds/);
  expect(texts[5]).toMatch(/^ho\s+\[timeout was taken as 120000 milliseconds/);
});

test("tasks are taken in other agents' words", async () => {
  const { texts } = await afterCalls(
    {},
    ["tasks", { add: ["rule", { title: "tests" }] }],
    ["tasks", { update: [{ id: "1", status: "completed" }] }],
    ["tasks", { add: [{ text: "one", title: "another" }] }],
  );

  expect(texts[0]).toBe("1. [pending] rule\n2. [pending] tests");
  expect(texts[1]).toBe("2. [pending] tests\nDone: 1");
  expect(texts[2]).toContain("does not take title");
});

test("a whole list of tasks adds the new ones and updates the others", async () => {
  const todo = (content, status) => ({ content, status, activeForm: content, id: "x", priority: "high" });
  const { texts, model } = await afterCalls(
    {},
    ["tasks", { todos: [todo("rule", "in_progress"), todo("tests", "pending")] }],
    [
      "tasks",
      {
        plan: [
          { step: "rule", status: "completed" },
          { step: "docs", status: "pending" },
        ],
      },
    ],
  );

  expect(texts).toEqual([
    "1. [in progress] rule\n2. [pending] tests",
    "2. [pending] tests\n3. [pending] docs\nDone: 1",
  ]);
  expect(model.bodies[0]).not.toMatch(/whole_list|later_edits|unlisted/);
});

test("several edits in one call are made in order, all of them or none", async () => {
  const edits = (...pairs) => pairs.map(([oldText, newText]) => ({ oldText, newText }));
  const { texts, read } = await afterCalls(
    { "a.txt": "one\r\ntwo two\r\n" },
    ["edit_file", { path: "a.txt", edits: edits(["one", "lost"], ["three", "3"]) }],
    [
      "edit_file",
      {
        file_path: "a.txt",
        edits: [...edits(["one", "1\nuno"], ["uno", "un"]), { old_string: "two", new_string: "2", replace_all: true }],
      },
    ],
  );

  expect(texts[0]).toMatch(/^Nothing was changed. Edit 2 of 2.*No match/);
  expect(texts[1]).toContain("in 4 places");
  expect(read("a.txt")).toBe("1\r\nun\r\n2 2\r\n");
});

test("what the model's own command changed can be edited at once, but not replaced unread", async () => {
  const { texts, read } = await afterCalls(
    { "a.txt": "one\n" },
    ["read_file", { path: "a.txt" }],
    ["shell", { command: "cat >> a.txt <<'END'\ntwo\nEND" }],
    ["write_file", { path: "a.txt", content: "lost" }],
    ["edit_file", { path: "a.txt", find: "two", replacement: "2" }],
    ["write_file", { path: "a.txt", content: "lost" }],
  );

  expect(texts[1]).toBe("[No output. Exit code 0.]");
  expect(read("a.txt")).toBe("one\n2\n");
});

test("a quoted script is not taken for a program that waits for input", async () => {
  const { texts } = await afterCalls({ "a.txt": "a" }, [
    "shell",
    { command: "sed 's/a/b/;s/c/d/;s/e/f/' a.txt > b.txt" },
  ]);
  expect(texts[0]).toBe("[No output. Exit code 0.]");
});

test("an argument that contradicts another, or that would change the meaning, is refused", async () => {
  const edit = { oldText: "a", newText: "b" };
  const { texts, workspace } = await afterCalls(
    { "a.txt": "a" },
    ["write_file", { path: "b.txt", file_path: "c.txt", content: "" }],
    ["edit_file", { path: "a.txt", edits: [edit, { ...edit, path: "b.txt" }] }],
    ["edit_file", { path: "a.txt", ...edit, expected_replacements: 2 }],
    ["search", { pattern: "a.", literal: true }],
  );

  for (const text of texts) expect(text).toContain("does not take");
  expect([existsSync(join(workspace, "b.txt")), readFileSync(join(workspace, "a.txt"), "utf8")]).toEqual([false, "a"]);
});

test("a glob that names an ignored folder looks into it", async () => {
  const files = {
    ".gitignore": "node_modules\ndist\nout/*\n",
    "out/e.js": "",
    "node_modules/x/a.js": "needle",
    "node_modules/x/dist/b.js": "",
    "dist/c.js": "",
    "src/d.js": "",
  };
  const { texts } = await afterCalls(
    files,
    ...[
      "node_modules/x/*.js",
      "node_modules/x/**/*.js",
      "**/node_modules/*/a.js",
      "dist/c.js",
      "out/*.js",
      "SRC/*.js",
      "*.js",
    ].map((pattern) => ["glob", { pattern }]),
    ["search", { pattern: "needle", glob: "node_modules/x/*.js" }],
  );

  expect(texts).toEqual([
    "node_modules/x/a.js",
    "node_modules/x/a.js\nnode_modules/x/dist/b.js",
    "node_modules/x/a.js",
    "dist/c.js",
    "out/e.js",
    "src/d.js",
    "src/d.js",
    "node_modules/x/a.js:1:needle",
  ]);
});
