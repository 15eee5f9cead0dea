import { ProviderFailure, pauses } from "../../model/index.ts";
import type { Done, TurnEnd } from "../../protocol/index.ts";
import { Failure, reportOf, t, worded } from "../../protocol/index.ts";
import { recoverOpenTurn } from "../ledger/recovery.ts";
import { runBatch, skipBatch } from "./batch.ts";
import { watchRepeats } from "./repeats.ts";
import { createAsker } from "./request.ts";
import { CALL_AS_TEXT, holdsCall } from "./text-calls.ts";
import { beginTurn, type Turn, type TurnPlan } from "./turn.ts";

/**
 * Runs a turn from its input to its end. `loop` is the built-in one; other runtimes bring their own, with the same gate
 * and ledgers.
 */
export type Driver = (turn: Turn) => Promise<TurnEnd>;

const MAX_TEXT_CALLS = 2;

/** Runs one turn, from its input to the model going idle. Rejects only if the ledgers cannot be written. */
export async function runTurn(plan: TurnPlan, drive: Driver = loop): Promise<Done> {
  recoverOpenTurn(plan.thread, plan.workdir);
  const turn = beginTurn(plan);
  const end = await drive(turn).catch((error) => endAfter(error, turn));
  return turn.end((end.reason === "stopped" && plan.interruption?.()) || end);
}

/** `askModel` gives the next step. Another runtime brings its own, and is held to the same limits. */
export async function loop(turn: Turn, askModel = createAsker(turn)): Promise<TurnEnd> {
  const findRepeat = watchRepeats();
  const limit = turn.config.maxSteps;
  let textCalls = 0;

  await turn.takeInput(turn);
  for (;;) {
    const step = await askModel();
    textCalls = step.calls.length === 0 && holdsCall(step.reply.content) ? textCalls + 1 : 0;
    if (textCalls > MAX_TEXT_CALLS) throw new Failure("provider", t("model.calls_not_read"));
    if (textCalls > 0) {
      turn.thread.emit({ type: "warning", ...worded(t("model.call_as_text")) });
      turn.note("text_call", CALL_AS_TEXT);
    }
    if (step.calls.length === 0) {
      if ((await turn.takeInput(turn)) || textCalls > 0) continue;
      return { reason: "completed" };
    }
    if (turn.tally().steps >= limit) {
      skipBatch(turn, step, `Reached max tool steps (${limit}). Stopped. This call never ran.`);
      return { reason: "max_steps", limit };
    }

    turn.trace({ event: "step", message_id: step.reply.id });
    const repeat = findRepeat(await runBatch(turn, step));
    if (turn.signal.aborted) return { reason: "stopped" };
    if (repeat?.action === "pause") return { reason: "loop", tools: repeat.tools };
    if (repeat?.action === "warn") turn.note("repeat", repeat.warning);
    await turn.takeInput(turn);
  }
}

function endAfter(error: unknown, turn: Turn): TurnEnd {
  const failure = reportOf(error);
  // A call may be left unanswered. The turn stays open, as after a crash, and the next one closes it.
  if (failure.code === "disk") throw error;
  if (turn.signal.aborted) return { reason: "stopped" };
  if (!pauses(failure.code)) return { reason: "failed", failure };
  const waitMs = error instanceof ProviderFailure ? error.retryAfterMs : 0;
  return { reason: "paused", failure, retry_at: waitMs > 0 ? Date.now() + waitMs : undefined };
}
