import { setImmediate } from "node:timers/promises";
import type { Found, Message, Subagent } from "../../protocol/index.ts";
import { callIdOf, callsOf, loadMarkdownReader } from "../../protocol/index.ts";
import { ledgerPath, readSubagents, threadFolder } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import { createFinder } from "./find.ts";
import { argumentsOf, type LineFilter, mayShow, resultTexts, shownTexts } from "./shown.ts";

/** What a subagent's row shows and may hold the query, by the id of its call. Its report has none. */
type Shown = { thread: string; texts: Map<string | undefined, string[]> };

const DISPATCH = Buffer.from('"name":"subagent"');

/** Searches all that the conversation can show. A match in a subagent counts at the message that started it. */
export async function findInConversation(folder: string, query: string): Promise<Found> {
  const { found, look } = createFinder(query);
  const mayMatch = mayShow(query);
  const read = await loadMarkdownReader();
  const dispatched = new Map<string, Shown>();
  for (const subagent of readSubagents(folder)) {
    const shown = await shownOf(folder, subagent, mayMatch);
    if (shown.texts.size > 0) dispatched.set(subagent.call_id, shown);
    await setImmediate();
  }

  const received = new Set<string>();
  const mayMatter: LineFilter = (line) => mayMatch(line) || (dispatched.size > 0 && line.includes(DISPATCH));
  await scanRecords<Message>(ledgerPath(folder, "messages"), mayMatter, (message) => {
    look(message.id, shownTexts(message, read));
    if (message.role === "user" && message.subagent_id && found.hits.at(-1)?.id === message.id)
      received.add(message.subagent_id);
    for (const { id: dispatch } of callsOf(message)) {
      const shown = dispatched.get(dispatch);
      if (!shown) continue;
      for (const [call, texts] of shown.texts) look(message.id, texts, { dispatch, thread: shown.thread, call });
    }
  });
  // A deferred report counts under its subagent only until its receipt repeats it.
  const hits = found.hits.filter(({ within }) => !within || within.call || !received.has(within.thread));
  return { hits, total: hits.reduce((sum, { count }) => sum + count, 0) };
}

async function shownOf(folder: string, { id, delivery }: Subagent, mayMatch: LineFilter): Promise<Shown> {
  const texts: Shown["texts"] = new Map();
  await scanRecords<Message>(ledgerPath(threadFolder(folder, id), "messages"), mayMatch, (message) => {
    for (const call of callsOf(message)) texts.set(call.id, argumentsOf(call));
    if (message.role === "tool") {
      texts.set(callIdOf(message), [...(texts.get(callIdOf(message)) ?? []), ...resultTexts(message)]);
    }
    // A joined subagent's report is the result of its dispatch, and is counted there.
    const isReport = message.role === "assistant" && callsOf(message).length === 0 && delivery === "deferred";
    if (isReport) texts.set(undefined, [message.content]);
  });
  return { thread: id, texts };
}
