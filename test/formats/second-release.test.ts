import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { register, workspaceState } from "../../src/system/workspaces.ts";
import { storeOf } from "../../src/workspace/snapshots/places.ts";
import { oneStep, runs } from "../goals/support.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import type { Script } from "../support/model.ts";

/** The command line, with all that 0.2.0 stored of a folder at /srv/fixture/work, moved to this workspace. */
async function withStored(script?: Script, database = "home") {
  const stored = scratchFolder();
  execFileSync("tar", ["-xzf", join(import.meta.dirname, "releases/0.2.0/stored.tar.gz"), "-C", stored]);
  const json = (path: string) => JSON.parse(readFileSync(join(stored, path), "utf8"));
  const cli = await startCli(script);
  const formerId = json("state/folder.json").id;
  rmSync(join(stored, "state/folder.json"));
  const places = {
    workspace: cli.workspace,
    state: workspaceState(cli),
    checkpoints: storeOf(cli),
    [database]: cli.home,
  };
  for (const [name, place] of Object.entries(places)) cpSync(join(stored, name), place, { recursive: true });
  const goals = new Database(join(cli.home, "longhaul.db"));
  const move = goals.prepare("UPDATE goals SET doc = replace(replace(doc, '/srv/fixture/work', ?), ?, ?)");
  move.run(cli.workspace, formerId, register(cli).id);
  goals.close();

  async function output(args: string[], env = {}) {
    const { status, stdout, stderr } = await cli.run(args, { env });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  return { ...cli, output, index: json("index.json") };
}

test("0.2.0's sessions on each API give back the bytes that were sent, and go on", async () => {
  const cli = await withStored();
  for (const [name, api] of Object.entries({ long: "chat", anthropic: "anthropic", responses: "responses" })) {
    const { id, requests } = cli.index[name];
    expect(hash("sha256", (await cli.output(["audit", "requests", "--session", id])).trimEnd())).toBe(requests);
    await cli.output(["run", "--session", id, "Go on."], { LONGHAUL_API: api });
    await cli.output(["audit", "verify", "--session", id]);
  }
  expect(cli.model.refusals).toEqual([]);
  expect(cli.model.bodies[0]).toContain("word169");
});

test("0.2.0's rules hold, and the work in a session's copy and a half-done goal reaches the folder", async () => {
  const cli = await withStored(oneStep(() => runs("touch two.done")));
  const { lane, goal } = cli.index;
  expect(await cli.output(["policy", "rules"])).toContain("npm test");
  await cli.output(["apply", "--session", lane.id, "--yes"]);
  expect(cli.read("copy.txt")).toBe("副本\n");

  await cli.output(["goal", "budget", goal, "--attempts", "5"]);
  await cli.output(["goal", "rebind", goal]);
  await cli.output(["goal", "run", goal, "--yes"]);
  expect([cli.read("one.done"), cli.read("two.done")]).toEqual(["", ""]);
});

test("0.2.0's Lark connection keeps a letter that was set aside, with its cause", async () => {
  const cli = await withStored([], "lark");
  const [{ id }] = JSON.parse(await cli.output(["lark", "status", "--json"]));
  expect(JSON.parse(await cli.output(["lark", "inbox", id, "--dead", "--json"]))).toMatchObject([
    { dead: "turn_failed", tries: 3, text: "Please add CSV export", cause: { code: "bad_key" } },
  ]);
});
