import { expect, test } from "vitest";
import { boundIn, setTracker } from "../capabilities/support.ts";
import { claims, setGoal } from "../goals/support.ts";
import { calls, says } from "../support/model.ts";
import { setStage } from "./codex-support.ts";
import { RUNTIMES, withRuntimes } from "./support.ts";

const todos = [{ text: "File the ticket", check: "true" }];
const BOUND = ["tickets__create", "tickets__list"];

test.each(RUNTIMES)("%s is offered the bound operations alone, and its write leaves a receipt", async (runtime) => {
  const tracker = setTracker();
  const script = [calls("tickets__create", { title: "Leak" }), claims];
  const app = await setGoal({ runtime, todos }, { script }, withRuntimes);
  await tracker.bind(app.api, app.goal);

  await app.run();
  expect((await app.accept()).state).toBe("finished");
  expect(boundIn(app.model.requests[0]).sort()).toEqual(BOUND);
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
  expect(await app.api["capability/receipts"]({ goal: app.goal })).toMatchObject([{ status: "committed" }]);
});

test("an attached Codex is offered the same, and may write only during its attempt", async () => {
  const tracker = setTracker();
  const tool = (name: string, args = {}) => calls(`mcp__longhaul.${name}`, { goal: app.goal, agent: "main", ...args });
  const creates = (title: string) => () => tool("use_capability", { tool: "tickets__create", arguments: { title } });
  const steps = [
    () => says("Hello."),
    () => tool("list_capabilities"),
    creates("Early"),
    () => tool("next_todo"),
    creates("Leak"),
  ];
  const { codex, app, attach } = await setStage((_request, index) => steps[index]?.() ?? says("Over."), { todos });
  await tracker.bind(app.api, app.goal);
  const owner = await codex.shared();
  const thread = await owner.thread(app.workspace);
  const { prompt, setup } = await app.api["attach/automation"]({ attachment: (await attach()).id });
  codex.configure(setup);
  await owner.call("config/mcpServer/reload", null);
  await app.run();

  await owner.say(thread, prompt);

  expect([...new Set(codex.model.bodies[2].match(/tickets__\w+/g))].sort()).toEqual(BOUND);
  expect(codex.model.bodies[3]).toContain("only while you work on a todo");
  expect(tracker.tickets()).toEqual(["First", "Leak"]);
  expect(await app.api["capability/receipts"]({ goal: app.goal })).toMatchObject([{ status: "committed" }]);
});
