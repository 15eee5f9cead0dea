import { maskAnywhere } from "../../../policy/index.ts";
import type { Block, InputOrigin, MessageContent, Tally, TraceEvent, TurnEnd, Usage } from "../../../protocol/index.ts";
import { addUsage, storedReply, storedResult, type Text, t, worded } from "../../../protocol/index.ts";
import { wholeRecords, withoutKeys } from "../../../system/index.ts";
import { readLedger } from "../../ledger/ledger.ts";
import { advanceTally, EMPTY_TALLY } from "../../ledger/tally.ts";
import type { Thread } from "../../ledger/thread.ts";

/** Something that a host said or did. Its `id` is unique within its turn. A call is given again once it has its result. */
export type HostItem = { id: string } & (
  | { kind: "person"; text: string; input?: { id: string; origin: InputOrigin } }
  | { kind: "answer" | "thought"; text: string }
  | { kind: "call"; name: string; input: object; result?: { text: string; failed: boolean } }
);

/**
 * Writes a host's conversation into the session's ledgers. What is already there is skipped, so a link can give the
 * host's whole history each time that it connects. Turns go by the host's ids, and one is open at a time.
 */
export type Recorder = {
  begin(turn: string): void;
  record(turn: string, item: HostItem): void;
  /** Part of the answer `item`, on its way. */
  stream(turn: string, item: string, text: string): void;
  count(usage: Usage): void;
  end(turn: string, end: TurnEnd): void;
  /** Closes the open turn, whose end we will not see. It is opened again if more of it turns up. */
  suspend(why?: Text): void;
  warn(text: Text): void;
};

type OpenTurn = { id: string; start: { id: string; at: number }; tally: Tally; draft?: { item: string; text: string } };

export function createRecorder(thread: Thread, model: string): Recorder {
  const recorded = new Set(thread.history.map(({ host_id }) => host_id));
  const ended = endedTurns(thread.folder);
  let open: OpenTurn | undefined;

  function begin(id: string): OpenTurn {
    if (open?.id === id) return open;
    suspend();
    open = { id, start: thread.trace({ turn_id: id, event: "turn_start", model }), tally: EMPTY_TALLY };
    return open;
  }

  function trace(turn: OpenTurn, event: TraceEvent): string {
    turn.tally = advanceTally(turn.tally, event);
    return thread.trace({ turn_id: turn.id, ...event }).id;
  }

  function say(turn: string, traceId: string, host_id: string, content: MessageContent): string {
    const { id } = thread.say(turn, traceId, { ...content, content: masked(content.content), host_id });
    recorded.add(host_id);
    return id;
  }

  const reply = (block: Block): MessageContent => ({ role: "assistant", model, ...storedReply([block]) });

  /** A host sends no end for an answer that was cut short. */
  function keepDraft(turn: OpenTurn): void {
    if (!turn.draft) return;
    const { item, text } = turn.draft;
    turn.draft = undefined;
    const content = { role: "assistant", model, content: text, unfinished: true } as const;
    say(turn.id, trace(turn, { event: "host_reply" }), `${turn.id}/${item}/cut`, content);
  }

  function recordText(turn: OpenTurn, key: string, item: Exclude<HostItem, { kind: "call" }>): void {
    if (turn.draft?.item === item.id) turn.draft = undefined;
    keepDraft(turn);
    if (item.kind === "person") {
      const { id: inbox_id, origin = "host" } = item.input ?? {};
      say(turn.id, turn.start.id, key, { role: "user", author: "person", content: item.text, origin, inbox_id });
    } else {
      const block: Block = { type: item.kind === "answer" ? "text" : "reasoning", text: masked(item.text) };
      say(turn.id, trace(turn, { event: "host_reply" }), key, reply(block));
    }
  }

  function recordCall(turn: OpenTurn, id: string, { name, input }: HostItem & { kind: "call" }): void {
    const args = JSON.stringify(input, (_, value) => (typeof value === "string" ? masked(value) : value));
    const message_id = say(turn.id, turn.start.id, id, reply({ type: "call", call: { id, name, arguments: args } }));
    trace(turn, { event: "step", message_id });
    trace(turn, { event: "tool_call", message_id, call_id: id, name, class: "write" });
  }

  function record(turn: string, item: HostItem): void {
    const key = `${turn}/${item.id}`;
    if (!recorded.has(key) && !ended.has(turn)) {
      if (item.kind === "call") recordCall(begin(turn), key, item);
      else recordText(begin(turn), key, item);
    }
    if (item.kind !== "call" || !item.result || recorded.has(`${key}/result`)) return;
    // A command can outlast its turn, which its result does not open again.
    const call = thread.history.findLast(({ host_id }) => host_id === key);
    const { text, failed } = item.result;
    if (call) say(turn, call.trace_id, `${key}/result`, { role: "tool", ...storedResult(key, text), is_error: failed });
  }

  function close(turn: OpenTurn, end: TurnEnd): void {
    keepDraft(turn);
    open = undefined;
    const through = thread.history.at(-1)?.id;
    trace(turn, { event: "done", ...end, ...turn.tally, through, ms: Date.now() - turn.start.at });
  }

  function suspend(why = t("attached.turn_unseen")): void {
    if (open) close(open, { reason: "paused", failure: { code: "unavailable", ...worded(why) } });
  }

  return {
    record,
    suspend,
    begin: (turn) => void (ended.has(turn) || begin(turn)),
    stream(id, item, text) {
      if (ended.has(id) || recorded.has(`${id}/${item}`)) return;
      const turn = begin(id);
      if (turn.draft?.item !== item) keepDraft(turn);
      turn.draft = { item, text: (turn.draft?.text ?? "") + text };
      thread.emit({ type: "delta", kind: "text", text });
    },
    count(usage) {
      if (open) open.tally = { ...open.tally, usage: addUsage(open.tally.usage, usage) };
    },
    end(turn, end) {
      if (ended.has(turn)) return;
      close(begin(turn), end);
      ended.add(turn);
    },
    warn: (text) => thread.emit({ type: "warning", ...worded(text) }),
  };
}

function endedTurns(folder: string): Set<string | undefined> {
  const ended = new Set<string | undefined>();
  for (const trace of wholeRecords(readLedger(folder, "trace"))) {
    if (trace.event === "done" && trace.reason !== "paused" && trace.reason !== "crashed") ended.add(trace.turn_id);
  }
  return ended;
}

/** A host reads files that Longhaul does not mask. */
function masked(text: string): string {
  return maskAnywhere(withoutKeys(text)).toWellFormed();
}
