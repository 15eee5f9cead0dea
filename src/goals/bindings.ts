import { identityOf, refuseOtherModel, refuseUnfit } from "../model/index.ts";
import type { CheckedInputOf, RuntimeKind } from "../protocol/index.ts";
import { Failure, isAcp, paramsOf, t, wordingOf } from "../protocol/index.ts";
import { probeRuntime, startOf } from "../session/index.ts";
import { acpSettings, type Settings } from "../system/index.ts";
import type { Context } from "./context.ts";
import { refuseMidAttempt } from "./kernel/edits.ts";
import { type Agent, type Goal, isAttached } from "./kernel/records.ts";
import { attemptOf, changeGoal, goalOf } from "./kernel/store.ts";
import { refuseUnknownAgent } from "./kernel/todos.ts";
import { moveInPlace } from "./kernel/work.ts";
import { hasObserved } from "./observed.ts";

const TITLE_CHARS = 60;

/** With several agents there is no default. */
export function agentOf(goal: Goal, id: string | undefined): Agent {
  refuseUnknownAgent(goal, id);
  const [agent, ...others] = goal.agents.filter((agent) => id === undefined || agent.id === id);
  if (agent && others.length === 0) return agent;
  throw new Failure("bad_input", t("goal.name_agent", { agents: goal.agents.map(({ id }) => id).join(", ") }));
}

export async function requireRuntime({ home }: Context, kind: RuntimeKind): Promise<void> {
  const probe = await probeRuntime(home, kind);
  if (!probe.ready) throw new Failure("unavailable", wordingOf(probe));
}

/**
 * The first use binds the agent to the chosen profile. After that it gets that model at that address, or fails.
 * A model that is known to be unfit fails too, and is not bound.
 */
export async function boundSettings(context: Context, goal: Goal, agent: Agent): Promise<Settings> {
  if (isAcp(agent.runtime)) return acpSettings(context.home, agent.runtime);
  const settings = await settingsAsBound(context, goal, agent);
  await refuseUnfit(context.home, settings.model, agent.runtime !== "builtin");
  const profile = identityOf(settings.model);
  if (!agent.profile || agent.profile.route !== profile.route) changeAgent(context, goal.id, agent.id, { profile });
  return settings;
}

/** A refusal gives the whole command, since with several agents it must name the one. */
async function settingsAsBound(context: Context, goal: Goal, { id, profile }: Agent): Promise<Settings> {
  try {
    const settings = await context.settingsFor(goal, profile?.name);
    if (profile) refuseOtherModel(profile, settings.model);
    return settings;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!paramsOf(error.i18n, "goal.profile_gone") && !paramsOf(error.i18n, "goal.profile_changed")) throw error;
    throw new Failure(error.code, [wordingOf(error), t("goal.how_to_rebind", { id: goal.id, agent: id })]);
  }
}

/** The name of the agent's one session, which is made only if it has never had one. */
export async function boundSession(context: Context, goalId: string, agentId: string): Promise<string> {
  const goal = goalOf(context.store, goalId);
  const agent = agentOf(goal, agentId);
  if (agent.session) return agent.session;
  if (isAttached(agent)) {
    throw new Failure("unavailable", t("attached.needs_session", { agent: agent.id }));
  }
  await requireRuntime(context, agent.runtime);
  const made = await context.sessions.create(goal.workspace, agent.runtime, sessionTitle(goal, agent.id));
  // A chat and an attempt may both have asked for it.
  const session = agentOf(goalOf(context.store, goalId), agentId).session ?? made;
  changeAgent(context, goalId, agentId, { session });
  return session;
}

export function sessionTitle({ agents, objective, parallel = 1 }: Goal, agent: string): string {
  return startOf((agents.length > 1 || parallel > 1 ? `${agent}: ` : "") + objective.replace(/\s+/g, " "), TITLE_CHARS);
}

export async function rebind(context: Context, change: CheckedInputOf<"goal/rebind">): Promise<void> {
  const goal = goalOf(context.store, change.goal);
  const agent = agentOf(goal, change.agent);
  const kind = change.runtime ?? agent.runtime;
  await requireRuntime(context, kind);
  if (isAcp(kind) && change.profile) throw new Failure("bad_input", t("acp.own_model", { name: kind }));
  const profile = isAcp(kind) ? undefined : identityOf((await context.settingsFor(goal, change.profile)).model);
  refuseMidAttempt(context.store, goal.id);
  if (agentOf(goalOf(context.store, goal.id), agent.id).host) {
    throw new Failure("session_busy", t("attached.detach_first", { agent: agent.id }));
  }
  const session = change.new_session || kind !== agent.runtime ? { session: undefined } : {};
  const isOtherModel = JSON.stringify(profile) !== JSON.stringify(agent.profile);
  if (hasObserved(context.store, goal.id) && isOtherModel && agent.session && !("session" in session)) {
    throw new Failure("refused", t("computer.private_session"));
  }
  if (isAttached(agent)) moveInPlace(context.store, goal.id, t("place.attached"));
  changeAgent(context, goal.id, agent.id, {
    runtime: kind,
    mode: "managed_agent_runtime",
    profile,
    ...session,
  });
  changeGoal(context.store, goal.id, (stored) => Object.assign(stored, { paused_until: undefined }));
}

export function bindToHost(context: Context, goal: string, agent: string, to: { host: string; session: string }): void {
  refuseMidAttempt(context.store, goal);
  moveInPlace(context.store, goal, t("place.attached"));
  changeAgent(context, goal, agent, { ...to, mode: "attached_app_session", profile: undefined });
}

/** Its mode stays as it is. */
export function releaseFromHost(context: Context, goal: string, agent: string): void {
  if (attemptOf(context.store, goal, agent)) refuseMidAttempt(context.store, goal);
  changeAgent(context, goal, agent, { host: undefined, session: undefined });
}

function changeAgent({ store }: Context, goal: string, agent: string, change: Partial<Agent>): void {
  changeGoal(store, goal, (stored) => Object.assign(agentOf(stored, agent), change));
}
