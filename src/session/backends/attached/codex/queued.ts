import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, Failure, t } from "../../../../protocol/index.ts";
import type { Link, Port } from "../link.ts";
import { connectCodex } from "./client.ts";
import { hasEnded, messageTo, outcomeOf, readHistory, recordTurns, turnThatTook } from "./history.ts";
import { type CodexThread, hasOwner, verifyWorkspace } from "./threads.ts";

const POLL_MS = 1000;
/** An idle owner looks at its queue about every ten seconds. */
const PICKUP_MS = 60_000;
/** An owner that died in a turn looks busy for ever. */
const LONGEST_TURN_MS = 3_600_000;

/** Reaches a thread in a private Codex process through the queue that all Codex processes of one home share. */
export async function connectQueued(thread: CodexThread, port: Port): Promise<Link> {
  const { address, session: threadId } = thread;
  const { deliveries } = port;
  const codex = await connectCodex(address, { onLost: () => port.lose(t("codex.server_ended")) });
  const closing = new AbortController();
  let lastBusyAt = Date.now();
  let pumping = false;

  /** A message left in Codex's queue would run whenever the thread is next opened, whatever the person decided. */
  async function takeBackLeftovers(): Promise<void> {
    for (const { id, clientUserMessageId } of (await codex.call("thread/queue/list", { threadId })).data) {
      const state = deliveries.byClaim(clientUserMessageId)?.state;
      if (state && state !== "running") await codex.call("thread/queue/delete", { threadId, queuedSubmissionId: id });
    }
  }

  async function look(): Promise<void> {
    const isOwned = hasOwner(codex, threadId);
    const turns = await readHistory(codex, threadId);
    const busy = turns.slice(-1).find((turn) => !hasEnded(turn));
    // Only a turn that took a message of ours is read until it ends. Any other is recorded once it has ended.
    const isOurs = busy && deliveries.inState("running").some((delivery) => turnThatTook([busy], delivery));
    if (isOurs) recordTurns(port, turns, busy);
    else recordTurns(port, busy ? turns.slice(0, -1) : turns);
    if (busy) lastBusyAt = Date.now();
    const ignored = deliveries.inState("running").length > 0 && Date.now() - lastBusyAt > PICKUP_MS;
    for (const delivery of deliveries.inState("running", "lost")) {
      const turn = turnThatTook(turns, delivery);
      if (turn && hasEnded(turn)) deliveries.change(delivery.id, outcomeOf(turn));
      else if (!isOwned || ignored) deliveries.change(delivery.id, { state: "lost" });
    }
    const lost = deliveries.inState("lost").length > 0;
    await takeBackLeftovers();
    if (!isOwned) throw new Failure("unavailable", t("codex.reopen_thread"));
    if (ignored && lost) throw new Failure("unavailable", t("codex.message_not_taken"));
    port.report({ lifecycle: deliveries.inState("running").length > 0 ? "running" : "ready" });
  }

  async function addNext(): Promise<void> {
    await verifyWorkspace(codex, thread);
    const [next] = deliveries.inState("queued");
    if (!next || !hasOwner(codex, threadId) || deliveries.inState("running").length > 0) return;
    lastBusyAt = Date.now();
    const expires_at = lastBusyAt + LONGEST_TURN_MS;
    const delivery = deliveries.change(next.id, { state: "running", claim: randomUUID(), expires_at });
    await codex.call("thread/queue/add", messageTo(threadId, delivery));
  }

  /** Nothing tells of a private thread's progress, so it is read each second while a message of ours is unanswered. */
  async function pump(): Promise<void> {
    if (pumping) return;
    pumping = true;
    try {
      do {
        await addNext();
        await look();
      } while (deliveries.inState("queued", "running").length > 0 && (await sleep(POLL_MS, true, closing)));
    } catch (error) {
      if (!closing.signal.aborted) port.lose(causeOf(error));
    }
    pumping = false;
  }

  function close(): void {
    closing.abort();
    codex.close();
  }

  await look().catch((error: unknown) => {
    close();
    throw error;
  });
  return { pump: () => void pump(), takeBack: takeBackLeftovers, close };
}
