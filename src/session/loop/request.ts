import {
  chunksOf,
  createBodyHasher,
  factsOf,
  ProviderFailure,
  type Reply,
  requestReply,
  withCost,
  withRetries,
} from "../../model/index.ts";
import type { FailureReport, Trace, Usage, Wait } from "../../protocol/index.ts";
import { causeOf, Failure, reportOf, t, worded } from "../../protocol/index.ts";
import { MIN_BUDGET } from "../context/size.ts";
import { type Compose, nextView, toolsHash, type Wanted } from "../context/view.ts";
import { imageLoader } from "../ledger/images.ts";
import type { Thread } from "../ledger/thread.ts";
import { budgetToKeep, lastBudget, refuseSmallWindow, seemsTruncated } from "./budget.ts";
import { refusedTool, withoutTool } from "./frame.ts";
import { type Batch, recordReply } from "./reply.ts";
import { Interruption, isResent, type Turn } from "./turn.ts";

type RequestState = Wanted & {
  compose: Compose;
  hashOf: ReturnType<typeof createBodyHasher>;
  /** The budget for later turns. */
  lasting: number;
  /** The request is no part of the conversation, so its reply is neither shown nor kept. */
  aside?: true;
};

const SHRINK_ON_OVERFLOW = 0.7;
const MAX_CUT_OFFS = 3;

const CALL_CUT_OFF =
  "Your last reply was cut off at the output limit, so nothing ran. Try again with less in it: write a long file in several parts.";
/** What the model is told after a reply that is not its last word, by how it finished. */
const UNFINISHED = new Map([
  ["length", "Your last reply was cut off at the output limit. Go on from where it ends."],
  ["pause_turn", "The service paused your last reply. Go on from where it ends."],
]);

/**
 * Returns a function that asks the model for the next step. It retries a refused request with less context, or without
 * images.
 */
export function createAsker(turn: Turn, compose = nextView): () => Promise<Batch> {
  const wanted = initialState(turn, compose);
  let warned = false;

  return async () => {
    for (let cutOffs = 0; cutOffs <= MAX_CUT_OFFS; ) {
      try {
        const { reply, traceId } = await sendWithRetries(turn, wanted);
        const { view } = turn.thread;
        if (!warned && view && seemsTruncated(reply.usage, view)) {
          warned = true;
          turn.thread.emit({ type: "warning", ...worded(t("model.drops_context")) });
        }
        const batch = recordReply(turn, reply, traceId, budgetToKeep(view, turn.budget.chars, wanted.lasting));
        const unfinished = batch.calls.length === 0 && UNFINISHED.get(reply.finish);
        if (!unfinished) return batch;
        cutOffs++;
        turn.note("cut_off", unfinished);
      } catch (error) {
        if (reportOf(error).code === "cut_off") {
          cutOffs++;
          turn.note("cut_off", CALL_CUT_OFF);
        } else {
          Object.assign(wanted, remedy(error, wanted, turn.thread));
        }
      }
    }
    throw new Failure("cut_off", t("model.keeps_cutting_off"));
  };
}

/** A request that another runtime makes for its own use, such as for a summary. It is recorded like any other. */
export async function askAside(turn: Turn, compose: Compose): Promise<Reply> {
  return (await sendWithRetries(turn, { ...initialState(turn, compose), aside: true })).reply;
}

function initialState(turn: Turn, compose: Compose): RequestState {
  const { frame, pinned, thread, workdir } = turn;
  const budget = lastBudget(thread.history.toReversed(), frame.model, turn.budget.chars).learned;
  return {
    frame,
    pinned,
    workdir,
    compose,
    hashOf: createBodyHasher(),
    budget,
    lasting: budget,
    maxTokens: turn.budget.maxTokens,
    resultChars: turn.config.maxToolOutputChars,
    refusesImages: factsOf(turn.model).images === false,
    loadImage: imageLoader(thread.folder),
  };
}

function sendWithRetries(turn: Turn, wanted: RequestState): ReturnType<typeof send> {
  const onWait = (wait: Wait): void => turn.thread.emit({ type: "waiting", wait });
  return withRetries(() => send(turn, wanted), {
    signal: turn.signal,
    service: `${turn.model.baseUrl} ${turn.model.model}`,
    onWait,
  });
}

