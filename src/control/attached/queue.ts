import { randomUUID } from "node:crypto";
import { type AttachedMessage, isUndecided, type MessageState } from "../../protocol/attached.ts";
import { Failure } from "../../protocol/failure.ts";
import { t } from "../../protocol/text.ts";
import type { Table } from "../../system/database.ts";
import type { Entry } from "./store.ts";

const MOST_PENDING = 20;
const REQUEUED_FOR_MS = 3_600_000;

export type Draft = Pick<Entry, "key" | "origin" | "text" | "delivery" | "expires_at">;

/** One attachment's messages, from every origin, in one order and on disk. */
export type Queue = {
  byKey(key: string): Entry | undefined;
  add(draft: Draft): Entry;
  get(id: string): Entry;
  /** Oldest first. */
  inState(...states: MessageState[]): Entry[];
  byClaim(claim: string): Entry | undefined;
  latest(count: number): Entry[];
  /** A change of state ends the old deadline. */
  change(id: string, change: Partial<Entry>): Entry;
  decide(id: string, decision: "requeue" | "dead_letter"): void;
  close(): void;
};

export function openQueue(entries: Table<Entry>, attachment: string, onChange: (entry: Entry) => void): Queue {
  let timer: NodeJS.Timeout | undefined;

  function inState(...states: MessageState[]): Entry[] {
    const where = `attachment = ? AND state IN (${states.map(() => "?")}) ORDER BY position`;
    return entries.all(where, attachment, ...states);
  }

  function latest(count: number): Entry[] {
    return entries.all("attachment = ? ORDER BY position DESC LIMIT ?", attachment, count).reverse();
  }

  function get(id: string): Entry {
    const entry = entries.first("attachment = ? AND id = ?", attachment, id);
    if (!entry) throw new Failure("not_found", t("attached.no_message", { id }));
    return entry;
  }

  function save(entry: Entry): Entry {
    entries.put(entry);
    watchDeadlines();
    onChange(entry);
    return entry;
  }

  function change(id: string, fields: Partial<Entry>): Entry {
    return save({ ...get(id), ...(fields.state && { expires_at: undefined }), ...fields });
  }

  function watchDeadlines(): void {
    clearTimeout(timer);
    const soonest = Math.min(...inState("queued", "running").flatMap(({ expires_at }) => expires_at ?? []));
    if (Number.isFinite(soonest)) timer = setTimeout(expire, soonest - Date.now()).unref();
  }

  function expire(): void {
    for (const { id, state } of inState("queued", "running").filter(isOverdue)) {
      change(id, { state: state === "queued" ? "timed_out" : "lost" });
    }
    watchDeadlines();
  }

  function refuseIfFull(): void {
    if (inState("queued", "running").length < MOST_PENDING) return;
    throw new Failure("too_large", t("attached.queue_full", { count: MOST_PENDING }));
  }

  watchDeadlines();
  return {
    get,
    latest,
    change,
    // A timer runs late after a restart or a sleep, and what is past its time must not be handed over meanwhile.
    inState: (...states) => inState(...states).filter((entry) => entry.state !== "queued" || !isOverdue(entry)),
    byClaim: (claim) => entries.first("attachment = ? AND claim = ?", attachment, claim),
    byKey: (key) => entries.first('attachment = ? AND "key" = ?', attachment, key),
    add(draft) {
      refuseIfFull();
      const position = (latest(1)[0]?.position ?? 0) + 1;
      return save({ ...draft, id: randomUUID(), attachment, position, state: "queued" });
    },
    decide(id, decision) {
      const entry = get(id);
      if (!isUndecided(entry) && !(entry.state === "queued" && decision === "dead_letter")) {
        throw new Failure("refused", t("attached.needs_no_decision", { state: entry.state }));
      }
      if (decision === "dead_letter") return void change(id, { state: "dead_letter" });
      refuseIfFull();
      const fresh = { claim: undefined, turn: undefined, expires_at: Date.now() + REQUEUED_FOR_MS };
      change(id, { ...fresh, state: "queued", delivery: "queue" });
    },
    close: () => clearTimeout(timer),
  };
}

function isOverdue({ expires_at }: Entry): boolean {
  return expires_at !== undefined && expires_at <= Date.now();
}

export function messageOf({ id, key, origin, text, state, reply }: Entry): AttachedMessage {
  return { id, key, origin, text, state, reply };
}
