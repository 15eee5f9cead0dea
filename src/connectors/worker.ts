import type { FailureReport } from "../protocol/index.ts";
import { t, worded } from "../protocol/index.ts";
import { syncCards } from "./cards.ts";
import type { Context } from "./context.ts";
import { CLOCK_SLACK_MS } from "./contract.ts";
import { capture, commitCursor } from "./ingress/capture.ts";
import { reportDeadLetters } from "./ingress/dead-letters.ts";
import { deliverNext } from "./ingress/deliver.ts";
import { settleNext } from "./ingress/settle.ts";
import { type Loop, type Step, startLoop } from "./loop.ts";
import { changeConnection, changeEvent, connectionOf, PENDING } from "./store.ts";

/** Carries one connection's events through the lifecycle. Each of its loops reads what to do next from the store. */
export type Worker = {
  wake(): void;
  /** Reads what may have been missed, and tries again whatever was held up. */
  catchUp(): void;
  isCaughtUp(): boolean;
  problem(): FailureReport | undefined;
  close(): Promise<void>;
};

const CUT_SHORT: FailureReport = {
  code: "too_large",
  ...worded(t("lark.catch_up_cut_short")),
};

export function startWorker(context: Context, id: string): Worker {
  const { store } = context;
  const closer = new AbortController();
  const start = (step: Step): Loop => startLoop(step, closer.signal, () => context.changed(id));
  /** Catching up is due while these differ. */
  const rounds = { wanted: 0, done: 0 };
  let pollAt: number | false = false;
  let cutShort = false;

  async function readHistory(): Promise<number | false> {
    const { wanted } = rounds;
    const startedAt = Date.now();
    if (wanted === rounds.done && !(pollAt && pollAt <= startedAt)) return pollAt;
    const connection = connectionOf(store, id);
    const { catchUp, pollMs } = context.connectorOf(connection);
    const found = await catchUp?.(connection.cursor, connection.threads);
    // A comment is read against the document as it now stands. If that fails, `checked_at` shows it.
    if (connection.source.kind === "comments") await context.checkMaterials(connection.goal).catch(() => {});
    if (found) {
      store.transaction(() => {
        // Each catch-up lists the comments anew, so those that were solved or deleted go.
        store.events.remove("connection = ? AND status = 'passed_over'", id);
        for (const incoming of found.events) capture(store, id, incoming, "history");
        changeConnection(store, id, () => ({ scanned: startedAt - CLOCK_SLACK_MS, caught_up_at: startedAt }));
        commitCursor(store, id);
      });
    }
    cutShort = found?.complete === false;
    rounds.done = wanted;
    pollAt = pollMs ? startedAt + pollMs : false;
    context.changed(id);
    return pollAt;
  }

  // The last process may have died before the session took these, or before their turn began.
  for (const { key } of store.events.all(`${PENDING} AND stage = 'processing'`, id)) {
    changeEvent(store, key, { handed: false });
  }

  const watch = { since: Date.now(), signal: closer.signal };
  const history = start(readHistory);
  // What was missed goes before what has come since, unless it cannot be read.
  const mayDeliver = (): boolean => rounds.wanted === rounds.done || history.problem() !== undefined;
  const loops = [
    history,
    start(async () => mayDeliver() && deliverNext(context, id)),
    start(() => settleNext(context, id, watch)),
    start(async () => (await syncCards(context, id)) || reportDeadLetters(context, id)),
  ];

  return {
    wake() {
      for (const loop of loops) loop.wake();
    },
    catchUp() {
      rounds.wanted++;
      for (const loop of loops) loop.retry();
    },
    isCaughtUp: () => rounds.done > 0 && rounds.wanted === rounds.done,
    problem: () => loops.map((loop) => loop.problem()).find(Boolean) ?? (cutShort ? CUT_SHORT : undefined),
    async close() {
      closer.abort();
      await Promise.all(loops.map(({ ended }) => ended));
    },
  };
}
