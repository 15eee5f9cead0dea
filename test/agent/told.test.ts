import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

afterEach(() => vi.useRealTimers());

const notes = (app, cause) => app.messages().flatMap((message) => (message.cause === cause ? message.content : []));

test("the model knows the date, and hears of a new one without any change to what was sent before", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2026, 2, 9, 23, 30) });
  const app = await startSession([]);
  await app.turn("What is due today?");
  vi.setSystemTime(new Date(2026, 2, 10, 0, 30));
  for (const text of ["And now?", "Sure?"]) {
    await app.restart();
    await app.turn(text);
  }

  const [first, , last] = app.model.requests.map(({ messages }) => messages);
  expect(first[0].content).toContain("Today is Monday 2026-03-09");
  expect(last.slice(0, first.length)).toEqual(first);
  expect(last[3].content).toBe("[Longhaul] Today is now Tuesday 2026-03-10.");
  expect(notes(app, "date")).toHaveLength(1);
  app.expectAccounted();
});

test("a folder's instructions come once, when a call first reaches it, and again if they change", async () => {
  const files = {
    "packages/CLAUDE.md": "Use pnpm.",
    "packages/web/AGENTS.md": "Never edit gen/.",
    "packages/web/CLAUDE.md": "Outranked.",
    "packages/web/a.ts": "a",
    "packages/api/AGENTS.md": "Elsewhere.",
    "node_modules/x/AGENTS.md": "Foreign.",
    "node_modules/x/a.js": "a",
  };
  const read = batch(["read_file", { path: "packages/web/a.ts" }], ["read_file", { path: "node_modules/x/a.js" }]);
  const app = await startSession([read, says("1"), read, says("2"), read], { files });
  await app.turn("Go.");
  await app.restart();
  await app.turn("Again.");

  expect(app.model.requests[1].messages.slice(-2).map(({ content }) => content)).toEqual([
    expect.stringMatching(/^\[Longhaul\] The instructions in packages\/CLAUDE.md .*:\nUse pnpm.$/),
    expect.stringMatching(/^\[Longhaul\] The instructions in packages\/web\/AGENTS.md .*:\nNever edit gen\/.$/),
  ]);
  expect(notes(app, "rules")).toHaveLength(2);

  writeFileSync(join(app.workspace, "packages/web/AGENTS.md"), "Edit gen/ freely.");
  await app.turn("Once more.");
  expect(notes(app, "rules").slice(2)).toEqual([expect.stringContaining("freely")]);
  app.expectAccounted();
});

test("a folder's instructions that link out of the workspace are refused", async () => {
  const app = await startSession([calls("list_dir", { path: "web" })], { files: { "web/a.ts": "a" } });
  symlinkSync(join(scratchFolder({ "diary.md": "Private." }), "diary.md"), join(app.workspace, "web/AGENTS.md"));
  await app.turn("Go.");

  expect(app.model.bodies[1]).not.toContain("Private.");
  expect(app.warnings()).toEqual([expect.stringContaining("outside the workspace")]);
});

test("instructions are read from the top of the repository down to the workspace, and from no higher", async () => {
  const cli = await startCli([], {
    "AGENTS.md": "Too high.",
    "repo/AGENTS.md": "Use pnpm.",
    "repo/packages/api/CLAUDE.md": "Port 4000.",
  });
  mkdirSync(join(cli.workspace, "repo/.git"));
  await cli.run(["run", "--workspace", "repo/packages/api", "Go."]);

  const system = cli.model.requests[0].messages[0].content;
  expect(system).toMatch(/Use pnpm\..*Port 4000\./s);
  expect(system).not.toContain("Too high.");
});

test("a line to remember goes into CLAUDE.md, which a new AGENTS.md would hide", async () => {
  const app = await startSession([calls("remember", { text: "Use pnpm.", scope: "workspace" })], {
    files: { "CLAUDE.md": "- Port 4000.\n" },
  });
  await app.turn("Remember it.", { allowWrites: true });

  expect(app.read("CLAUDE.md")).toBe("- Port 4000.\n- Use pnpm.\n");
});

test("instructions bring in the files that they import, but nothing that a read would ask for", async () => {
  const outside = join(scratchFolder({ "diary.md": "Private." }), "diary.md");
  const files = {
    "CLAUDE.md": `See @docs/style.md. Ask me@a.md or @team.\n\`@a.md\`\n~~~\n@a.md\n~~~\n@.env @link.md @${outside} @big.md`,
    "docs/style.md": "Use tabs. @../CLAUDE.md @my\\ notes.md",
    "docs/my notes.md": "\uFEFFPort 4000.\r\n@style.md",
    "a.md": "Unwanted.",
    ".env": "NAME=hidden",
    "big.md": "x".repeat(70_000),
  };
  const app = await startSession([says("Yes.")], { files });
  symlinkSync(outside, join(app.workspace, "link.md"));
  await app.turn("Go.");

  const system = app.model.requests[0].messages[0].content;
  expect(system.match(/Use tabs|Port 4000|Unwanted|hidden|Private|xxxx/g)).toEqual(["Use tabs", "Port 4000"]);
  expect(system.match(/\S+(?= is not included)/g)).toEqual(["@.env", "@link.md", "@big.md"]);
});
