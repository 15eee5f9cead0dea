import type { Claim, CheckedInputOf as Input } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import type { Delivery, Host } from "../../session/index.ts";
import type { AttachedStore, Attachment } from "./store.ts";

// The worker bridge: a host that Longhaul cannot call comes for its messages by itself.

type Worker = { attachment: Attachment; host: Host };

/** Takes up where the worker was when Longhaul last ended. */
export function restoreWorker(host: Host, isBound: boolean): void {
  for (const delivery of host.deliveries.inState("completed")) followWorker(host, delivery);
  host.update({ lifecycle: isBound ? "ready" : "unbound" });
  for (const delivery of [...host.deliveries.inState("lost"), ...host.deliveries.inState("running")]) {
    followWorker(host, delivery);
  }
}

/** All that is known of a worker's conversation is what it claimed and what it answered. Each claim is a turn. */
export function followWorker({ recorder, update }: Host, delivery: Delivery): void {
  const { id, claim, state, text, reply = "" } = delivery;
  if (!claim) return;
  const turn = `${id}-${claim}`;
  if (state === "running" || state === "completed") {
    recorder.record(turn, { id: "message", kind: "person", text, input: delivery });
  }
  if (state === "running") {
    recorder.begin(turn);
    update({ lifecycle: "running" });
  } else if (state === "completed") {
    recorder.record(turn, { id: "reply", kind: "answer", text: reply });
    recorder.end(turn, { reason: "completed" });
  } else if (state === "lost") {
    recorder.suspend(t("attached.claim_expired"));
    update({ lifecycle: "stale", problem: t("attached.claim_expired") });
  }
}

/** The worker has called, so it is alive. */
function noteAlive({ deliveries, report }: Host): void {
  report({ lifecycle: deliveries.inState("running").length > 0 ? "running" : "ready" });
}

export function bind(store: AttachedStore, { attachment, host }: Worker, input: Input<"bridge/bind">): void {
  const { surface, endpoint } = input;
  if (attachment.route !== "bridge" || attachment.host !== surface) {
    throw new Failure("refused", `That session is not registered as a worker on "${surface}".`);
  }
  if ((attachment.endpoint ?? endpoint) !== endpoint) {
    throw new Failure("session_busy", "Another endpoint is bound to this agent. The user must detach it first.");
  }
  store.attachments.put({ ...attachment, endpoint });
  attachment.endpoint = endpoint;
  noteAlive(host);
}

export async function claim(worker: Worker, input: Input<"bridge/claim">, gone: AbortSignal): Promise<Claim> {
  const host = boundHost(worker);
  noteAlive(host);
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), input.wait_seconds * 1000);
  try {
    const signal = AbortSignal.any([gone, patience.signal]);
    do {
      const taken = take(host, input);
      if (taken) return { claimed: true, turn_id: taken.id, origin: taken.origin, text: taken.text };
    } while (await host.nextChange(signal));
    return { claimed: false };
  } finally {
    clearTimeout(timer);
  }
}

/** An id stands for one message, so a repeat never takes the next. */
function take({ deliveries }: Host, { claim_id, lease_seconds }: Input<"bridge/claim">): Delivery | undefined {
  const own = deliveries.byClaim(claim_id);
  if (own && own.state !== "running" && own.state !== "lost") {
    throw new Failure("refused", "That claim is over. Claim again with a new claim_id.");
  }
  if (deliveries.inState("running").some(({ claim }) => claim !== claim_id)) return undefined;
  const next = own ?? deliveries.inState("queued")[0];
  const expires_at = Date.now() + lease_seconds * 1000;
  return next && deliveries.change(next.id, { state: "running", claim: claim_id, expires_at });
}

export function complete(worker: Worker, input: Input<"bridge/complete">): void {
  const { turn_id, claim_id, completion_id, response } = input;
  const host = boundHost(worker);
  const { state, claim, completion, reply } = host.deliveries.get(turn_id);
  if (state === "completed") {
    if (claim === claim_id && completion === completion_id && reply === response) return;
    throw new Failure("refused", "That message already has its reply. Claim the next one.");
  }
  // A late reply is still good, unless the person has since decided otherwise.
  if (claim !== claim_id || (state !== "running" && state !== "lost")) {
    throw new Failure("refused", "Your claim does not hold that message. Claim again.");
  }
  host.deliveries.change(turn_id, { state: "completed", completion: completion_id, reply: response });
  noteAlive(host);
}

function boundHost({ attachment, host }: Worker): Host {
  if (attachment.route !== "bridge") throw new Failure("refused", "Messages reach this session directly, as turns.");
  if (!attachment.endpoint) throw new Failure("refused", "Call bind first.");
  return host;
}
