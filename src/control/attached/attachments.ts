import { randomUUID } from "node:crypto";
import { type ThreadDescriptor, UNANSWERED } from "../../protocol/attached.ts";
import { Failure } from "../../protocol/failure.ts";
import type { GoalStatus } from "../../protocol/goals.ts";
import type { CheckedInputOf as Input } from "../../protocol/methods.ts";
import { type Text, t } from "../../protocol/text.ts";
import { unlessAborted } from "../../system/abort.ts";
import { agentOf, bindToHost, releaseFromHost } from "../goals/bindings.ts";
import type { Goals } from "../goals/goals.ts";
import { isAttached } from "../goals/kernel/records.ts";
import { goalOf } from "../goals/kernel/store.ts";
import { pinProtected } from "../goals/visits/between.ts";
import { chatOver } from "./chat.ts";
import { usualAddress } from "./codex/client.ts";
import { discover, type Found } from "./codex/threads.ts";
import { type Line, openLine, type Surroundings } from "./line.ts";
import type { AttachedStore, Attachment, CodexRoute } from "./store.ts";

/** The sessions that other programs own and agents are bound to. */
export type Attachments = {
  goals: Goals;
  store: AttachedStore;
  lines: Map<string, Line>;
  /** The id by which front ends know a session. */
  idOf(workspace: string, handle: string): string;
  surroundings(attachment: Attachment): Surroundings;
};

type Host = Pick<Attachment, "host" | "session"> & (CodexRoute | { route: "bridge" });

/** A host that is slower than this is still shown as connecting. */
const FIRST_ANSWER_MS = 2000;

const OBSTACLES: Record<NonNullable<ThreadDescriptor["obstacle"]>, Text> = {
  attached: t("attached.thread_taken"),
  other_workspace: t("attached.thread_elsewhere"),
  no_turn: t("attached.thread_empty"),
};

/** Takes up what was attached when Longhaul last ended. A host that is gone only makes its line stale. */
export async function reopen(all: Attachments): Promise<void> {
  for (const attachment of all.store.attachments.all("true")) {
    const goal = all.goals.store.goals.first("id = ?", attachment.goal);
    if (goal?.agents.some(({ session }) => session === attachment.handle)) open(all, attachment);
    else forget(all, attachment);
  }
  const connected = Promise.allSettled([...all.lines.values()].map((line) => line.resume()));
  await unlessAborted(connected, AbortSignal.timeout(FIRST_ANSWER_MS));
}

function open(all: Attachments, attachment: Attachment): Line {
  const line = openLine(all.store, attachment, all.surroundings(attachment));
  all.lines.set(attachment.id, line);
  all.goals.hosts.set(attachment.handle, {
    capabilities: line.view().capabilities,
    chat: chatOver(line),
    // A host that cannot be interrupted learns of the stop at its next call.
    stop: () => void line.interrupt().catch(() => undefined),
  });
  return line;
}

export function forget({ goals, store, lines, surroundings }: Attachments, attachment: Attachment): void {
  lines.get(attachment.id)?.close();
  lines.delete(attachment.id);
  goals.hosts.delete(attachment.handle);
  store.transaction(() => {
    store.entries.remove("attachment = ?", attachment.id);
    store.attachments.remove("id = ?", attachment.id);
  });
  surroundings(attachment).publish({ type: "attachment_removed", attachment: attachment.id });
}

export function lineOf({ lines }: Attachments, id: string): Line {
  const line = lines.get(id);
  if (!line) throw new Failure("not_found", t("attached.not_found", { id }));
  return line;
}

function lineFor({ lines }: Attachments, goal: string, agent: string): Line | undefined {
  return [...lines.values()].find(({ attachment }) => attachment.goal === goal && attachment.agent === agent);
}

/** The kernel does not know whether an attached agent's host is there. */
export function withHosts(all: Attachments | undefined, status: GoalStatus): GoalStatus {
  const agents = status.agents.map((agent) => {
    const lifecycle = all && lineFor(all, status.id, agent.id)?.view().lifecycle;
    return lifecycle === "stale" || lifecycle === "unbound" ? { ...agent, lifecycle } : agent;
  });
  return { ...status, agents };
}

/** A host acts only as the agent that the person attached that very session to. */
export function callerLine(all: Attachments, { goal, agent, session }: Input<"work/status">): Line {
  const line = lineFor(all, goal, agent);
  if (line?.attachment.session === session) return line;
  throw new Failure("refused", `This session is not attached to "${agent}" in ${goal}. Stop, and tell the user.`);
}

export function findThreads(all: Attachments, { goal, server }: Input<"attach/discover">): Promise<Found[]> {
  const taken = [...all.lines.values()].map(({ attachment }) => attachment.session);
  return discover(server ?? usualAddress(), goalOf(all.goals.store, goal).workspace, taken);
}

export async function attachCodex(all: Attachments, input: Input<"attach/codex">): Promise<Line> {
  const found = (await findThreads(all, input)).find(({ descriptor }) => descriptor.ref === input.ref);
  if (!found) throw new Failure("not_found", t("attached.thread_not_found"));
  const { route, obstacle } = found.descriptor;
  if (obstacle) throw new Failure("refused", OBSTACLES[obstacle]);
  return attach(all, input, { host: "codex", session: found.thread, route, address: input.server ?? usualAddress() });
}

export function attachWorker(all: Attachments, input: Input<"attach/worker">): Promise<Line> {
  return attach(all, input, { host: input.surface, session: input.session, route: "bridge" });
}

/** The agent changes mode only once the host has answered, so a failure leaves the goal as it was. */
async function attach(all: Attachments, target: { goal: string; agent?: string }, host: Host): Promise<Line> {
  const { goals, store, lines } = all;
  const goal = goalOf(goals.store, target.goal);
  const agent = agentOf(goal, target.agent).id;
  if (lineFor(all, goal.id, agent)) throw new Failure("session_busy", t("attached.detach_first", { agent }));
  const isTwin = ({ attachment }: Line): boolean =>
    attachment.host === host.host && attachment.session === host.session;
  if ([...lines.values()].some(isTwin)) throw new Failure("session_busy", t("attached.session_taken"));

  const handle = `attached-${randomUUID()}`;
  const { workspace } = goal;
  const attachment = { ...host, id: all.idOf(workspace, handle), handle, goal: goal.id, agent, workspace };
  store.attachments.add(attachment);
  const line = open(all, attachment);
  try {
    await line.resume();
    if (!goal.agents.some(isAttached)) await pinProtected(goals, goal.id);
    bindToHost(goals, goal.id, agent, { host: host.host, session: handle });
    return line;
  } catch (error) {
    forget(all, attachment);
    throw error;
  }
}

export async function detach(all: Attachments, input: Input<"attach/detach">): Promise<void> {
  const { attachment, queue, dropUnanswered } = lineOf(all, input.attachment);
  // A live host goes on with the message that it has, and answers it in its own window.
  const waiting = queue
    .inState(...UNANSWERED)
    .filter(({ state }) => state !== "running" || attachment.route !== "live");
  if (waiting.length > 0 && !input.dead_letter) {
    throw new Failure("session_busy", t("attached.unanswered", { count: waiting.length }));
  }
  releaseFromHost(all.goals, attachment.goal, attachment.agent);
  await dropUnanswered().finally(() => forget(all, attachment));
}
