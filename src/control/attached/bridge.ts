import { Failure } from "../../protocol/failure.ts";
import type { Claim } from "../../protocol/methods/attached.ts";
import type { CheckedInputOf as Input } from "../../protocol/methods.ts";
import type { Line } from "./line.ts";
import type { AttachedStore, Entry } from "./store.ts";

// The worker bridge: a host that Longhaul cannot call comes for its messages by itself.

export function bind(store: AttachedStore, line: Line, { surface, endpoint }: Input<"bridge/bind">): void {
  const { attachment } = line;
  if (attachment.route !== "bridge" || attachment.host !== surface) {
    throw new Failure("refused", `That session is not registered as a worker on "${surface}".`);
  }
  if ((attachment.endpoint ?? endpoint) !== endpoint) {
    throw new Failure("session_busy", "Another endpoint is bound to this agent. The user must detach it first.");
  }
  store.attachments.put({ ...attachment, endpoint });
  attachment.endpoint = endpoint;
  line.heard();
}

export async function claim(line: Line, input: Input<"bridge/claim">, gone: AbortSignal): Promise<Claim> {
  refuseUnbound(line);
  line.heard();
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), input.wait_seconds * 1000);
  try {
    const signal = AbortSignal.any([gone, patience.signal]);
    do {
      const entry = take(line, input);
      if (entry) return { claimed: true, turn_id: entry.id, origin: entry.origin, text: entry.text };
    } while (await line.nextChange(signal));
    return { claimed: false };
  } finally {
    clearTimeout(timer);
  }
}

/** An id stands for one message, so a repeat never takes the next. */
function take({ queue }: Line, { claim_id, lease_seconds }: Input<"bridge/claim">): Entry | undefined {
  const own = queue.byClaim(claim_id);
  if (own && own.state !== "running" && own.state !== "lost") {
    throw new Failure("refused", "That claim is over. Claim again with a new claim_id.");
  }
  if (queue.inState("running").some(({ claim }) => claim !== claim_id)) return undefined;
  const entry = own ?? queue.inState("queued")[0];
  const expires_at = Date.now() + lease_seconds * 1000;
  return entry && queue.change(entry.id, { state: "running", claim: claim_id, expires_at });
}

export function complete(line: Line, { turn_id, claim_id, completion_id, response }: Input<"bridge/complete">): void {
  refuseUnbound(line);
  const entry = line.queue.get(turn_id);
  if (entry.state === "completed") {
    if (entry.claim === claim_id && entry.completion === completion_id && entry.reply === response) return;
    throw new Failure("refused", "That message already has its reply. Claim the next one.");
  }
  // A late reply is still good, unless the person has since decided otherwise.
  if (entry.claim !== claim_id || (entry.state !== "running" && entry.state !== "lost")) {
    throw new Failure("refused", "Your claim does not hold that message. Claim again.");
  }
  line.queue.change(turn_id, { state: "completed", completion: completion_id, reply: response });
  line.heard();
}

function refuseUnbound({ attachment }: Line): void {
  if (attachment.route !== "bridge") throw new Failure("refused", "Messages reach this session directly, as turns.");
  if (!attachment.endpoint) throw new Failure("refused", "Call bind first.");
}