/** What to change so that a refused request is accepted. Rethrows if nothing would help. */
function remedy(error: unknown, wanted: RequestState, { view, history, emit }: Thread): Partial<RequestState> {
  const { code } = reportOf(error);
  if (code === "reasoning_required" && !wanted.needsReasoning) return { needsReasoning: true, cause: "repair" };
  if (code === "reasoning_void" && !wanted.refusesReasoning) return { refusesReasoning: true, cause: "repair" };
  const tool = code === "provider" && refusedTool(wanted.frame, reportOf(error).message);
  if (tool) {
    emit({ type: "warning", ...worded(t("mcp.tool_refused", { name: tool, cause: causeOf(error) })) });
    return { frame: withoutTool(wanted.frame, tool), cause: "repair" };
  }
  const heldImage = view?.pieces.some(({ images }) => images > 0);
  if (code === "provider" && !wanted.refusesImages && heldImage) {
    // Otherwise one picture would end the session for a model that cannot see.
    emit({ type: "warning", ...worded(t("model.refuses_images", { cause: causeOf(error) })) });
    return { refusesImages: true, cause: "repair" };
  }
  if (code !== "overflow" || !view || !(error instanceof ProviderFailure)) throw error;

  for (let budget = Math.min(wanted.budget, view.chars); budget > MIN_BUDGET; ) {
    budget = Math.max(MIN_BUDGET, Math.floor(budget * SHRINK_ON_OVERFLOW));
    // An image may be what was too large, which says nothing of how much text fits.
    const smaller = { budget, lasting: heldImage ? wanted.lasting : budget, cause: "overflow" } as const;
    if (wanted.compose(view, history, { ...wanted, ...smaller })[0].chars < view.chars) return smaller;
  }
  throw new Failure("overflow", t("model.too_long_after_cut", { cause: causeOf(error) }));
}

/** One attempt. It is on disk before its first byte is sent. */
async function send(turn: Turn, wanted: RequestState): Promise<{ reply: Reply; traceId: string }> {
  const { thread, signal } = turn;
  signal.throwIfAborted();
  turn.checkCost?.(turn.model);
  const { body, ids } = recordRequest(turn, wanted);
  const start = Date.now();
  let partial = "";
  let posted = false;
  let wasted: Usage | undefined;

  function onDelta(kind: "text" | "reasoning", text: string): void {
    if (wanted.aside) return;
    if (kind === "text") partial += text;
    thread.emit({ type: "delta", kind, text });
  }

  function traceResponse({ servedBy: served_by, finish, usage }: Omit<Reply, "blocks">): Trace {
    const ms = Date.now() - start;
    return turn.trace({ event: "llm_response", ...ids, served_by, finish, usage: withCost(turn.model, usage), ms });
  }

  async function post(): Promise<Reply> {
    await thread.flush();
    signal.throwIfAborted();
    posted = true;
    const onSilence = (since: number | null): void => thread.emit({ type: "silence", since });
    return requestReply(body, turn.model, { signal, onDelta, onSilence, onUnusable: (usage) => (wasted = usage) });
  }

  const reply = await post().catch((error: unknown) => {
    // A reply that was cut off or refused is paid for like any other.
    if (wasted) traceResponse({ finish: "unusable", usage: wasted });
    const failure = signal.aborted ? stoppedBy(signal.reason) : reportOf(error);
    const trace = turn.trace({
      event: "llm_error",
      ...ids,
      failure,
      sent: error instanceof ProviderFailure ? error.sent : posted,
    });
    // Without a reply, the stopped request would read as new in the next turn.
    if (signal.aborted && !isResent(signal.reason))
      turn.say(trace.id, { role: "assistant", content: partial, model: turn.frame.model, unfinished: true });
    throw error;
  });
  return { reply, traceId: traceResponse(reply).id };
}

function stoppedBy(reason: unknown): FailureReport {
  if (reason instanceof Interruption && reason.end.reason === "paused") return reason.end.failure;
  return { code: "stopped", ...worded(t("session.turn_stopped")) };
}

function recordRequest(
  turn: Turn,
  wanted: RequestState,
): { body: Buffer[]; ids: { request_id: string; context_id: string } } {
  const { thread } = turn;
  thread.widen(turn.budget.chars);
  const [view, change, needed] = wanted.compose(thread.view, thread.history, wanted);
  refuseSmallWindow(turn, view, change.cut?.cause === "budget");
  const body = chunksOf(view.pieces);
  const sha256 = wanted.hashOf(view.pieces);
  const context_id = thread.contexts.nextId();
  const request_id = `r${context_id.slice(1)}`;
  const { frame, chars: approx_chars, through } = view;

  thread.contexts.append({ turn_id: turn.id, request_id, ...change, through, approx_chars, sha256 });
  thread.view = view;
  if (needed && turn.dropsOldSteps) thread.keepOnly(needed, turn.budget.chars);
  wanted.cause = undefined;
  turn.trace({
    event: "llm_request",
    request_id,
    context_id,
    tools_sha256: toolsHash(frame),
    model: frame.model,
    approx_chars,
    budget: view.budget,
  });
  return { body, ids: { request_id, context_id } };
}
