import type { SessionEvent, TurnEnd } from "../../protocol/index.ts";
import {
  callIdOf,
  callsOf,
  causeOf,
  type Dispatch,
  Failure,
  reportOf,
  SUBAGENT_ROUNDS,
  type Subagent,
  t,
  worded,
} from "../../protocol/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { readLedger } from "../ledger/ledger.ts";
import type { Store } from "../ledger/store.ts";
import { advanceTally, EMPTY_TALLY } from "../ledger/tally.ts";
import { openThread } from "../ledger/thread.ts";
import type { TurnCheckpoints } from "../turn-checkpoints.ts";
import { RECEIPT_PREFIX, reportOn } from "./receipt.ts";
import { readSubagents, roundsLeft, stateAfter, threadFolder, writeSubagent } from "./records.ts";
import { type ParentContext, runSubagent } from "./run.ts";

/** A session's subagents. */
export type Subagents = {
  list(): Subagent[];
  /** Resolves to its report when it ends. A deferred one's report also goes to the inbox. */
  start(dispatch: Dispatch, parent: ParentContext): Promise<Ended>;
  /** Starts again those that a crash cut short. Their callers are gone, so all of them report to the inbox. */
  resume(parent: ParentContext & { checkpoints: TurnCheckpoints }): void;
  stop(id: string): void;
  /** Resolves when one of the running subagents ends. Undefined if none runs. */
  nextEnd(): Promise<unknown> | undefined;
  /** Suspends those that run, to resume when the session next does. */
  close(): Promise<void>;
};

export type Ended = { report: string; subagent: Subagent };

const MAX_RUNNING = 16;

export function createSubagents(store: Store, sessionId: string): Subagents {
  const { thread: parentThread, inbox, tasks } = store;
  const { folder, emit } = parentThread;
  const subagents = new Map(readSubagents(folder).map((subagent) => [subagent.id, subagent]));
  const running = new Map<string, { stopper: AbortController; ended: Promise<unknown> }>();
  let closing = false;

  function show(subagent: Subagent): Subagent {
    subagents.set(subagent.id, subagent);
    emit({ type: "subagent", subagent });
    return subagent;
  }

  async function work(subagent: Subagent, parent: ParentContext, signal: AbortSignal): Promise<Ended> {
    const { id } = subagent;
    const thread = openThread(threadFolder(folder, id), sessionId, (event: SessionEvent) => {
      emit({ type: "thread", thread_id: id, event });
      if (event.type === "trace" && event.trace.event === "step") show(progress("running"));
    });
    const progress = (state: Subagent["state"]): Subagent => ({
      ...subagent,
      state,
      rounds_left: roundsLeft(subagent, thread.history),
    });

    try {
      show(progress("running"));
      const end = await runSubagent(subagent, thread, parent, signal).catch(
        (error): TurnEnd => ({ reason: "failed", failure: reportOf(error) }),
      );
      const suspended = closing && end.reason === "stopped" && subagent.delivery === "deferred";
      return {
        report: reportOn(subagent, end, thread.history),
        subagent: progress(suspended ? "suspended" : stateAfter(end)),
      };
    } finally {
      thread.close();
    }
  }

  /**
   * The receipt is queued before the record is updated. After a crash between the two this runs again, and finds the
   * receipt.
   */
  function finish({ report, subagent }: Ended): void {
    const { id, state } = subagent;
    if (state !== "suspended") {
      if (subagent.delivery === "deferred" && !hasReceipt(folder, id)) {
        const quiet = state === "stopped" || undefined;
        inbox.enqueue({ text: RECEIPT_PREFIX + report, author: "subagent", delivery: "steer", subagent_id: id, quiet });
      }
      tasks.release(id);
      writeSubagent(folder, subagent);
      const { usage } = [...wholeRecords(readLedger(threadFolder(folder, id), "trace"))].reduce(
        advanceTally,
        EMPTY_TALLY,
      );
      parentThread.trace({ event: "subagent", subagent_id: id, state, usage });
    }
  }

  function launch(subagent: Subagent, parent: ParentContext): Promise<Ended> {
    const stopper = new AbortController();
    let last: Subagent = { ...subagent, state: "suspended" };
    const done = parent
      .hold(() => work(subagent, parent, stopper.signal))
      .then((ended) => {
        finish(ended);
        last = ended.subagent;
        return ended;
      })
      .finally(() => {
        running.delete(subagent.id);
        show(last);
      });
    const ended = done.catch((error) =>
      emit({ type: "warning", ...worded(t("session.subagent_suspended", { id: subagent.id, cause: causeOf(error) })) }),
    );
    running.set(subagent.id, { stopper, ended });
    return done;
  }

  return {
    list: () => [...subagents.values()],
    start(dispatch, parent) {
      if (running.size >= MAX_RUNNING)
        throw new Failure("refused", `${MAX_RUNNING} subagents are running already. Wait for one to end.`);
      const subagent: Subagent = { ...dispatch, state: "suspended", rounds_left: SUBAGENT_ROUNDS[dispatch.type] };
      writeSubagent(folder, subagent);
      return launch(subagent, parent);
    },
    resume(parent) {
      // What one writes belongs to the turn that started it, whose summary lists it and whose undo takes it back.
      const reopened = new Map<string, TurnCheckpoints>();
      for (const subagent of subagents.values()) {
        if (running.has(subagent.id) || !owesReport(subagent, store)) continue;
        const deferred: Subagent = { ...subagent, delivery: "deferred", state: "suspended" };
        writeSubagent(folder, deferred);
        const turnId = startingTurn(subagent, store);
        const checkpoints = turnId ? (reopened.get(turnId) ?? parent.checkpoints.of(turnId)) : parent.checkpoints;
        if (turnId) reopened.set(turnId, checkpoints);
        void launch(deferred, { ...parent, checkpoint: checkpoints.around, hold: checkpoints.hold });
      }
    },
    stop: (id) => running.get(id)?.stopper.abort(),
    nextEnd: () => (running.size > 0 ? Promise.race([...running.values()].map(({ ended }) => ended)) : undefined),
    async close() {
      closing = true;
      const all = [...running.values()];
      for (const { stopper } of all) stopper.abort();
      await Promise.all(all.map(({ ended }) => ended));
    },
  };
}

function startingTurn({ call_id }: Subagent, { thread }: Store): string | undefined {
  for (const message of thread.wholeHistory())
    if (callsOf(message).some(({ id }) => id === call_id)) return message.turn_id;
  return undefined;
}

/**
 * Whether the parent still lacks its report. A crash can come after a joined subagent ends but before its result is
 * written.
 */
function owesReport({ state, delivery, call_id }: Subagent, { thread }: Store): boolean {
  if (state === "suspended") return true;
  if (delivery === "deferred" || state === "stopped") return false;
  const result = thread.history.findLast((message) => message.role === "tool" && callIdOf(message) === call_id);
  return result?.role === "tool" && result.synthetic === "interrupted" && !result.detail;
}

function hasReceipt(folder: string, id: string): boolean {
  return [...wholeRecords(readLedger(folder, "inbox"))].some(
    (record) => record.op === "enqueue" && record.subagent_id === id,
  );
}
