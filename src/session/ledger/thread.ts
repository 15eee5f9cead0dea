import type { Message, MessageContent, SessionEvent, Stamp, TraceBody } from "../../protocol/index.ts";
import { t, worded } from "../../protocol/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { resumeView } from "../context/rebuild.ts";
import type { View } from "../context/view.ts";
import { type History, loadHistory } from "./history.ts";
import { imageLoader } from "./images.ts";
import { type Ledger, ledgerPath, openLedger, readLedger } from "./ledger.ts";

/** One conversation with a model, and its three ledgers. All of its state is a fold of their records. */
export type Thread = Pick<History, "keepOnly" | "widen"> & {
  folder: string;
  /** It has every message of the user's role, and the latest steps. A session's older steps may have been dropped. */
  history: readonly Message[];
  /** Every message, read from the ledger. */
  wholeHistory(): Iterable<Message>;
  /** The ids of all calls so far. */
  readonly callIds: ReadonlySet<string>;
  /** The digests of the files as the model last saw them. */
  readonly seen: ReadonlyMap<string, string>;
  /** What the last request held. */
  view: View | undefined;
  contexts: Ledger<"context">;
  nextMessageId(): string;
  /** Appends a message. `traceId` is the event that led to it. */
  say<Body extends MessageContent>(turnId: string, traceId: string, body: Body): Message & Body;
  trace<Body extends TraceBody>(body: Body): Stamp & Body;
  emit(event: SessionEvent): void;
  /** Makes durable the named ledger, or all three. */
  sync(only?: "messages"): void;
  /** Like `sync`, without blocking: the ledgers are flushed in parallel, and other sessions run meanwhile. */
  flush(only?: "messages"): Promise<unknown>;
  close(): void;
};

export function openThread(
  folder: string,
  sessionId: string,
  emit: (event: SessionEvent) => void,
  held: History = loadAtOnce(folder),
): Thread {
  const { messages: history, broken } = held;
  const messages = openLedger(folder, "messages");
  const traces = openLedger(folder, "trace");
  const contexts = openLedger(folder, "context");
  const ledgers = [traces, messages, contexts];

  if (broken > 0) {
    const path = ledgerPath(folder, "messages");
    const skipped =
      broken === 1 ? t("session.skipped_record", { path }) : t("session.skipped_records", { path, count: broken });
    emit({ type: "warning", ...worded(skipped) });
  }

  return {
    folder,
    history,
    wholeHistory: () => wholeRecords(readLedger(folder, "messages")),
    keepOnly: held.keepOnly,
    widen: held.widen,
    get callIds() {
      return held.known().callIds;
    },
    get seen() {
      return held.known().seen;
    },
    view: resumeView(folder, history, imageLoader(folder)),
    contexts,
    nextMessageId: messages.nextId,
    say(turnId, traceId, body) {
      const message = messages.append({ session_id: sessionId, turn_id: turnId, trace_id: traceId, ...body });
      held.add(message, messages.lastSpan());
      emit({ type: "message", message });
      return message;
    },
    trace(body) {
      const trace = traces.append(body);
      emit({ type: "trace", trace });
      return trace;
    },
    emit,
    sync(only) {
      for (const ledger of only ? [messages] : ledgers) ledger.sync();
    },
    flush: (only) => Promise.all((only ? [messages] : ledgers).map((ledger) => ledger.flush())),
    close() {
      for (const ledger of ledgers) ledger.close();
      held.save();
    },
  };
}

function loadAtOnce(folder: string): History {
  const loading = loadHistory(folder);
  for (;;) {
    const { done, value } = loading.next();
    if (done) return value;
  }
}
