import type { Chat, ChatAnswer } from "../../goals/index.ts";
import type { EngineEvent } from "../../protocol/index.ts";
import {
  callsOf,
  type HostStatus,
  type InboxRecord,
  type Message,
  type Trace,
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

  async function outcomeOf(input: string): Promise<ChatAnswer | "withdrawn" | "waiting"> {
    const wasIdle = turns.activityOf(id) === undefined;
    const [asked] = await recordsWith<Message>("messages", "inbox_id", input);
    const last = (await recordsWith<InboxRecord>("inbox", "input_id", input)).at(-1);
    if (last?.op === "status") return outcomeAtHost(input, last.status);
    if (last?.op === "cancel") return "withdrawn";
    if (!asked) return "waiting";
    const endings = await recordsWith<Trace>("trace", "event", "done");
    const turn = await recordsWith<Message>("messages", "turn_id", asked.turn_id);
    const answer = turn.slice(turn.findIndex((message) => message.id === asked.id)).find(isAnswer);
    if (answer) return { id: answer.id, text: answer.content };
    const isOver = wasIdle || endings.some(({ turn_id }) => turn_id === asked.turn_id);
    return isOver ? { id: asked.turn_id } : "waiting";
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
      return input === undefined || writers.use(id, (session) => session.cancel(input));
    },
    async answerTo(key, signal) {
      const input = await inputOf(key);
      let wake: ((value?: unknown) => void) | undefined;
      const unsubscribe = bus.subscribe((event) => mayAnswer(event) && wake?.());
      try {
        for (;;) {
          signal.throwIfAborted();
          const woken = new Promise((resolve) => {
            wake = resolve;
          });
          const outcome = input ? await outcomeOf(input) : "withdrawn";
          if (outcome !== "waiting") return outcome === "withdrawn" ? undefined : outcome;
          await unlessAborted(woken, signal);
        }
      } finally {
        unsubscribe();
      }
    },
  };
}

function outcomeAtHost(input: string, { state, turn, reply }: HostStatus): ChatAnswer | "withdrawn" | "waiting" {
  if (state === "dead_letter") return "withdrawn";
  if (UNANSWERED.includes(state)) return "waiting";
  return { id: turn ?? input, text: state === "completed" ? reply : undefined };
}

function isAnswer(message: Message): boolean {
  return message.role === "assistant" && callsOf(message).length === 0 && !message.unfinished;
}
