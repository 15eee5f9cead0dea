import type { AppView, ConnectionView, EventView, MaterialView, Rejection } from "../../protocol/index.ts";

function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

function describeRejections(rejected: Partial<Record<Rejection, number>>): string | false {
  const counts = Object.entries(rejected).map(([reason, count]) => `${count} ${reason}`);
  return counts.length > 0 && `  not taken in: ${counts.join(", ")}`;
}

export function describeApp({ id, name, paired, requirements, unheard, rejected, problem }: AppView): string {
  const scopes = requirements.map(({ capability, granted, missing, repair_url }) =>
    granted ? `  ok       ${capability}` : `  missing  ${capability}: ${missing.join(", ")}\n           ${repair_url}`,
  );
  return lines(
    `${name} (${id}), ${paired ? "paired" : "not paired"}`,
    ...scopes,
    requirements.some(({ granted }) => !granted) && "  Add the scopes that you need, then publish a version.",
    unheard.length > 0 && `  not heard: ${unheard.join(", ")}`,
    describeRejections(rejected),
    problem && `  ${problem.message}`,
  );
}

export function describeConnection(view: ConnectionView): string {
  const { id, goal, agent, source_kind, state, capture, ingress, fallback, reply, urgency, problem } = view;
  return lines(
    `${id}  ${source_kind} of ${goal}, agent ${agent}: ${state}`,
    `  capture ${capture}, ingress ${ingress}, fallback ${fallback}, reply ${reply}`,
    `  ${urgency.pending_count} pending${urgency.reply_due ? " (a reply is due)" : ""}, ${view.dead_letters} dead`,
    describeRejections(view.rejected),
    view.session_replaced && `  The agent has a new session. Accept it: longhaul lark rebind ${id} --queued keep`,
    problem && `  ${problem.message}`,
  );
}

export function describeLetter({
  event,
  mode,
  fell_back,
  stage,
  effect,
  response,
  dead,
  author,
  text,
}: EventView): string {
  const facts = [fell_back ? `${mode} (fallback)` : mode, stage, effect, response, dead && `dead: ${dead}`];
  return lines(`${event}  ${facts.filter(Boolean).join(", ")}`, author && `  ${author}: ${text}`);
}

export function describeMaterial({ id, revision, freshness }: MaterialView): string {
  return `${id}  revision ${revision}, ${freshness}`;
}

export function pairingSteps(code: string): string {
  return lines(
    "In the app's console, under Events and callbacks:",
    "  1. Choose the long connection, for events and for callbacks. It can be saved only while this is running.",
    "  2. Add im.message.receive_v1, drive.notice.comment_add_v1 and card.action.trigger, and publish a version.",
    `Then, within 10 minutes, send the bot this code. Whoever sends it becomes the owner: ${code}`,
  );
}
