import { type Chat, type ChatOutcome, endingOf } from "../../goals/index.ts";
import type { EngineEvent } from "../../protocol/index.ts";
import {
  callsOf,
  type Done,
  type HostStatus,
  type InboxRecord,
  type Message,
  UNANSWERED,
} from "../../protocol/index.ts";
import { ledgerPath } from "../../session/index.ts";
import { scanRecords, unlessAborted } from "../../system/index.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";

/** A session of ours, entered by the same inbox as the window's messages. Its ledgers are the only state. */
export function sessionChat(
  { bus, catalog, workspaces, writers, turns }: Pick<Sessions, "bus" | "catalog" | "workspaces" | "writers" | "turns">,
  workspace: string,
  name: string,
): Chat {
  const id = sessionId(workspace, name);

  async function recordsWith<Row>(
    ledger: "inbox" | "messages" | "trace",
    field: string,
    value: string,
  ): Promise<Row[]> {
    if (!workspaces.entries().some(({ path }) => path === workspace)) {
      workspaces.add(workspace);
      await catalog.refresh();
    }
    const needle = Buffer.from(`"${field}":${JSON.stringify(value)}`);
    const found: Row[] = [];
    const path = ledgerPath(catalog.folderOf(id), ledger);
    await scanRecords<Row>(
      path,
      (line) => line.includes(needle),
      (record) => found.push(record),
    );
    return found;
  }

  async function inputOf(key: string): Promise<string | undefined> {
    return (await recordsWith<InboxRecord>("inbox", "key", key))[0]?.id;
  }

  const cancel = (input: string): Promise<boolean> => writers.use(id, (session) => session.cancel(input));

  /** How a message's turn ended. If it was paused, and the next took it up with no new input, how that one did. */
  async function endOf({ turn_id }: Message): Promise<Done | undefined> {
    const ends = await recordsWith<Done>("trace", "event", "done");
    let at = ends.findIndex((end) => end.turn_id === turn_id);
    while (ends[at]?.reason === "paused") {
      const next = ends[at + 1]?.turn_id;
      if (!next || (await recordsWith<Message>("messages", "turn_id", next)).some((one) => "inbox_id" in one)) break;
      at++;
    }
    return ends[at];
  }

  /** Undefined while it is still to come. */
  async function outcomeNow(input: string, until: "answer" | "end"): Promise<ChatOutcome | undefined> {
    const [wasIdle, wasRetrying, failure] = [
      turns.activityOf(id) === undefined,
      turns.isRetrying(id),
      turns.failureOf(id),
    ];
    const [asked] = await recordsWith<Message>("messages", "inbox_id", input);
    const last = (await recordsWith<InboxRecord>("inbox", "input_id", input)).at(-1);
    if (last?.op === "status") return outcomeAtHost(input, last.status, last.at);
    if (last?.op === "cancel") return { kind: "withdrawn" };
    // A run that fails before it takes the message leaves it in a queue that nothing works on.
    if (!asked) return failure && (await cancel(input)) ? { kind: "failed", failure } : undefined;

    const done = await endOf(asked);
    if (done?.reason === "paused" && (wasRetrying || turns.isRetrying(id))) return undefined;
    if (until === "end" && !done && !wasIdle) return undefined;
    const turn = await recordsWith<Message>("messages", "turn_id", done?.turn_id ?? asked.turn_id);
    const answer = turn.slice(turn.findIndex((message) => message.id === asked.id) + 1).find(isAnswer);
    if (answer && (until === "answer" || done?.reason === "completed")) {
      return { kind: "answered", id: answer.id, text: answer.content };
    }
    if (done) return unanswered(done);
    return wasIdle ? { kind: "failed", failure } : undefined;
  }

  function mayAnswer(event: EngineEvent): boolean {
    if (event.type === "session") return event.summary.id === id && turns.activityOf(id) === undefined;
    if (!("session" in event) || event.session !== id) return false;
    if (event.type === "message") return isAnswer(event.message);
    if (event.type === "trace") return event.trace.event === "done";
    return event.type === "live"
      ? "queued" in event.change
      : event.type === "outdated" || event.type === "session_removed";
  }

  return {
    async send({ text, ...options }) {
      const earlier = await inputOf(options.key);
      if (!earlier) return void (await turns.send(id, text, () => options));
      await writers.use(id, async (session) => {
        if (session.pending().some((pending) => pending.id === earlier)) await turns.start(id);
      });
    },
    async withdraw(key) {
      const input = await inputOf(key);
      return input === undefined || cancel(input);
    },
    async outcomeOf(key, until, signal) {
      const input = await inputOf(key);
      if (!input) return { kind: "withdrawn" };
      let wake: ((value?: unknown) => void) | undefined;
      const unsubscribe = bus.subscribe((event) => mayAnswer(event) && wake?.());
      try {
        for (;;) {
          signal.throwIfAborted();
          const woken = new Promise((resolve) => {
            wake = resolve;
          });
          const outcome = await outcomeNow(input, until);
          if (outcome) return outcome;
          await unlessAborted(woken, signal);
        }
      } finally {
        unsubscribe();
      }
    },
  };
}

function unanswered(done: Done): ChatOutcome {
  if (done.reason === "stopped") return { kind: "stopped", at: done.at };
  const ending = endingOf(done);
  if (ending.reason === "limit") return { kind: "limit", why: ending.why };
  return "failure" in done ? { kind: "failed", failure: done.failure, retry_at: done.retry_at } : { kind: "failed" };
}

function outcomeAtHost(input: string, { state, turn, reply }: HostStatus, at: number): ChatOutcome | undefined {
  if (UNANSWERED.includes(state)) return undefined;
  if (state === "dead_letter") return { kind: "withdrawn" };
  if (state === "interrupted") return { kind: "stopped", at };
  if (state === "completed") return { kind: "answered", id: turn ?? input, text: reply ?? "" };
  return { kind: "failed", failure: reply ? { code: "provider", message: reply } : undefined };
}

function isAnswer(message: Message): boolean {
  return message.role === "assistant" && callsOf(message).length === 0 && !message.unfinished;
}
