import { randomUUID } from "node:crypto";
import type { GoalStatus, CheckedInputOf as Input } from "../../protocol/index.ts";
import { type AttachedNews, type AttachmentView, CAPABILITIES, Failure, t, UNANSWERED } from "../../protocol/index.ts";
import type { Person, Session } from "../../session/index.ts";
import {
  type CodexRoute,
  connectLive,
  connectQueued,
  discover,
  type Found,
  type Host,
  type HostOptions,
  messageOf,
  openHost,
  usualAddress,
} from "../../session/index.ts";
import { unlessAborted } from "../../system/index.ts";
import { agentOf, bindToHost, releaseFromHost, sessionTitle } from "../bindings.ts";
import type { Goals } from "../goals.ts";
import { isAttached } from "../kernel/records.ts";
import { goalOf } from "../kernel/store.ts";
import { pinProtected } from "../visits/between.ts";
import { followWorker, restoreWorker } from "./bridge.ts";
import { type AttachedStore, type Attachment, moveOldMessages } from "./store.ts";

/** `id` is the one by which front ends know the session. */
export type HeldSession = { id: string; session: Session; person: Person; release(): Promise<void> };

/** An attachment at work: its session, which is held open, and the host that runs it. */
export type Attached = HeldSession & { attachment: Attachment; workspace: string; host: Host };

/** Binds goals' agents to sessions that other programs run. */
export type Attachments = {
  goals: Goals;
  store: AttachedStore;
  /** Both by the session's id. The engine sends a session's input to the host that it finds in `hosts`. */
  open: Map<string, Attached>;
  hosts: Map<string, Host>;
  /** Makes the session if it is not there. */
  hold(workspace: string, name: string): Promise<HeldSession>;
  removeSession(workspace: string, name: string): Promise<void>;
  publish(news: AttachedNews): void;
};

type Target = Pick<Attachment, "host" | "session"> & (CodexRoute | { route: "bridge" });

const OBSTACLES = {
  attached: t("attached.thread_taken"),
  other_workspace: t("attached.thread_elsewhere"),
  no_turn: t("attached.thread_empty"),
};

/** A host that is slower than this is still shown as connecting. */
const FIRST_ANSWER_MS = 2000;

/** Opens each stored attachment where its goal's workspace now is. A host that is gone is only stale. */
export async function reopen(all: Attachments): Promise<void> {
  const connecting: Promise<void>[] = [];
  for (const attachment of all.store.attachments.all("true")) {
    const goal = all.goals.store.goals.first("id = ?", attachment.goal);
    const isBound = goal?.agents.some(({ session }) => session === attachment.handle);
    const earlier = attachedTo(all, attachment.goal, attachment.agent);
    if (earlier && earlier.workspace === goal?.workspace) continue;
    if (earlier) await (goal ? close(all, earlier) : forget(all, earlier));
    if (!isBound) removeRecords(all, attachment);
    // Its workspace may be on a disk that is away, and is tried again when the workspaces change.
    const attached = isBound && (await open(all, attachment).catch(() => undefined));
    if (attached) connecting.push(attached.host.resume().catch(() => {}));
  }
  await unlessAborted(Promise.all(connecting), AbortSignal.timeout(FIRST_ANSWER_MS));
}

async function open(all: Attachments, attachment: Attachment): Promise<Attached> {
  const { goals, publish } = all;
  const goal = goalOf(goals.store, attachment.goal);
  const { workspace } = goal;
  const held = await all.hold(workspace, attachment.handle);
  const { id, session, person } = held;
  try {
    if (!session.meta().runtime) {
      session.rename(sessionTitle(goal, attachment.agent));
      session.ledgers.thread.trace({ event: "runtime", runtime: "attached" });
      session.ledgers.thread.sync();
    }
    moveOldMessages(all.store, attachment, session);
  } catch (error) {
    await held.release();
    throw error;
  }
  const host: Host = openHost(session, {
    person,
    name: attachment.host,
    capabilities: CAPABILITIES[attachment.route],
    connect: connectorOf(attachment, workspace),
    onState: () => publish({ type: "attachment", view: viewOf(attached) }),
    onDelivery(delivery) {
      if (attachment.route === "bridge") followWorker(host, delivery);
      publish({ type: "attached_message", attachment: id, message: messageOf(delivery) });
    },
    onUsage(usage) {
      const visit = goals.visits.current(goal.id, attachment.agent);
      visit?.renew();
      visit?.used(usage);
    },
  });
  const attached = { ...held, attachment, workspace, host };
  all.open.set(id, attached);
  all.hosts.set(id, host);
  if (attachment.route === "bridge") restoreWorker(host, attachment.endpoint !== undefined);
  return attached;
}

function connectorOf(attachment: Attachment, workspace: string): HostOptions["connect"] {
  if (attachment.route === "bridge") return undefined;
  return (port) => (attachment.route === "live" ? connectLive : connectQueued)({ ...attachment, workspace }, port);
}

