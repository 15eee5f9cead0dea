import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Person } from "../../agent/loop/gate.ts";
import {
  type AttachedItem,
  type AttachedLifecycle,
  type AttachedNews,
  type AttachmentView,
  advanceItems,
  CAPABILITIES,
  type ItemEvent,
  UNANSWERED,
} from "../../protocol/attached.ts";
import { causeOf, Failure } from "../../protocol/failure.ts";
import type { AttachedConversation } from "../../protocol/methods/attached.ts";
import { type Text, t, worded } from "../../protocol/text.ts";
import type { Usage } from "../../protocol/usage.ts";
import { withoutKeys } from "../../system/keys.ts";
import { connectLive } from "./codex/live.ts";
import { connectQueued } from "./codex/queued.ts";
import type { Link, Port } from "./link.ts";
import { type Draft, messageOf, openQueue, type Queue } from "./queue.ts";
import type { AttachedStore, Attachment, Entry } from "./store.ts";

/** One attachment at work: its queue, what is known of its host, and the link to it while there is one. */
export type Line = {
  attachment: Attachment;
  queue: Queue;
  view(): AttachmentView;
  conversation(): Omit<AttachedConversation, "seq">;
  send(draft: Draft): Entry;
  interrupt(): Promise<void>;
  decide(message: string, decision: "requeue" | "dead_letter"): void;
  /** Dead-letters every unanswered message, so that none runs later. */
  dropUnanswered(): Promise<void>;
  /** Connects unless it is connected, and lets the queue go on. */
  resume(): Promise<void>;
  /** A worker has called, so it is alive. */
  heard(): void;
  /** Waits for the queue to change. False if the signal, or the line's end, comes first. */
  nextChange(signal: AbortSignal): Promise<boolean>;
  close(): void;
};

export type Surroundings = { person: Person; publish(news: AttachedNews): void; used(usage: Usage): void };

type State = Pick<AttachmentView, "lifecycle" | "policy" | "held"> & { problem?: Text };

const RETRY_MS = 15_000;
const SHOWN_MESSAGES = 150;
const CLAIM_EXPIRED = t("attached.claim_expired");

