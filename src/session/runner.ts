import type { Done, QueuedInput, SessionEvent } from "../protocol/index.ts";
import { unlessAborted } from "../system/index.ts";
import { addTallies } from "./ledger/tally.ts";
import type { SendOptions, Session, TurnOptions } from "./session.ts";

/** One stretch of a session's work, from input to idle. */
export type Run = {
  /** Queued first. Without it, the run takes the input that already waits. */
  input?: SendOptions & { text: string };
  /** The first turn runs even if no input waits, going on from where the last one ended. Queued input follows it. */
  resume?: boolean;
  /** The person, settings, tools and bounds. Asked anew for each turn. */
  turnOptions(): TurnOptions | Promise<TurnOptions>;
  /**
   * What becomes of the subagents and commands that outlast a turn.
   * - `leave`: they go on. A window's session is woken later by their receipts.
   * - `await`: the run lasts until the subagents have ended and been answered, as a command line's must.
   * - `end`: the same while turns complete, and then all is ended. Nothing outlasts a goal's attempt, not even its input,
   *   and what else was sent meanwhile gets no turn under the attempt's grant.
   */
  background: "leave" | "await" | "end";
  /** Stops the run. */
  signal: AbortSignal;
  onEvent?(event: SessionEvent): void;
};

/**
 * Runs turns for as long as each completes and input waits. Every front end and every goal runs a session through this.
 * Gives the last turn's end with the totals of all, or nothing if no turn ran.
 */
export async function runUntilIdle(session: Session, run: Run): Promise<Done | undefined> {
  const { signal, background } = run;
  const input = run.input && enqueue(session, run.input, background === "end");
  const unsubscribe = run.onEvent && session.subscribe(run.onEvent);
  const stop = (): void => session.stop(signal.reason);
  signal.addEventListener("abort", stop);
  try {
    return await takeTurns(session, run);
  } finally {
    signal.removeEventListener("abort", stop);
    if (background === "end") await endAll(session, input);
    unsubscribe?.();
  }
}

async function takeTurns(
  session: Session,
  { turnOptions, resume, background, signal }: Run,
): Promise<Done | undefined> {
  let done: Done | undefined;

  function isTurnDue(): boolean {
    if (signal.aborted) return false;
    if (!done) return resume === true || hasDueInput(session);
    return done.reason === "completed" && hasDueInput(session, background === "end" ? "subagent" : undefined);
  }

  while (!signal.aborted) {
    if (isTurnDue()) {
      const options = await turnOptions();
      // The input may have been taken back meanwhile.
      if (isTurnDue()) done = withTotals(done, await session.run({ ...options, resume: resume && !done }));
      continue;
    }
    // After a stop or a limit, subagents that are awaited still finish, but their receipts wait for the person.
    const waits = background === "await" || (background === "end" && done?.reason === "completed");
    const subagentEnd = waits ? session.nextSubagentEnd() : undefined;
    if (!subagentEnd) break;
    await unlessAborted(subagentEnd, signal);
  }
  return done;
}

/** Whether input waits that is a reason to start a turn. */
export function hasDueInput(session: Session, from?: QueuedInput["author"]): boolean {
  return session.pending().some(({ quiet, author }) => !quiet && author === (from ?? author));
}

/** An attempt that a crash cut short has left its input in the queue. */
function enqueue(session: Session, { text, ...options }: NonNullable<Run["input"]>, once: boolean): QueuedInput {
  return (once && session.pending().find((input) => input.text === text)) || session.send(text, options);
}

async function endAll(session: Session, input?: QueuedInput): Promise<void> {
  if (input) session.cancel(input.id);
  for (const { id } of session.subagents()) session.stopSubagent(id);
  while (session.nextSubagentEnd()) await session.nextSubagentEnd();
  await Promise.all(session.background().map(({ id }) => session.stopBackground(id)));
}

export function withTotals(earlier: Done | undefined, next: Done): Done {
  return earlier ? { ...next, ...addTallies(earlier, next), ms: earlier.ms + next.ms } : next;
}
