import { EventEmitter, on } from "node:events";
import { refuseUnfit, type ServedReply } from "../../../model/index.ts";
import { maskStrings } from "../../../policy/index.ts";
import type { ManagedKind, Message, Text, TurnEnd, Usage } from "../../../protocol/index.ts";
import { callIdOf, callsOf, Failure, reportOf, t, textIn, worded } from "../../../protocol/index.ts";
import type { Compose } from "../../context/view.ts";
import { messagesAfter } from "../../context/view.ts";
import { readMeta } from "../../ledger/meta.ts";
import { loop } from "../../loop/loop.ts";
import type { Batch } from "../../loop/reply.ts";
import { askAside, createAsker } from "../../loop/request.ts";
import { HANDED_OVER, Interruption, type Turn } from "../../loop/turn.ts";
import { addOnsFor } from "./add-ons.ts";
import { UNKNOWN_TOOL } from "./bridge.ts";
import { type Calls, createCalls } from "./calls.ts";
import { asksForStep, createComposer, labelled } from "./conversation.ts";
import { type RuntimeEvent, withRuntime } from "./launch.ts";
import { createOffer, type Offer } from "./offer.ts";
import { PROGRAMS } from "./probe.ts";
import type { RequestEvent } from "./proxy.ts";

/** What a runtime does once it has its input or its results. */
type Move = RequestEvent | { type: "settled" };

/** Carries a turn between the runtime and the model. */
type Relay = {
  hear(event: RuntimeEvent): void;
  /** Takes one step. `prompt` wakes a runtime that is idle. */
  step(prompt: (message: string) => void): Promise<Batch>;
  /** Ends the requests that the runtime still has under way. */
  close(): Promise<void>;
};

type Parts = { name: string; offer: Offer; calls: Calls; halt(error: unknown): void };

/** Both runtimes recognise this error, and compact the conversation in response. */
const OVERFLOW = "context_length_exceeded: the request exceeds the context window of the model";

