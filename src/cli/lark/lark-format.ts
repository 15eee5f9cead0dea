import type { AppView, ConnectionView, EventView, MaterialView, Rejection } from "../../protocol/index.ts";

const WIDENINGS: Partial<Record<Rejection, string>> = {
  not_addressed: "It does not mention the bot. To take it in, set --capture configured_chat_all",
  author_not_listed: "Its author is not listed. To take it in, add them to --speakers",
};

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
    view.dead_letters > 0 && `  See why, and retry: longhaul lark inbox ${id} --dead`,
    describeRejections(view.rejected),
    view.passed_over > 0 && `  ${view.passed_over} comment(s) passed over: longhaul lark inbox ${id} --passed-over`,
    view.session_replaced && `  The agent has a new session. Accept it: longhaul lark rebind ${id} --queued keep`,
    problem && `  ${problem.message}`,
  );
}

export function describeLetter(letter: EventView): string {
  const { event, mode, fell_back, stage, effect, response, tries, dead, author, text, cause, passed_over } = letter;
  const fate = [effect, response, tries && `${tries} failed turn(s)`, dead && `dead: ${dead}`];
  const facts = passed_over ? ["passed over"] : [fell_back ? `${mode} (fallback)` : mode, stage, ...fate];
  const why = passed_over ? WIDENINGS[passed_over] : cause?.message;
  return lines(`${event}  ${facts.filter(Boolean).join(", ")}`, author && `  ${author}: ${text}`, why && `  ${why}`);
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
