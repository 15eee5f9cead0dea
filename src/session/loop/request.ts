import { bodyOf, createBodyHasher, ProviderFailure, type Reply, requestReply, withRetries } from "../../model/index.ts";
import type { Usage, Wait } from "../../protocol/index.ts";
import { causeOf, Failure, reportOf, t, worded } from "../../protocol/index.ts";
import { type Compose, nextView, toolsHash, type Wanted } from "../context/view.ts";
import { imageLoader } from "../ledger/images.ts";
import type { Thread } from "../ledger/thread.ts";
import { budgetToKeep, startingBudget } from "./budget.ts";
import { type Batch, recordReply } from "./reply.ts";
import type { Turn } from "./turn.ts";

type RequestState = Wanted & {
  compose: Compose;
  hashOf: ReturnType<typeof createBodyHasher>;
  /** The budget for later turns. */
  lasting: number;
  /** The request is no part of the conversation, so its reply is neither shown nor kept. */
  aside?: true;
};

const MIN_BUDGET = 1000;
const SHRINK_ON_OVERFLOW = 0.7;
const MAX_CUT_OFFS = 3;
const SMALLEST_WINDOW = 2000;
const MOST_CHARS_A_TOKEN = 8;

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
        if (!warned && seemsTruncated(reply.usage, turn.thread.view?.chars ?? 0)) {
          warned = true;
          turn.thread.emit({ type: "warning", ...worded(t("model.drops_context")) });
        }
        const batch = recordReply(turn, reply, traceId, budgetToKeep(turn, budgetOf(turn), wanted.lasting));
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

export function budgetOf({ config }: Turn): number {
  return Math.max(MIN_BUDGET, config.contextCharLimit);
}

function initialState(turn: Turn, compose: Compose): RequestState {
  const { frame, pinned, thread } = turn;
  const loadImage = imageLoader(thread.folder);
  const budget = startingBudget(thread.history.toReversed(), frame.model, budgetOf(turn));
  return { frame, pinned, compose, hashOf: createBodyHasher(), budget, lasting: budget, loadImage };
}

function sendWithRetries(turn: Turn, wanted: RequestState): ReturnType<typeof send> {
  const onWait = (wait: Wait): void => turn.thread.emit({ type: "waiting", wait });
  return withRetries(() => send(turn, wanted), { signal: turn.signal, onWait });
}

/** What to change so that a refused request is accepted. Rethrows if nothing would help. */
function remedy(error: unknown, wanted: RequestState, { view, history, emit }: Thread): Partial<RequestState> {
  const { code } = reportOf(error);
  if (code === "reasoning_required" && !wanted.needsReasoning) return { needsReasoning: true, cause: "repair" };
  if (code === "reasoning_void" && !wanted.refusesReasoning) return { refusesReasoning: true, cause: "repair" };
  const heldImage = view?.pieces.some(({ hasImage }) => hasImage);
  if (code === "provider" && !wanted.refusesImages && heldImage) {
    // Otherwise one picture would end the session for a model that cannot see.
    emit({ type: "warning", ...worded(t("model.refuses_images", { cause: causeOf(error) })) });
    return { refusesImages: true, cause: "repair" };
  }
  if (code !== "overflow" || !view) throw error;

  for (let budget = Math.min(wanted.budget, view.chars); budget > MIN_BUDGET; ) {
    budget = Math.max(MIN_BUDGET, Math.floor(budget * SHRINK_ON_OVERFLOW));
    // An image may be what was too large, which says nothing of how much text fits.
    const smaller = { budget, lasting: heldImage ? wanted.lasting : budget, cause: "overflow" } as const;
    if (wanted.compose(view, history, { ...wanted, ...smaller })[0].chars < view.chars) return smaller;
  }
  throw new Failure("overflow", t("model.too_long_after_cut", { cause: causeOf(error) }));
}

/** Ollama drops what does not fit its window and says nothing. Only its token count shows it. */
function seemsTruncated({ input, estimated }: Usage, sentChars: number): boolean {
  return !estimated && input >= SMALLEST_WINDOW && input * MOST_CHARS_A_TOKEN < sentChars;
}

/** One attempt. It is on disk before its first byte is sent. */
async function send(turn: Turn, wanted: RequestState): Promise<{ reply: Reply; traceId: string }> {
  const { thread, signal } = turn;
  signal.throwIfAborted();
  const { body, ids } = recordRequest(turn, wanted);
  const start = Date.now();
  let partial = "";
  let posted = false;

  function onDelta(kind: "text" | "reasoning", text: string): void {
    if (wanted.aside) return;
    if (kind === "text") partial += text;
    thread.emit({ type: "delta", kind, text });
  }

  async function post(): Promise<Reply> {
    await thread.flush();
    signal.throwIfAborted();
    posted = true;
    return requestReply(body, turn.model, { signal, onDelta });
  }

  const reply = await post().catch((error: unknown) => {
    const failure = signal.aborted
      ? ({ code: "stopped", ...worded(t("session.turn_stopped")) } as const)
      : reportOf(error);
    const trace = turn.trace({
      event: "llm_error",
      ...ids,
      failure,
      sent: error instanceof ProviderFailure ? error.sent : posted,
    });
    // Without a reply, the stopped request would read as new in the next turn.
    if (signal.aborted)
      turn.say(trace.id, { role: "assistant", content: partial, model: turn.frame.model, unfinished: true });
    throw error;
  });
  const { servedBy: served_by, finish, usage } = reply;
  return {
    reply,
    traceId: turn.trace({ event: "llm_response", ...ids, served_by, finish, usage, ms: Date.now() - start }).id,
  };
}

function recordRequest(
  turn: Turn,
  wanted: RequestState,
): { body: Buffer; ids: { request_id: string; context_id: string } } {
  const { thread } = turn;
  const [view, change] = wanted.compose(thread.view, thread.history, wanted);
  const body = bodyOf(view.pieces);
  const sha256 = wanted.hashOf(view.pieces);
  const context_id = thread.contexts.nextId();
  const request_id = `r${context_id.slice(1)}`;
  const { frame, chars: approx_chars, through } = view;

  thread.contexts.append({ turn_id: turn.id, request_id, ...change, through, approx_chars, sha256 });
  thread.view = view;
  wanted.cause = undefined;
  turn.trace({
    event: "llm_request",
    request_id,
    context_id,
    tools_sha256: toolsHash(frame),
    model: frame.model,
    approx_chars,
  });
  return { body, ids: { request_id, context_id } };
}
