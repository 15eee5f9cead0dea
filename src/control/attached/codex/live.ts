import { randomUUID } from "node:crypto";
import { causeOf, Failure, reportOf } from "../../../protocol/failure.ts";
import { t } from "../../../protocol/text.ts";
import type { Link, Port } from "../link.ts";
import type { Attachment, CodexRoute, Entry } from "../store.ts";
import { createApprovals } from "./approvals.ts";
import { type Codex, connectCodex } from "./client.ts";
import { endOf, hasEnded, messageTo, outcomeOf, readHistory, rowsOf, turnThatTook } from "./history.ts";
import { verifyWorkspace } from "./threads.ts";
import type { Incoming, Turn } from "./wire.ts";

const CLOSED = t("codex.thread_closed");

/** Subscribes to a thread that Codex has loaded, beside its owner. */
export async function connectLive(attachment: Attachment & CodexRoute, port: Port): Promise<Link> {
  const { address, session: threadId } = attachment;
  const early: Incoming[] = [];
  let hear = (message: Incoming): void => void early.push(message);
  const codex = await connectCodex(address, {
    onMessage: (message) => message.params?.threadId === threadId && hear(message),
    onLost: () => port.lose(t("codex.ended")),
  });
  try {
    // Resuming a thread that is not loaded would make Longhaul the one that runs it.
    const loaded = await codex.call("thread/loaded/list", {});
    if (!loaded.data.includes(threadId)) throw new Failure("unavailable", CLOSED);
    await verifyWorkspace(codex, attachment);
    const { sandbox, approvalPolicy } = await codex.call("thread/resume", { threadId, excludeTurns: true });
    const turns = await readHistory(codex, threadId, port);
    const policy = {
      sandbox: sandbox.type,
      approvals: typeof approvalPolicy === "string" ? approvalPolicy : "granular",
    };
    const active = turns.find(({ status }) => status === "inProgress");
    reconcile(port, turns);
    port.report({ lifecycle: active ? "running" : "ready", policy });

    const link = follow(codex, attachment, port, active);
    hear = link.hear;
    early.forEach(hear);
    return link;
  } catch (error) {
    codex.close();
    throw error;
  }
}

/** What became of the messages that were in Codex's hands when we last saw it. None is sent again unasked. */
function reconcile({ queue }: Port, turns: Turn[]): void {
  for (const entry of queue.inState("running", "lost")) {
    const turn = turnThatTook(turns, entry);
    if (turn?.status === "inProgress") queue.change(entry.id, { state: "running", turn: turn.id });
    else queue.change(entry.id, turn && hasEnded(turn) ? outcomeOf(turn) : { state: "lost" });
  }
}

type Following = Link & { hear(message: Incoming): void };

function follow(codex: Codex, attachment: Attachment, port: Port, running: Turn | undefined): Following {
  const { session: threadId } = attachment;
  const { queue } = port;
  const approvals = createApprovals(port);
  let active = running?.id;
  let lastEnded: Turn | undefined;
  let pumping = false;
  let closed = false;
  running?.items.forEach(approvals.note);

  /** While a turn runs, anything that is sent would steer it. */
  function due(): Entry | undefined {
    if (closed || port.isHeld()) return undefined;
    return queue.inState("queued").find(({ delivery }) => !active || delivery === "steer");
  }

  /** `turn/start` steers a running turn and else begins one, where `turn/steer` fails if the turn has just ended. */
  async function deliver({ id }: Entry): Promise<void> {
    const entry = queue.change(id, { state: "running", claim: randomUUID() });
    try {
      const { turn } = await codex.call("turn/start", messageTo(threadId, entry));
      if (turn.id === lastEnded?.id) return void queue.change(id, outcomeOf(lastEnded));
      active = turn.id;
      queue.change(id, { turn: turn.id });
    } catch (error) {
      const { code, message } = reportOf(error);
      if (code !== "refused") throw error;
      queue.change(id, { state: "failed", reply: message });
    }
  }

  async function pump(): Promise<void> {
    if (pumping) return;
    pumping = true;
    try {
      while (due()) {
        await verifyWorkspace(codex, attachment);
        const entry = due();
        if (entry) await deliver(entry);
      }
    } catch (error) {
      if (!closed) port.lose(causeOf(error));
    }
    pumping = false;
  }

  function endTurn(turn: Turn): void {
    active = undefined;
    lastEnded = turn;
    approvals.withdrawAll();
    port.closeRows();
    for (const item of endOf(turn)) port.show({ type: "attached_item", item });
    for (const entry of queue.inState("running")) if (entry.turn === turn.id) queue.change(entry.id, outcomeOf(turn));
    port.report({ lifecycle: "ready" });
    void pump();
  }

  function hear(message: Incoming): void {
    switch (message.method) {
      case "item/agentMessage/delta":
        port.show({ type: "attached_delta", item: message.params.itemId, text: message.params.delta });
        break;
      case "item/started":
      case "item/completed":
        approvals.note(message.params.item);
        for (const item of rowsOf(message.params.item, queue, message.method === "item/started")) {
          port.show({ type: "attached_item", item });
        }
        break;
      case "turn/started":
        active = message.params.turn.id;
        port.report({ lifecycle: "running" });
        break;
      case "turn/completed":
        endTurn(message.params.turn);
        break;
      case "thread/tokenUsage/updated": {
        const { inputTokens, cachedInputTokens, outputTokens } = message.params.tokenUsage.last;
        port.used({ input: inputTokens, cached: cachedInputTokens, output: outputTokens });
        break;
      }
      case "item/commandExecution/requestApproval":
      case "item/fileChange/requestApproval":
      case "mcpServer/elicitation/request":
        approvals.ask(codex, message);
        break;
      case "serverRequest/resolved":
        approvals.withdraw(message.params.requestId);
        break;
      case "thread/closed":
      case "thread/archived":
      case "thread/deleted":
        port.lose(CLOSED);
        break;
    }
  }

  return {
    hear,
    pump: () => void pump(),
    async interrupt() {
      if (active) await codex.call("turn/interrupt", { threadId, turnId: active });
    },
    close() {
      closed = true;
      approvals.withdrawAll();
      codex.close();
    },
  };
}
