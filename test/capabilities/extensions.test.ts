import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { setGoal } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { setTracker } from "./support.ts";

const extension = "tracker";

test("installing grants nothing; a binding holds one revision, and a rollback returns to it", async () => {
  const tracker = setTracker();
  const { api, goal } = await setGoal({});
  const bind = () => api["capability/bind"]({ goal, capability: "tickets", operations: ["list"] });
  const tools = async () => (await api["capability/tools"]({ goal })).map(({ name }) => name);

  const first = await api["extension/install"]({ source: tracker.pack() });
  expect(first.state).toBe("disabled");
  await expect(bind()).rejects.toThrow('No ready extension provides "tickets"');
  await api["extension/enable"]({ extension });
  expect(await tools()).toEqual([]);
  expect(await bind()).toMatchObject({ revision: first.revision, state: "ready" });
  expect(await tools()).toEqual(["tickets__list"]);

  const second = await api["extension/install"]({ source: tracker.pack({ version: "2.0.0" }) });
  expect(second.earlier).toEqual([{ revision: first.revision, version: "1.0.0" }]);
  expect(await api["capability/bindings"]({ goal })).toMatchObject([{ state: "changed" }]);
  expect(await tools()).toEqual([]);

  expect(await api["extension/rollback"]({ extension })).toMatchObject({ revision: first.revision, state: "ready" });
  expect(await api["capability/call"]({ goal, tool: "tickets__list" })).toEqual({ text: "First\n", failed: false });

  await api["extension/disable"]({ extension });
  await vi.waitFor(() => expect(() => process.kill(tracker.pids().at(-1), 0)).toThrow("ESRCH"), 20_000);
  expect(await tools()).toEqual([]);
});

test("a server whose tools or files have changed fails closed, and two candidates need a choice", async () => {
  const tracker = setTracker();
  const { api, goal, home } = await setGoal({});
  const { revision } = await tracker.bind(api, goal);
  const list = () => api["capability/call"]({ goal, tool: "tickets__list" });

  await list();
  tracker.becomes("reworded");
  await expect(list()).rejects.toThrow(`The tools of "tracker" are no longer those of revision ${revision}`);
  expect(await api["capability/bindings"]({ goal })).toMatchObject([{ state: "failed" }]);
  tracker.recovers("reworded");
  expect(await api["extension/doctor"]({ extension })).toMatchObject({ state: "ready" });

  await tracker.enable(api, { id: "rival" });
  const request = { goal, capability: "tickets", operations: ["list"] };
  await expect(api["capability/bind"](request)).rejects.toThrow("rival and tracker both provide");
  await expect(api["capability/bind"]({ ...request, extension, revision: "0" })).rejects.toThrow("is at revision");

  const started = tracker.pids().length;
  appendFileSync(join(home, "extensions", extension, revision, "server.mjs"), "// More.\n");
  await expect(list()).rejects.toThrow('The files of "tracker" are no longer');
  expect(tracker.pids()).toHaveLength(started);
});

test("a bad package is refused with its cause, and what was installed stays", async () => {
  const tracker = setTracker();
  const { api, home } = await setGoal({});
  const installed = await api["extension/install"]({ source: tracker.pack() });
  const withOperation = (operation: object) => ({ capabilities: [{ id: "tickets", operations: [operation] }] });
  const faults: [object, string][] = [
    [{ id: "../up" }, "small letters"],
    [{ id: "computer" }, "belongs to Longhaul"],
    [{ server: { command: "no-such-program" } }, "could not be started"],
    [withOperation({ id: "create", effect: "write" }), "needs a readback"],
    [withOperation({ id: "close", effect: "read" }), "the server has only: create, list, purge"],
  ];
  for (const [fields, cause] of faults) {
    await expect(api["extension/install"]({ source: tracker.pack(fields) })).rejects.toThrow(cause);
  }
  await expect(api["extension/install"]({ source: scratchFolder() })).rejects.toThrow("There is no");
  await expect(api["extension/uninstall"]({ extension: ".." })).rejects.toThrow("No extension");
  expect(await api["extension/list"]({})).toEqual([installed]);
  expect(readdirSync(join(home, "extensions"))).toEqual([extension]);
});

test("from the command line, the official filesystem server becomes a provider by a manifest alone", async () => {
  const notes = scratchFolder({ "a.txt": "Remember the milk" });
  const script = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
  const manifest = {
    id: "notes",
    version: "1",
    server: { command: process.execPath, args: [script, notes] },
    capabilities: [{ id: "notes", operations: [{ id: "read", tool: "read_text_file", effect: "read" }] }],
  };
  const cli = await startCli([], {
    "notes.json": `\uFEFF${JSON.stringify(manifest)}`,
    "goal.json": JSON.stringify({ objective: "Read", workspace: "." }),
  });
  const say = async (...args: string[]) => (await cli.run(args)).stdout.trim();

  expect(await say("extension", "install", "notes.json")).toContain("No goal can use it yet");
  expect(await say("extension", "enable", "notes")).toContain("notes 1  ready");
  const goal = await say("goal", "create", "--file", "goal.json");
  expect(await say("capability", "bind", goal, "notes", "read")).toMatch(/^notes \(read\) .* ready$/);
  const args = JSON.stringify({ path: join(notes, "a.txt") });
  expect(await say("capability", "call", goal, "notes__read", args)).toBe("Remember the milk");
  await say("extension", "uninstall", "notes");
  expect(existsSync(join(cli.home, "extensions/notes"))).toBe(false);
});
