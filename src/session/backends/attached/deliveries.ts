import type { HostStatus, InboxRecord, Input, MessageState } from "../../../protocol/index.ts";
import { type AttachedMessage, Failure, isUndecided, t } from "../../../protocol/index.ts";
import { wholeRecords } from "../../../system/index.ts";
import { readLedger } from "../../ledger/ledger.ts";
import type { Session } from "../../session.ts";

const MOST_PENDING = 20;
export const EXPIRY_MS = 3_600_000;

/** An input of the session, and how far it has got with the host. */
export type Delivery = AttachedMessage & HostStatus & Pick<Input, "delivery">;

/** A view of the session's inbox for a host, which may take an input long before it answers, and may lose it. */
export type Deliveries = {
  /** Oldest first. */
  all(): Delivery[];
  inState(...states: MessageState[]): Delivery[];
  get(id: string): Delivery;
  byClaim(claim: string): Delivery | undefined;
  /** A change of state ends the old deadline. */
  change(id: string, change: Partial<HostStatus>): Delivery;
  decide(id: string, decision: "requeue" | "dead_letter"): void;
  refuseIfFull(): void;
  close(): void;
};

export function followDeliveries(session: Session, onChange: (delivery: Delivery) => void): Deliveries {
  const deliveries = new Map<string, Delivery>();
  let timer: NodeJS.Timeout | undefined;

  const all = (): Delivery[] => [...deliveries.values()];
  const pending = (): Delivery[] => all().filter(({ state }) => state === "queued" || state === "running");

  /** A timer runs late after a restart or a sleep, and what is past its time must not be handed over meanwhile. */
  function inState(...states: MessageState[]): Delivery[] {
    return all().filter((each) => states.includes(each.state) && !(each.state === "queued" && isOverdue(each)));
  }

  function get(id: string): Delivery {
    const delivery = deliveries.get(id) ?? all().find(({ former_id }) => former_id === id);
    if (!delivery) throw new Failure("not_found", t("attached.no_message", { id }));
    return delivery;
  }

  function change(id: string, fields: Partial<HostStatus>): Delivery {
    const { id: input, key, origin, text, ...status } = get(id);
    session.ledgers.inbox.setStatus(input, { ...status, ...(fields.state && { expires_at: undefined }), ...fields });
    return get(input);
  }

  function watchDeadlines(): void {
    clearTimeout(timer);
    const soonest = Math.min(...pending().flatMap(({ expires_at }) => expires_at ?? []));
    if (Number.isFinite(soonest)) timer = setTimeout(expire, soonest - Date.now()).unref();
  }

  function expire(): void {
    try {
      for (const { id, state } of pending().filter(isOverdue)) {
        change(id, { state: state === "queued" ? "timed_out" : "lost" });
      }
      watchDeadlines();
    } catch {
      // The disk is full. What is overdue is still not handed over, and the next change tries again.
    }
  }

  function refuseIfFull(): void {
    if (pending().length >= MOST_PENDING)
      throw new Failure("too_large", t("attached.queue_full", { count: MOST_PENDING }));
  }

  for (const record of wholeRecords(readLedger(session.folder, "inbox"))) advance(deliveries, record);
  watchDeadlines();
  const unsubscribe = session.subscribe((event) => {
    const changed = event.type === "inbox" && advance(deliveries, event.record);
    if (!changed) return;
    watchDeadlines();
    onChange(changed);
  });

  return {
    ...{ all, inState, get, change, refuseIfFull },
    byClaim: (claim) => all().find((each) => each.claim === claim),
    decide(id, decision) {
      const delivery = get(id);
      if (!isUndecided(delivery) && !(delivery.state === "queued" && decision === "dead_letter")) {
        throw new Failure("refused", t("attached.needs_no_decision", { state: delivery.state }));
      }
      if (decision === "dead_letter") return void change(id, { state: "dead_letter" });
      refuseIfFull();
      const fresh = { claim: undefined, turn: undefined, expires_at: Date.now() + EXPIRY_MS };
      change(id, { ...fresh, state: "queued", delivery: "queue" });
    },
    close() {
      unsubscribe();
      clearTimeout(timer);
    },
  };
}

/** Folds one record of the inbox, and gives the delivery that it changed. */
function advance(deliveries: Map<string, Delivery>, record: InboxRecord): Delivery | undefined {
  const input = record.op === "enqueue" ? record : deliveries.get(record.input_id);
  if (!input) return undefined;
  const { id, key = id, origin = "web", text, delivery, expires_at } = input;
  const base = { id, key, origin, text, delivery };
  if (record.op === "enqueue") deliveries.set(id, { ...base, state: "queued", expires_at });
  if (record.op === "status") deliveries.set(id, { ...base, ...record.status });
  if (record.op === "cancel") deliveries.set(id, { ...base, state: "dead_letter" });
  return deliveries.get(id);
}

function isOverdue({ expires_at }: Delivery): boolean {
  return expires_at !== undefined && expires_at <= Date.now();
}

/** Without the ids that stay between Longhaul and the host. */
export function messageOf({ id, key, origin, text, state, reply }: Delivery): AttachedMessage {
  return { id, key, origin, text, state, reply };
}
