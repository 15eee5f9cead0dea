import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { says } from "../support/model.ts";
import { hangs, startCodexHome } from "./codex-support.ts";

test("from the command line a thread is found, attached, asked, steered, interrupted, seen to be stale and detached", async () => {
  const codex = await startCodexHome([
    says("Ready."),
    says("Half done."),
    hangs("Working"),
    says("Steered."),
    hangs("Again"),
  ]);
  const cli = await startCli([], { "goal.json": '{"objective": "Split", "workspace": ".", "check": "true"}' });
  async function output(...args: string[]) {
    const { status, stdout, stderr } = await cli.run(args);
    expect(status, stderr).toBe(0);
    return stdout.trim();
  }
  const goal = await output("goal", "create", "--file", "goal.json");
  expect((await cli.run(["attach", "threads", goal])).stderr).toContain("No running Codex answers");
  const owner = await codex.shared();
  expect(await output("attach", "threads", goal)).toBe("Codex has no thread open.");
  const thread = await owner.thread(cli.workspace);

  const [ref] = (await output("attach", "threads", goal)).split(" ");
  expect(await output("attach", "codex", goal, ref)).toContain("codex (live)  ready");
  expect(await output("attach", "prompt", goal)).toContain("[mcp_servers.longhaul]");
  expect(await output("attach", "send", goal, "How is it going?")).toBe("Half done.");

  await owner.begin(thread, "work");
  await codex.model.received(3);
  expect(await output("attach", "steer", goal, "turn left")).toBe("Steered.");
  expect((await owner.turns(thread)).at(-1)).toEqual(["work", "turn left"]);
  const endless = owner.say(thread, "more");
  await codex.model.received(5);
  expect(await output("attach", "interrupt", goal)).toContain("Interrupted.");
  await endless;
  expect(await output("attach", "resume", goal)).toBe("Resumed.");

  await owner.kill();
  expect((await cli.run(["attach", "steer", goal, "Too late"])).status).toBe(1);
  expect(await output("attach", "messages", goal)).toMatch(/^Stale: .*\nNo message is unanswered\.$/);
  expect(await output("attach", "detach", goal)).toBe("Detached.");
  expect([await output("attach", "list"), cli.model.requests]).toEqual(["Nothing is attached.", []]);
});