export function viewOf({ id, attachment, host }: Attached): AttachmentView {
  const { goal, agent, route } = attachment;
  const { lifecycle, policy, held } = host.state();
  return {
    ...{ id, goal, agent, route, lifecycle, policy, held },
    host: attachment.host,
    capabilities: host.capabilities,
    pending: host.deliveries.inState("queued", "running").length,
    undecided: host.deliveries.inState("lost", "timed_out").length,
  };
}

async function close(all: Attachments, { id, host, release }: Attached): Promise<void> {
  host.close();
  all.open.delete(id);
  all.hosts.delete(id);
  all.publish({ type: "attachment_removed", attachment: id });
  await release();
}

async function forget(all: Attachments, attached: Attached): Promise<void> {
  try {
    await attached.host.dropUnanswered();
  } finally {
    removeRecords(all, attached.attachment);
    await close(all, attached);
  }
}

function removeRecords({ store }: Attachments, { id }: Attachment): void {
  store.oldMessages.remove("attachment = ?", id);
  store.attachments.remove("id = ?", id);
}

export function attachedAs({ open }: Attachments, id: string): Attached {
  const attached = open.get(id);
  if (!attached) throw new Failure("not_found", t("attached.not_found", { id }));
  return attached;
}

function attachedTo({ open }: Attachments, goal: string, agent: string): Attached | undefined {
  return [...open.values()].find(({ attachment }) => attachment.goal === goal && attachment.agent === agent);
}

/** The kernel does not know whether an attached agent's host is there. */
export function withHosts(all: Attachments | undefined, status: GoalStatus): GoalStatus {
  const agents = status.agents.map((agent) => {
    const lifecycle = all && attachedTo(all, status.id, agent.id)?.host.state().lifecycle;
    return lifecycle === "stale" || lifecycle === "unbound" ? { ...agent, lifecycle } : agent;
  });
  return { ...status, agents };
}

/** A host acts only as the agent that the person attached that very session to. */
export function callerOf(all: Attachments, { goal, agent, session }: Input<"work/status">): Attached {
  const attached = attachedTo(all, goal, agent);
  if (attached?.attachment.session === session) return attached;
  throw new Failure("refused", `This session is not attached to "${agent}" in ${goal}. Stop, and tell the user.`);
}

export function findThreads(all: Attachments, { goal, server }: Input<"attach/discover">): Promise<Found[]> {
  const taken = all.store.attachments.all("true").map(({ session }) => session);
  return discover(server ?? usualAddress(), goalOf(all.goals.store, goal).workspace, taken);
}

export async function attachCodex(all: Attachments, input: Input<"attach/codex">): Promise<Attached> {
  const found = (await findThreads(all, input)).find(({ descriptor }) => descriptor.ref === input.ref);
  if (!found) throw new Failure("not_found", t("attached.thread_not_found"));
  const { route, obstacle } = found.descriptor;
  if (obstacle) throw new Failure("refused", OBSTACLES[obstacle]);
  return attach(all, input, { host: "codex", session: found.thread, route, address: input.server ?? usualAddress() });
}

export function attachWorker(all: Attachments, input: Input<"attach/worker">): Promise<Attached> {
  return attach(all, input, { host: input.surface, session: input.session, route: "bridge" });
}

/** The agent changes mode only once the host has answered, so a failure leaves the goal as it was. */
async function attach(all: Attachments, name: { goal: string; agent?: string }, target: Target): Promise<Attached> {
  const { goals, store } = all;
  const goal = goalOf(goals.store, name.goal);
  const agent = agentOf(goal, name.agent).id;
  for (const other of store.attachments.all("true")) {
    if (other.goal === goal.id && other.agent === agent) {
      throw new Failure("session_busy", t("attached.detach_first", { agent }));
    }
    if (other.host === target.host && other.session === target.session) {
      throw new Failure("session_busy", t("attached.session_taken"));
    }
  }

  const handle = `attached-${randomUUID()}`;
  const attachment = { ...target, id: handle, handle, goal: goal.id, agent };
  const attached = await open(all, attachment);
  try {
    await attached.host.resume();
    if (!goal.agents.some(isAttached)) await pinProtected(goals, goal.id);
    goals.store.transaction(() => {
      store.attachments.add(attachment);
      bindToHost(goals, goal.id, agent, { host: target.host, session: handle });
    });
    return attached;
  } catch (error) {
    await close(all, attached);
    await all.removeSession(goal.workspace, handle);
    throw error;
  }
}

export async function detach(all: Attachments, input: Input<"attach/detach">): Promise<void> {
  const attached = attachedAs(all, input.attachment);
  const { attachment, host } = attached;
  // A live host goes on with the message that it has, and answers it in its own window.
  const waiting = host.deliveries
    .inState(...UNANSWERED)
    .filter(({ state }) => state !== "running" || attachment.route !== "live");
  if (waiting.length > 0 && !input.dead_letter) {
    throw new Failure("session_busy", t("attached.unanswered", { count: waiting.length }));
  }
  releaseFromHost(all.goals, attachment.goal, attachment.agent);
  await forget(all, attached);
}
