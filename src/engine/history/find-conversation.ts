import { setImmediate } from "node:timers/promises";
import type { Found, Message, Subagent } from "../../protocol/index.ts";
import { blocksOf, callIdOf, callsOf, reasoningIn, type ToolCall } from "../../protocol/index.ts";
import { ledgerPath, readSubagents, threadFolder } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import { createFinder, mayHold } from "./find.ts";

/** What a subagent's row shows and may hold the query, by the id of its call. Its report has none. */
type Shown = { thread: string; texts: Map<string | undefined, string[]> };
type Filter = (line: Buffer) => boolean;

const DISPATCH = Buffer.from('"name":"subagent"');

/** Searches all that the conversation can show. A match in a subagent counts at the message that started it. */
export async function findInConversation(folder: string, query: string): Promise<Found> {
  const { found, look } = createFinder(query);
  const mayMatch = mayHold(query);
  const dispatched = new Map<string, Shown>();
  for (const subagent of readSubagents(folder)) {
    const shown = await shownOf(folder, subagent, mayMatch);
    if (shown.texts.size > 0) dispatched.set(subagent.call_id, shown);
    await setImmediate();
  }

  const mayMatter: Filter = (line) => mayMatch(line) || (dispatched.size > 0 && line.includes(DISPATCH));
  await scanRecords<Message>(ledgerPath(folder, "messages"), mayMatter, (message) => {
    look(message.id, shownTexts(message));
    for (const { id: dispatch } of callsOf(message)) {
      const shown = dispatched.get(dispatch);
      if (!shown) continue;
      for (const [call, texts] of shown.texts) look(message.id, texts, { dispatch, thread: shown.thread, call });
    }
  });
  return found;
}

async function shownOf(folder: string, { id, delivery }: Subagent, mayMatch: Filter): Promise<Shown> {
  const texts: Shown["texts"] = new Map();
  await scanRecords<Message>(ledgerPath(threadFolder(folder, id), "messages"), mayMatch, (message) => {
    for (const call of callsOf(message)) texts.set(call.id, argumentsOf(call));
    if (message.role === "tool") {
      texts.set(callIdOf(message), [...(texts.get(callIdOf(message)) ?? []), message.content]);
    }
    // A joined subagent's report is the result of its dispatch, and is counted there.
    const isReport = message.role === "assistant" && callsOf(message).length === 0 && delivery === "deferred";
    if (isReport) texts.set(undefined, [message.content]);
  });
  return { thread: id, texts };
}

function shownTexts(message: Message): string[] {
  if (message.role !== "assistant") return [message.content];
  return [reasoningIn(blocksOf(message)), message.content, ...callsOf(message).flatMap(argumentsOf)];
}

function argumentsOf(call: ToolCall): string[] {
  return valuesOf(JSON.parse(call.arguments));
}

function valuesOf(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesOf) : [String(value)];
}