export function openLine(store: AttachedStore, attachment: Attachment, around: Surroundings): Line {
  const { id, goal, agent, route, host } = attachment;
  const capabilities = CAPABILITIES[route];
  const queue = openQueue(store.entries, id, onEntry);
  const changes = new EventEmitter().setMaxListeners(0);
  const closing = new AbortController();
  const state: State = { lifecycle: firstLifecycle(attachment, queue), held: false };
  let items = route === "bridge" ? queue.latest(SHOWN_MESSAGES).flatMap(workerRows) : [];
  let link: Link | undefined;
  let connecting: Promise<void> | undefined;
  let retry: NodeJS.Timeout | undefined;

  function view(): AttachmentView {
    const { lifecycle, policy, held } = state;
    const pending = queue.inState("queued", "running").length;
    const undecided = queue.inState("lost", "timed_out").length;
    return { id, goal, agent, route, host, capabilities, lifecycle, policy, held, pending, undecided };
  }

  function update(change: Partial<State>): void {
    Object.assign(state, change);
    if (!closing.signal.aborted) around.publish({ type: "attachment", view: view() });
  }

  function show(event: ItemEvent): void {
    items = advanceItems(items, event);
    around.publish({ attachment: id, ...event });
  }

  function onEntry(entry: Entry): void {
    around.publish({ type: "attached_message", attachment: id, message: messageOf(entry) });
    if (route === "bridge") for (const item of workerRows(entry)) show({ type: "attached_item", item });
    update(route === "bridge" ? workerState(entry) : {});
    if (entry.state === "queued") link?.pump();
    changes.emit("change");
  }

  function closeRows(): void {
    for (const item of items) {
      if (item.kind === "answer" && item.open) show({ type: "attached_item", item: { ...item, open: false } });
      if (item.kind === "call" && item.state === "running") {
        show({ type: "attached_item", item: { ...item, state: "failed" } });
      }
    }
  }

  function hangUp(): void {
    clearTimeout(retry);
    link?.close();
    link = undefined;
  }

  function lose(problem: Text): void {
    hangUp();
    if (closing.signal.aborted) return;
    closeRows();
    for (const entry of queue.inState("running")) queue.change(entry.id, { state: "lost" });
    if (state.lifecycle !== "stale" || !isDeepStrictEqual(state.problem, problem))
      update({ lifecycle: "stale", problem });
    retry = setTimeout(() => connect().catch(() => undefined), RETRY_MS).unref();
  }

  function send(draft: Draft): Entry {
    const text = withoutKeys(draft.text);
    const earlier = queue.byKey(draft.key);
    if (earlier && earlier.text !== text) throw new Failure("bad_input", t("attached.key_reused"));
    if (earlier) return earlier;
    if (draft.delivery === "steer") insistOn("live_steering", t("attached.steer"));
    state.held = false;
    return queue.add({ ...draft, text });
  }

  function insistOn(capability: "live_steering" | "interrupt", action: Text): void {
    if (!capabilities[capability]) throw new Failure("refused", t("attached.queue_only", { action }));
    if (!link) throw new Failure("unavailable", t("attached.not_connected", { action }));
  }

  const port: Port = {
    ...{ queue, show, closeRows, lose },
    person: around.person,
    used: around.used,
    isHeld: () => state.held,
    report: (change) => update({ ...change, problem: undefined }),
    steer: (text) => void send({ text, key: randomUUID(), origin: "web", delivery: "steer" }),
  };

  async function dial(): Promise<void> {
    if (link || attachment.route === "bridge") return;
    try {
      link = await (attachment.route === "live" ? connectLive : connectQueued)(attachment, port);
    } catch (error) {
      lose(causeOf(error));
      throw error;
    }
    // It may have been closed, or lost again, while it was connecting.
    if (closing.signal.aborted || state.problem) lose(state.problem ?? "");
    link?.pump();
  }

  function connect(): Promise<void> {
    connecting ??= dial().finally(() => {
      connecting = undefined;
    });
    return connecting;
  }

  return {
    ...{ attachment, queue, view, send },
    conversation() {
      link?.pump();
      const waiting = queue.inState(...UNANSWERED);
      const ended = queue.latest(SHOWN_MESSAGES).filter((entry) => !waiting.some(({ id }) => id === entry.id));
      const stale = state.problem ? worded(state.problem) : undefined;
      return { items, messages: [...ended, ...waiting].map(messageOf), problem: stale?.message, i18n: stale?.i18n };
    },
    async interrupt() {
      insistOn("interrupt", t("attached.interrupt"));
      update({ held: true });
      await link?.interrupt?.();
    },
    decide(message, decision) {
      queue.decide(message, decision);
      link?.pump();
    },
    async dropUnanswered() {
      for (const entry of queue.inState(...UNANSWERED)) queue.change(entry.id, { state: "dead_letter" });
      await link?.takeBack?.();
    },
    async resume() {
      update({ held: false });
      // A try that began before the host came back says nothing about it now.
      await connecting?.catch(() => undefined);
      await connect();
      link?.pump();
    },
    heard: () => update({ lifecycle: queue.inState("running").length > 0 ? "running" : "ready", problem: undefined }),
    nextChange: (signal) =>
      once(changes, "change", { signal: AbortSignal.any([signal, closing.signal]) }).then(
        () => !closing.signal.aborted,
        () => false,
      ),
    close() {
      closing.abort();
      hangUp();
      queue.close();
    },
  };
}

function firstLifecycle(attachment: Attachment, queue: Queue): AttachedLifecycle {
  if (attachment.route !== "bridge") return "connecting";
  if (!attachment.endpoint) return "unbound";
  if (queue.inState("running").length > 0) return "running";
  return queue.inState("lost").length > 0 ? "stale" : "ready";
}

function workerState({ state }: Entry): Partial<State> {
  if (state === "running") return { lifecycle: "running" };
  return state === "lost" ? { lifecycle: "stale", problem: CLAIM_EXPIRED } : {};
}

/** All that is known of a worker's conversation is what it claimed and what it answered. */
function workerRows({ id, text, origin, reply, claim }: Entry): AttachedItem[] {
  if (!claim) return [];
  const said: AttachedItem = { id, kind: "person", text, origin };
  return reply === undefined ? [said] : [said, { id: `${id}-reply`, kind: "answer", text: reply, open: false }];
}
