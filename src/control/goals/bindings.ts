import { startOf } from "../../agent/context/clip.ts";
import { Failure } from "../../protocol/failure.ts";
import type { CheckedInputOf } from "../../protocol/methods.ts";
import type { RuntimeKind } from "../../protocol/runtimes.ts";
import type { Settings } from "../../system/settings.ts";
import { identityOf, refuseOtherModel } from "../runtimes/profile.ts";
import type { Runtime, RuntimeSession } from "../runtimes/runtime.ts";
import type { Context } from "./context.ts";
import { refuseMidAttempt } from "./kernel/edits.ts";
import { type Agent, type Goal, isAttached } from "./kernel/records.ts";
import { changeGoal, goalOf, openAttempt } from "./kernel/store.ts";
import { refuseUnknownAgent } from "./kernel/todos.ts";
import { hasObserved } from "./observed.ts";

const TITLE_CHARS = 60;

/** With several agents there is no default. */
export function agentOf(goal: Goal, id: string | undefined): Agent {
  refuseUnknownAgent(goal, id);
  const [agent, ...others] = goal.agents.filter((agent) => id === undefined || agent.id === id);
  if (agent && others.length === 0) return agent;
  throw new Failure("bad_input", `Name the agent: ${goal.agents.map(({ id }) => id).join(", ")}.`);
}

export async function readyRuntime({ runtimes }: Context, kind: RuntimeKind): Promise<Runtime> {
  const runtime = runtimes.find((runtime) => runtime.kind === kind);
  if (!runtime) throw new Failure("unavailable", `This Longhaul has no ${kind} runtime. Rebind the agent to another.`);
  const probe = await runtime.probe();
  if (!probe.ready) throw new Failure("unavailable", probe.message);
  return runtime;
}

/** The first use binds the agent to the chosen profile. After that it gets that model at that address, or fails. */
export async function boundSettings(context: Context, goal: Goal, agent: Agent): Promise<Settings> {
  const settings = await context.settingsFor(goal.workspace, agent.profile?.name);
  if (agent.profile) refuseOtherModel(agent.profile, settings.model);
  else changeAgent(context, goal.id, agent.id, { profile: identityOf(settings.model) });
  return settings;
}

/** The agent's one session, which is made only if it has never had one. */
export async function openBoundSession(context: Context, goalId: string, agentId: string): Promise<RuntimeSession> {
  const goal = goalOf(context.store, goalId);
  const agent = agentOf(goal, agentId);
  if (isAttached(agent)) {
    throw new Failure("unavailable", `"${agent.id}" works in another program. Attach a session to it, or rebind it.`);
  }
  const runtime = await readyRuntime(context, agent.runtime);
  if (agent.session) return runtime.resume(goal.workspace, agent.session);

  const name = goal.agents.length > 1 ? `${agent.id}: ` : "";
  const session = await runtime.create(
    goal.workspace,
    startOf(name + goal.objective.replace(/\s+/g, " "), TITLE_CHARS),
  );
  if (agentOf(goalOf(context.store, goalId), agentId).session) {
    // A chat and an attempt both asked for it, and the other was first.
    await session.close();
    return openBoundSession(context, goalId, agentId);
  }
  changeAgent(context, goalId, agentId, { session: session.handle });
  return session;
}

export async function rebind(context: Context, change: CheckedInputOf<"goal/rebind">): Promise<void> {
  const goal = goalOf(context.store, change.goal);
  const agent = agentOf(goal, change.agent);
  const { kind, mode } = await readyRuntime(context, change.runtime ?? agent.runtime);
  const { model } = await context.settingsFor(goal.workspace, change.profile);
  refuseMidAttempt(context.store, goal.id);
  if (agentOf(goalOf(context.store, goal.id), agent.id).host) {
    throw new Failure("session_busy", `"${agent.id}" is attached. Detach it first.`);
  }
  const session = change.new_session || kind !== agent.runtime ? { session: undefined } : {};
  const isOtherModel = JSON.stringify(identityOf(model)) !== JSON.stringify(agent.profile);
  if (hasObserved(context.store, goal.id) && isOtherModel && agent.session && !("session" in session)) {
    throw new Failure("refused", "The session holds text from a window, meant for its model alone. Start a new one.");
  }
  changeAgent(context, goal.id, agent.id, { runtime: kind, mode, profile: identityOf(model), ...session });
  changeGoal(context.store, goal.id, (stored) => Object.assign(stored, { paused_until: undefined }));
}

export function bindToHost(context: Context, goal: string, agent: string, to: { host: string; session: string }): void {
  refuseMidAttempt(context.store, goal);
  changeAgent(context, goal, agent, { ...to, mode: "attached_app_session", profile: undefined });
}

/** Its mode stays as it is. */
export function releaseFromHost(context: Context, goal: string, agent: string): void {
  if (openAttempt(context.store, goal)?.turn?.agent === agent) refuseMidAttempt(context.store, goal);
  changeAgent(context, goal, agent, { host: undefined, session: undefined });
}

function changeAgent({ store }: Context, goal: string, agent: string, change: Partial<Agent>): void {
  changeGoal(store, goal, (stored) => Object.assign(agentOf(stored, agent), change));
}
