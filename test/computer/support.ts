import { onTestFinished, vi } from "vitest";
import type { Api } from "../../src/protocol/methods.ts";
import { lastResult } from "../capabilities/support.ts";
import { claims } from "../goals/support.ts";
import { processesWith } from "../runtimes/support.ts";
import { connectClient, setScene, startServe } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, type ModelRequest, type Reply } from "../support/model.ts";
import { startDesktop, TARGET } from "./desktop.ts";

/** One reply of the model, given all that it has been told. */
export type Step = (told: string) => Reply | Promise<Reply>;

export const observes: Step = () => calls("content-ops__observe");
export const ends: Step = () => claims;

/** The arguments that name a field of the latest observation. */
export function aim(told: string, field: string) {
  const latest = told.slice(told.lastIndexOf("Observation o"));
  return {
    observation: /Observation (\w+)/.exec(latest)?.[1],
    element: new RegExp(`^(e\\d+) (?!static_text)\\w+ "${field}"`, "m").exec(latest)?.[1],
  };
}

export function fills(field: string, text: string): Step {
  return (told) => calls("content-ops__fill", { ...aim(told, field), text });
}

export function ticks(field: string): Step {
  return (told) => calls("content-ops__tick", { ...aim(told, field), checked: true });
}

/** Something happens while the model is thinking. */
export function after(event: () => unknown, step: Step): Step {
  return async (told) => {
    await event();
    return step(told);
  };
}

/** A model that takes its replies from a list, to which a test can add. */
export function scriptOf(steps: Step[]) {
  return ({ messages }: ModelRequest) => (steps.shift() ?? ends)(messages.map(({ content }) => content).join("\n"));
}

/** A desktop with the form on it. Whatever the test starts from now on is on that desktop. */
export async function setDesktop() {
  const desktop = await startDesktop();
  onTestFinished(desktop.close);
  for (const [name, value] of Object.entries(desktop.variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const executors = () => processesWith(desktop.variables.XDG_RUNTIME_DIR).filter(({ row }) => /-executor/.test(row));
  return { desktop, executors, form: await desktop.openForm() };
}

export async function turnOn(api: Api) {
  await api["extension/install"]({ source: "computer" });
  await api["extension/enable"]({ extension: "computer" });
}

/** A granted goal of one todo, whose check always passes. */
export async function addGoal({ api }: { api: Api }, workspace = scratchFolder()) {
  const todos = [{ text: "Draft the post", check: "true" }];
  const { id: goal } = await api["goal/create"]({ objective: "Announce the release", workspace, todos });
  await api["goal/grant"]({ goal });
  const status = () => api["goal/status"]({ goal });
  const rest = () => vi.waitUntil(async () => (await status()).state !== "running", 60_000).then(status);

  return {
    goal,
    status,
    rest,
    receipts: () => api["capability/receipts"]({ goal }),
    async allow(limits: { actions?: number; minutes?: number; application?: string; window?: string } = {}) {
      const terms = await api["computer/terms"]({ goal, ...TARGET, ...limits });
      await api["computer/allow"]({ goal, ...TARGET, ...limits, consent: terms.consent });
      return terms;
    },
    run: () => api["goal/start"]({ goal }).then(rest),
    async resolve(approve: boolean) {
      await api["gate/resolve"]({ gate: (await status()).gates[0].id, approve });
      return rest();
    },
  };
}

/** The real `longhaul serve` on a desktop with the form, and a goal that may draft in it. */
export async function setStage(limits?: { actions?: number; minutes?: number }) {
  const steps: Step[] = [];
  const [scene, screen] = await Promise.all([setScene({ script: scriptOf(steps) }), setDesktop()]);
  const serve = await startServe(scene.home);
  const client = connectClient(serve.address);
  await turnOn(client.api);
  const goal = await addGoal(client, scene.workspace);
  const terms = await goal.allow(limits);
  /** What each call gave the model, in order. */
  const results = () => scene.model.requests.filter(({ messages }) => messages.at(-1)?.role === "tool").map(lastResult);
  return { ...scene, ...screen, ...client, ...goal, serve, terms, steps, results };
}
