import { randomUUID } from "node:crypto";
import { causeOf, Failure, reportOf, t } from "../../../../protocol/index.ts";
import type { Delivery } from "../deliveries.ts";
import type { Link, Port } from "../link.ts";
import { createApprovals } from "./approvals.ts";
import { type Codex, connectCodex } from "./client.ts";
import {
  endOf,
  hasEnded,
  messageTo,
  outcomeOf,
  readHistory,
  recordItem,
  recordTurns,
  turnThatTook,
} from "./history.ts";
import { type CodexThread, verifyWorkspace } from "./threads.ts";
import type { Incoming, Turn } from "./wire.ts";

const CLOSED = t("codex.thread_closed");

/** Subscribes to a thread that Codex has loaded, beside its owner. */
export async function connectLive(thread: CodexThread, port: Port): Promise<Link> {
  const { address, session: threadId } = thread;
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
    await verifyWorkspace(codex, thread);
    const { sandbox, approvalPolicy } = await codex.call("thread/resume", { threadId, excludeTurns: true });
    const turns = await readHistory(codex, threadId);
    const policy = {
      sandbox: sandbox.type,
      approvals: typeof approvalPolicy === "string" ? approvalPolicy : "granular",
    };
    const active = turns.find(({ status }) => status === "inProgress");
    recordTurns(port, turns, active);
    reconcile(port, turns);
    port.report({ lifecycle: active ? "running" : "ready", policy });

    const link = follow(codex, thread, port, active);
    hear = link.hear;
    early.forEach(hear);
    return link;
  } catch (error) {
    codex.close();
    throw error;
  }
}

/** What became of the messages that were in Codex's hands when we last saw it. None is sent again unasked. */
function reconcile({ deliveries }: Port, turns: Turn[]): void {
  for (const delivery of deliveries.inState("running", "lost")) {
    const turn = turnThatTook(turns, delivery);
    if (turn?.status === "inProgress") deliveries.change(delivery.id, { state: "running", turn: turn.id });
    else deliveries.change(delivery.id, turn && hasEnded(turn) ? outcomeOf(turn) : { state: "lost" });
  }
}

type Following = Link & { hear(message: Incoming): void };

function follow(codex: Codex, thread: CodexThread, port: Port, running: Turn | undefined): Following {
  const { session: threadId } = thread;
  const { deliveries, recorder } = port;
  const approvals = createApprovals(port);
  let active = running?.id;
  let lastEnded: Turn | undefined;
  let pumping = false;
  let closed = false;
  running?.items.forEach(approvals.note);

  /** While a turn runs, anything that is sent would steer it. */
  function due(): Delivery | undefined {
    if (closed || port.isHeld()) return undefined;
    return deliveries.inState("queued").find(({ delivery }) => !active || delivery === "steer");
  }

  /** `turn/start` steers a running turn and else begins one, where `turn/steer` fails if the turn has just ended. */
  async function deliver({ id }: Delivery): Promise<void> {
    const delivery = deliveries.change(id, { state: "running", claim: randomUUID() });
    try {
      const { turn } = await codex.call("turn/start", messageTo(threadId, delivery));
      if (turn.id === lastEnded?.id) return void deliveries.change(id, outcomeOf(lastEnded));
      active = turn.id;
      deliveries.change(id, { turn: turn.id });
    } catch (error) {
      const { code, message } = reportOf(error);
      if (code !== "refused") throw error;
      deliveries.change(id, { state: "failed", reply: message });
      recorder.warn(causeOf(error));
    }
  }

  async function pump(): Promise<void> {
    if (pumping) return;
    pumping = true;
    try {
      while (due()) {
        await verifyWorkspace(codex, thread);
        const delivery = due();
        if (delivery) await deliver(delivery);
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
    recorder.end(turn.id, endOf(turn));
    for (const delivery of deliveries.inState("running"))
      if (delivery.turn === turn.id) deliveries.change(delivery.id, outcomeOf(turn));
    port.report({ lifecycle: "ready" });
    void pump();
  }

  function hear(message: Incoming): void {
    switch (message.method) {
      case "item/agentMessage/delta":
        recorder.stream(message.params.turnId, message.params.itemId, message.params.delta);
        break;
      case "item/started":
      case "item/completed": {
        const { turnId, item } = message.params;
        approvals.note(item);
        // Only a call is recorded before it is whole.
        if (message.method === "item/completed" || "status" in item) recordItem(port, turnId, item);
        break;
      }
      case "turn/started":
        active = message.params.turn.id;
        recorder.begin(active);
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