/** The runtime already has every message up to `sentThrough`. */
function createRelay(turn: Turn, { name, offer, calls, halt }: Parts, sentThrough: string): Relay {
  const { history } = turn.thread;
  const latest = (): string => history.at(-1)?.id ?? "";
  const composerOf = createComposer(offer.frameFor, turn.secrets.mask);
  let compose: Compose;
  const askModel = createAsker(turn, (...args) => compose(...args));
  const emitter = new EventEmitter();
  const moves = on(emitter, "move", { signal: turn.signal });
  const closing = new AbortController();
  let asking: Promise<unknown> = Promise.resolve();
  let isIdle = true;

  async function nextMove(): Promise<Move> {
    turn.signal.throwIfAborted();
    return (await moves.next()).value[0];
  }

  function takeNewMessages(): string {
    const news = labelled(messagesAfter(history, sentThrough));
    sentThrough = latest();
    return news;
  }

  /** Each request is recorded as it differs from the last, so one is under way at a time. */
  function inOrder<Result>(ask: () => Promise<Result>): Promise<Result> {
    const asked = asking.then(ask);
    asking = asked.catch(() => {});
    return asked;
  }

  /** A runtime may ask for a summary at any time, and an extension for whatever it likes. */
  async function answerAside({ request, answer }: RequestEvent): Promise<void> {
    const signal = AbortSignal.any([turn.signal, closing.signal]);
    const { blocks, usage } = await askAside({ ...turn, signal }, composerOf(request, latest()));
    answer({ text: textIn(blocks), calls: [], usage });
  }

  async function forward(first: Move): Promise<Batch> {
    let failure: unknown = new Failure("unavailable", t("runtime.never_asked", { name }));
    for (let move = first; move.type === "request"; move = await nextMove()) {
      const { request, answer } = move;
      turn.tools = offer.toolsFor(request);
      compose = composerOf(request, sentThrough);
      const before = turn.tally().usage;
      try {
        const batch = await inOrder(askModel);
        calls.expect(batch.calls.map(({ id }) => id));
        answer(answerOf(turn, batch, takeNewMessages(), before));
        return batch;
      } catch (error) {
        if (reportOf(error).code !== "overflow") throw error;
        failure = error;
        answer({ error: OVERFLOW });
      }
    }
    throw failure;
  }

  return {
    hear(event) {
      if (event.type === "call") calls.receive(event);
      else if (event.type === "failed") halt(event.error);
      else if (event.type === "warning") warn(turn, event.text);
      else if (event.type === "request" && !asksForStep(event.request)) inOrder(() => answerAside(event)).catch(halt);
      else {
        calls.giveUp(new Failure("unavailable", t("runtime.ignored_reply", { name })));
        emitter.emit("move", event);
      }
    },
    async step(prompt) {
      if (isIdle) prompt(takeNewMessages());
      let move = await nextMove();
      // An extension may have a runtime go on after its last word.
      for (let replies = 0; replies <= turn.config.maxSteps; replies++) {
        const batch = await forward(move);
        isIdle = batch.calls.length === 0;
        if (!isIdle) return batch;
        move = await nextMove();
        if (move.type === "settled") return batch;
      }
      throw new Failure("refused", t("runtime.never_rests", { name }));
    },
    async close() {
      closing.abort(HANDED_OVER);
      await asking;
    },
  };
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

function warn({ thread, secrets }: Turn, text: Text): void {
  thread.emit({ type: "warning", ...worded(maskStrings(text, secrets.mask)) });
}

/** The turn as the loop takes it on a runtime: each call waits for the runtime, and the runtime for each result. */
function relayed(turn: Turn, { offer, calls }: Parts, halted: AbortSignal): Turn {
  const signal = AbortSignal.any([turn.signal, halted]);
  signal.addEventListener("abort", () => calls.giveUp(signal.reason));
  return {
    ...turn,
    signal,
    argumentsOf: offer.argumentsOf,
    say(traceId, body) {
      const said = turn.say(traceId, body);
      const message: Message = said;
      if (message.role === "tool") calls.record(callIdOf(message), { text: message.content, failed: message.is_error });
      return said;
    },
  };
}

/** One turn on Pi or dsh, which is started for it. The session's lock is held, so no second one can have the session. */
export async function driveManaged(kind: ManagedKind, given: Turn): Promise<TurnEnd> {
  await refuseUnfit(given.home, given.model, true);
  const { history, folder } = given.thread;
  // A runtime has a session once it has had a reply. The replies that a fork copied belong to the original's session.
  const { created_at } = readMeta(folder);
  const lastReply = history.findLastIndex(
    (message) => message.role === "assistant" && !message.unfinished && message.at > created_at,
  );
  const resume = lastReply >= 0;
  const addOns = await addOnsFor(kind, given, resume, (text) => warn(given, text));
  const calls = createCalls();
  const offer = await createOffer(kind, given, addOns, calls);

  const halting = new AbortController();
  let isOver = false;
  let fault: unknown;
  /** Ends at once whatever the turn is waiting for. It goes on from there when the person says so. */
  function halt(error: unknown): void {
    if (isOver || given.signal.aborted) return;
    fault ??= error;
    halting.abort(new Interruption({ reason: "paused", failure: reportOf(error) }));
  }
  const parts = { name: PROGRAMS[kind].name, offer, calls, halt };
  const turn = relayed(given, parts, halting.signal);
  // After a crash the runtime may lack that reply and anything later, so those are sent again.
  const relay = createRelay(turn, parts, history[lastReply - 1]?.id ?? "m0");

  function throwIfHalted(): void {
    if (fault) throw fault;
  }
  return withRuntime(given, { kind, resume, tools: offer.names, addOns, onEvent: relay.hear }, async (prompt) => {
    try {
      return await loop(turn, () => relay.step(prompt)).finally(throwIfHalted);
    } finally {
      isOver = true;
      await relay.close();
    }
  });
}
