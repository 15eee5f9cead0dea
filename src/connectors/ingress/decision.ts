import { ANSWER_TOOL, Failure, type LarkDecision, larkDecision, t } from "../../protocol/index.ts";
import { defineTool, type Tool } from "../../session/index.ts";
import { type Context, say } from "../context.ts";
import { appOf, type Connection, changeEvent, type InboxEvent, PENDING, type Store } from "../store.ts";
import type { AgentName } from "./session.ts";

// A comment or an inbox message is answered by one tool call, which holds both the reply and what follows from it.

const REF_CHARS = 8;
const NOTES = {
  todo_update: "lark.added_todo",
  gate: "lark.put_to_owner",
  no_follow_up: "lark.nothing_added",
} as const;

export function needsDecision({ mode }: Pick<InboxEvent, "mode">, { source }: Connection): boolean {
  return mode === "async_inbox" || source.kind === "comments";
}

/** The name by which the agent knows an event. */
export function refOf({ key }: InboxEvent): string {
  return key.slice(0, REF_CHARS);
}

function connectionsOf(store: Store, { goal, agent }: AgentName): Connection[] {
  return store.connections.all("goal = ? AND agent = ?", goal, agent);
}

/** The events that the agent has been given and may decide on. */
function awaiting(store: Store, name: AgentName): InboxEvent[] {
  return connectionsOf(store, name).flatMap((connection) =>
    store.events
      .all(`${PENDING} AND stage = 'processing'`, connection.id)
      .filter((event) => needsDecision(event, connection)),
  );
}

/** Offered in every turn of an agent that may need it, since a comment can join a turn that is already running. */
export function answerToolsFor(store: Store, name: AgentName): Tool[] {
  const isUsual = connectionsOf(store, name).some((one) => needsDecision({ mode: one.policy.ingress }, one));
  if (!isUsual && awaiting(store, name).length === 0) return [];
  const tool = defineTool({
    ...ANSWER_TOOL,
    input: larkDecision,
    effect: () => ({ class: "read" }),
    run: (decision) => ({ text: recordDecision(store, name, decision) }),
  });
  return [tool];
}

/** A later call for the same event replaces it. Gives what to tell the agent. */
export function recordDecision(store: Store, name: AgentName, decision: LarkDecision): string {
  const events = awaiting(store, name);
  const event = events.find((one) => refOf(one) === decision.event);
  if (!event) {
    const advice = events.length > 0 ? "Give the id that came with the message." : "None does, so answer in words.";
    throw new Failure("not_found", `No event "${decision.event}" waits for your answer. ${advice}`);
  }
  changeEvent(store, event.key, { decision });
  return "Recorded. The reply is sent when your turn ends.";
}

/** A todo is added at once only if the owner asked for it; otherwise it becomes a gate. The reply says which. */
export function effectOf(
  context: Context,
  { app }: Connection,
  { incoming }: InboxEvent,
  { effect, text, reply }: LarkDecision,
): Pick<InboxEvent, "effect" | "reply"> {
  const isOwnersWord = incoming?.author === appOf(context.store, app).owner && !incoming?.context?.chain.length;
  const work = effect === "todo" && isOwnersWord ? "todo_update" : "gate";
  const kind = effect === "none" ? "no_follow_up" : work;
  return { effect: { kind, text }, reply: { text: reply, note: say(context, t(NOTES[kind], { text })) } };
}
