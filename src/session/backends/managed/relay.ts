import type { ServedReply } from "../../../model/index.ts";
import type { ManagedKind, TurnEnd, Usage } from "../../../protocol/index.ts";
import { callIdOf, callsOf, Failure, reportOf, t, textIn } from "../../../protocol/index.ts";
import type { Compose } from "../../context/view.ts";
import { messagesAfter } from "../../context/view.ts";
import { readMeta } from "../../ledger/meta.ts";
import { skipBatch } from "../../loop/batch.ts";
import { loop } from "../../loop/loop.ts";
import type { Batch } from "../../loop/reply.ts";
import { askAside, createAsker } from "../../loop/request.ts";
import type { Turn } from "../../loop/turn.ts";
import { UNKNOWN_TOOL } from "./bridge.ts";
import { asksForStep, createComposer, labelled } from "./conversation.ts";
import type { Running, RuntimeEvent } from "./launch.ts";
import { withRuntime } from "./launch.ts";

type CallEvent = Extract<RuntimeEvent, { type: "call" }>;

/** Both runtimes recognise this error, and compact the conversation in response. */
const OVERFLOW = "context_length_exceeded: the request exceeds the context window of the model";

/**
 * Returns the function that takes one step on the runtime. It sends the runtime what is new, forwards the runtime's
 * request to the model, and returns when the runtime asks for a call's result or goes idle. The runtime already has
 * every message up to `sentThrough`.
 */
function createRelay(turn: Turn, runtime: Running, sentThrough: string): () => Promise<Batch> {
  const { history } = turn.thread;
  const latest = (): string => history.at(-1)?.id ?? "";
  const composerOf = createComposer();
  let compose: Compose;
  const askModel = createAsker(turn, (...args) => compose(...args));
  let waiting: CallEvent | undefined;

  function takeNewMessages(): string {
    const news = labelled(messagesAfter(history, sentThrough));
    sentThrough = latest();
    return news;
  }

  /** Input goes in before the results do, so that the very next request holds it. */
  async function sendPending(): Promise<void> {
    if (!waiting) return runtime.prompt(takeNewMessages());
    if (history.at(-1)?.role === "user") await runtime.steer(takeNewMessages());
    answerCall(turn, waiting);
    waiting = undefined;
  }

  /** A runtime may ask for a summary at any time. */
  async function nextEvent(): Promise<RuntimeEvent> {
    for (;;) {
      const event = await runtime.next();
      if (event.type !== "request" || asksForStep(event.request)) return event;
      const { blocks, usage } = await askAside(turn, composerOf(event.request, latest()));
      event.answer({ text: textIn(blocks), calls: [], usage });
    }
  }

  async function forward(): Promise<Batch> {
    let failure: unknown = new Failure("unavailable", t("runtime.never_asked", { name: runtime.name }));
    for (let event = await nextEvent(); event.type !== "settled"; event = await nextEvent()) {
      if (event.type === "call") {
        answerCall(turn, event);
        continue;
      }
      compose = composerOf(event.request, latest());
      const before = turn.tally().usage;
      try {
        const batch = await askModel();
        event.answer(answerOf(turn, batch, takeNewMessages(), before));
        return batch;
      } catch (error) {
        if (reportOf(error).code !== "overflow") throw error;
        failure = error;
        event.answer({ error: OVERFLOW });
      }
    }
    throw failure;
  }

  return async () => {
    await sendPending();
    const batch = await forward();
    try {
      const event = await nextEvent();
      if (event.type !== (batch.calls.length > 0 ? "call" : "settled")) {
        throw new Failure("unavailable", t("runtime.ignored_reply", { name: runtime.name }));
      }
      waiting = event.type === "call" ? event : undefined;
      return batch;
    } catch (error) {
      skipBatch(turn, batch, "This call never ran: the turn ended before it started.");
      throw error;
    }
  };
}

function answerCall({ thread }: Turn, { callId, answer }: CallEvent): void {
  answer(thread.history.findLast((message) => message.role === "tool" && callIdOf(message) === callId)?.content ?? "");
}

/** A runtime compacts by the tokens that its last request took. */
function answerOf({ tools, tally }: Turn, { reply }: Batch, text: string, before: Usage): ServedReply {
  const { input, output } = tally().usage;
  const calls = callsOf(reply).map(({ id, name, arguments: args }) => ({
    id,
    name: tools.some((tool) => tool.name === name) ? name : UNKNOWN_TOOL,
    arguments: args,
  }));
  const usage = { input: input - before.input, cached: 0, output: output - before.output };
  return { text, calls, usage };
}

/** One turn on Pi or dsh, which is started for it. The session's lock is held, so no second one can have the session. */
export function driveManaged(kind: ManagedKind, turn: Turn): Promise<TurnEnd> {
  const { history, folder } = turn.thread;
  // A runtime has a session once it has had a reply. The replies that a fork copied belong to the original's session.
  const { created_at } = readMeta(folder);
  const lastReply = history.findLastIndex(
    (message) => message.role === "assistant" && !message.unfinished && message.at > created_at,
  );
  // After a crash the runtime may lack that reply and anything later, so those are sent again.
  const sentThrough = history[lastReply - 1]?.id ?? "m0";
  return withRuntime(kind, turn, lastReply >= 0, (runtime) => loop(turn, createRelay(turn, runtime, sentThrough)));
}
