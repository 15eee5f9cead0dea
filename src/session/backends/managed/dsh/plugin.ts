// Runs inside dsh. It makes every tool wait for Longhaul, and answers the few commands of Pi's that Longhaul uses.
import { randomUUID } from "node:crypto";
import { type BridgeSetup, MODEL, PROVIDER, readSetup } from "../bridge.ts";
import { lineReader } from "../lines.ts";
import type { Command, State } from "../process.ts";
import { gateTools, type Scope, SHELL } from "./tools.ts";

type Agent = {
  ctx: Scope & { systemPrompt: { variable(name: string, value: () => string): void } };
  session: { events: { type: string }[] };
  options: { model: string };
  followup(message: object): void;
  cancel(cause: { kind: "user" }): void;
  whenIdle(): Promise<void>;
};

/** The part of dsh's plugin API that is used here. */
type Context = Scope & {
  agents: Record<"create" | "resume", (options: object) => Promise<{ agent: Agent }>>;
  sessions: { flush(session: Agent["session"]): Promise<void> };
  provide(service: string, value: object): void;
  get(service: "loader"): { await(): Promise<void> };
  get(service: "appExit"): (code: number) => void;
};

export const name = "longhaul-bridge";
export const inject = ["agents", "sessions", "tools", "systemPrompt"];

export function apply(context: Context): void {
  const setup = readSetup();
  if (setup.tools.own.includes("bash")) context.provide("shell", SHELL);

  let opening: Promise<Agent> | undefined;
  async function answer({ id, ...command }: Command & { id: string }): Promise<void> {
    try {
      // dsh has not finished loading until `apply` has returned, so the first command opens the session.
      opening ??= openAgent(context, setup);
      print({ type: "response", id, success: true, data: await obey(context, await opening, command) });
    } catch (error) {
      print({ type: "response", id, success: false, error: String(error) });
    }
  }

  process.stdin.on(
    "data",
    lineReader((line) => void answer(JSON.parse(line))),
  );
  process.stdin.on("end", () => context.get("appExit")(0));
}

async function openAgent(context: Context, setup: BridgeSetup): Promise<Agent> {
  const { resume, sessionId, workspace, modelName } = setup;
  await context.get("loader").await();
  const agentOptions = { provider: PROVIDER, model: MODEL };
  const { agent } = resume
    ? await context.agents.resume({ resumeSessionId: sessionId, agentOptions })
    : await context.agents.create({ sessionId, meta: { cwd: workspace }, agentOptions });
  // What dsh had queued when it crashed would run ahead of the next prompt. The queue is Longhaul's.
  agent.cancel({ kind: "user" });
  // The folder that dsh stored with the session may have been moved since.
  agent.ctx.systemPrompt.variable("cwd", () => workspace);
  agent.ctx.systemPrompt.variable("model", () => modelName);
  gateTools(context, agent.ctx, setup);
  return agent;
}

async function obey(context: Context, agent: Agent, command: Command): Promise<State | undefined> {
  const rest = (): Promise<void> => agent.whenIdle().then(() => context.sessions.flush(agent.session));
  switch (command.type) {
    case "get_state": {
      const messages = agent.session.events.filter(({ type }) => type.endsWith("/message"));
      return { model: { id: agent.options.model }, messageCount: messages.length };
    }
    case "prompt":
      agent.followup(userMessage(command.message));
      await rest();
      print({ type: "agent_settled" });
      return undefined;
    case "abort":
      agent.cancel({ kind: "user" });
      await rest();
      return undefined;
  }
}

function userMessage(text: string): object {
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source: { kind: "user" } };
}

function print(record: object): void {
  process.stdout.write(`${JSON.stringify(record)}\n`);
}
