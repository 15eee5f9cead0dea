import { expect, test } from "vitest";
import { startCodexHome } from "../runtimes/codex-support.ts";
import { connectClient, setScene, startServe } from "../support/engine.ts";
import { calls, says } from "../support/model.ts";
import { TARGET } from "./desktop.ts";
import { addGoal, aim, setDesktop, turnOn } from "./support.ts";

/** A form, and a goal in the real `longhaul serve` with computer use turned on. */
async function setGoal() {
  const [scene, screen] = await Promise.all([setScene(), setDesktop()]);
  const { api } = connectClient((await startServe(scene.home)).address);
  await turnOn(api);
  return { ...scene, ...screen, ...(await addGoal({ api }, scene.workspace)), api };
}

test("a real Codex that declares computer use drafts through longhaul mcp, and nothing managed starts", async () => {
  const tool = (name: string, args = {}) => calls(`mcp__longhaul.${name}`, { goal, agent: "main", ...args });
  const use = (name: string, args = {}) => tool("use_capability", { tool: `content-ops__${name}`, arguments: args });
  const steps = [
    () => says("Hello."),
    () => tool("next_todo"),
    () => tool("list_capabilities"),
    () => use("observe"),
    (told: string) => use("fill", { ...aim(told, "Subject"), text: "来自 Codex" }),
    (told: string) => use("tick", { ...aim(told, "Urgent"), checked: true }),
    (told: string) => tool("submit_work", { attempt: /attempt: (\w{32})/.exec(told)?.[1], summary: "Drafted." }),
  ];
  // Codex wraps a result in JSON, in more than one way.
  const unwrapped = (input: unknown) => JSON.stringify(input).replace(/\\+n/g, "\n").replace(/\\+"/g, '"');
  const codex = await startCodexHome(({ input }) => steps.shift()?.(unwrapped(input)) ?? says("Over."));
  const { api, goal, workspace, model, form, desktop, executors, allow, run, status, receipts } = await setGoal();
  const decoy = await desktop.openForm({ ...TARGET, window: "New post (2)" });
  const owner = await codex.shared();
  const thread = await owner.thread(workspace);
  const [{ ref }] = await api["attach/discover"]({ goal });
  const { id: attachment } = await api["attach/codex"]({ goal, ref });
  const { prompt, setup } = await api["attach/automation"]({ attachment });
  codex.configure(setup.replace('"mcp"]', '"mcp", "--computer-use"]'));
  await owner.call("config/mcpServer/reload", null);
  expect((await allow()).destinations).toEqual([{ agent: "main", runtime: "codex" }]);
  await run();

  await owner.say(thread, prompt);

  expect(await form.state()).toMatchObject({ subject: "来自 Codex", urgent: true, submits: 0 });
  expect(await decoy.state()).toMatchObject({ subject: "", urgent: false, submits: 0 });
  expect(await status()).toMatchObject({ slots_spent: 0, gates: [{ kind: "review", draft: "ready" }] });
  expect(await receipts()).toMatchObject([{ draft: { stop_reason: "stopped_at_gate", actions: 2 } }]);
  expect(executors()).toEqual([]);
  expect(model.requests).toEqual([]);
  expect(await api["session/list"]({})).toMatchObject([{ runtime: "attached" }]);
});

test("a host gets the desktop only with consent, its own declaration and an open attempt, until it is taken over", async () => {
  const { api, goal, form, executors, allow, run, status } = await setGoal();
  const caller = { goal, agent: "main", session: "s-1" };
  const tools = (computer_use: boolean) => api["capability/host_tools"]({ ...caller, computer_use });
  const use = (tool: string, args = {}, session = "s-1") =>
    api["capability/host_call"]({
      ...caller,
      session,
      computer_use: true,
      tool: `content-ops__${tool}`,
      arguments: args,
    });

  await allow();
  await api["attach/worker"]({ ...caller, surface: "editor" });
  expect(await tools(true)).toEqual([]);
  await allow();
  expect([(await tools(false)).length, (await tools(true)).length]).toEqual([0, 3]);
  await run();
  await expect(use("observe")).rejects.toThrow("only while you work on a todo");
  expect(executors()).toEqual([]);

  const { attempt } = await api["work/next"](caller);
  await expect(use("observe", {}, "s-2")).rejects.toThrow("not attached");
  const { text } = await use("observe");
  await api["computer/take_over"]({ goal });
  await expect(use("fill", { ...aim(text, "Subject"), text: "Too late" })).rejects.toThrow("must decide");
  expect(await api["work/submit"]({ ...caller, attempt })).toMatchObject({ outcome: "asked" });
  expect((await status()).gates).toMatchObject([{ kind: "handover", draft: "taken_over" }]);
  expect(await form.state()).toMatchObject({ subject: "", submits: 0 });

  await api["extension/disable"]({ extension: "computer" });
  expect(await tools(true)).toEqual([]);
});
