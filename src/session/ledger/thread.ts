import type { Message, MessageContent, SessionEvent, Stamp, TraceBody } from "../../protocol/index.ts";
import { callsOf, t, worded } from "../../protocol/index.ts";
import type { Line } from "../../system/index.ts";
import { resumeView } from "../context/rebuild.ts";
import type { View } from "../context/view.ts";
import { pathMapper } from "./former-paths.ts";
import { imageLoader } from "./images.ts";
import { type Ledger, ledgerPath, openLedger, readLedger } from "./ledger.ts";

/** One conversation with a model, and its three ledgers. All of its state is a fold of their records. */
export type Thread = {
  folder: string;
  history: readonly Message[];
  /** The ids of all calls so far. */
  callIds: ReadonlySet<string>;
  /** The digests of the files as the model last saw them. */
  seen: ReadonlyMap<string, string>;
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

/** `lines` are those of its `messages.jsonl`, for a caller that has read them already. */
export function openThread(
  folder: string,
  sessionId: string,
  emit: (event: SessionEvent) => void,
  lines: Iterable<Line<Message>> = readLedger(folder, "messages"),
): Thread {
  const history: Message[] = [];
  const callIds = new Set<string>();
  const seen = new Map<string, string>();

  function remember(message: Message, currentPath = (path: string) => path): void {
    history.push(message);
    for (const call of callsOf(message)) callIds.add(call.id);
    if (message.role === "tool")
      for (const [path, digest] of Object.entries(message.seen ?? {})) seen.set(currentPath(path), digest);
  }

  const messages = openLedger(folder, "messages");
  const traces = openLedger(folder, "trace");
  const contexts = openLedger(folder, "context");
  const ledgers = [traces, messages, contexts];

  const currentPath = pathMapper(folder);
  let broken = 0;
  for (const line of lines) {
    if (line.state === "whole") remember(line.record, currentPath);
    else broken++;
  }
  if (broken > 0) {
    const path = ledgerPath(folder, "messages");
    const skipped =
      broken === 1 ? t("session.skipped_record", { path }) : t("session.skipped_records", { path, count: broken });
    emit({ type: "warning", ...worded(skipped) });
  }

  return {
    folder,
    history,
    callIds,
    seen,
    view: resumeView(folder, history, imageLoader(folder)),
    contexts,
    nextMessageId: messages.nextId,
    say(turnId, traceId, body) {
      const message = messages.append({ session_id: sessionId, turn_id: turnId, trace_id: traceId, ...body });
      remember(message);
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
    },
  };
}
