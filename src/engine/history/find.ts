import type { LedgerKind, Message, Stamp } from "../../protocol/index.ts";
import {
  ASKED_CHARS,
  type Asked,
  escapePattern,
  type Found,
  occurrencesOf,
  type Within,
} from "../../protocol/index.ts";
import { ledgerPath, startOf } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";

const EXCERPT_BEFORE = 30;
const EXCERPT_CHARS = 140;
const BY_PERSON = Buffer.from('"author":"person"');

/** Counts a query in texts, and sums the counts up by record. */
export function createFinder(query: string): {
  found: Found;
  look(id: string, texts: string[], within?: Within): void;
} {
  const pattern = occurrencesOf(query);
  const found: Found = { total: 0, hits: [] };
  return {
    found,
    look(id, texts, within) {
      const count = texts.reduce((sum, text) => sum + (text.match(pattern)?.length ?? 0), 0);
      if (count > 0) found.hits.push({ id, count, within });
      found.total += count;
    },
  };
}

export async function findIn<T extends Stamp>(
  folder: string,
  ledger: LedgerKind,
  query: string,
  textsOf: (record: T) => string[],
): Promise<Found> {
  const { found, look } = createFinder(query);
  await scanRecords<T>(ledgerPath(folder, ledger), mayHold(query), (record) => look(record.id, textsOf(record)));
  return found;
}

export function askedTexts(message: Message): string[] {
  return message.role === "user" && message.author === "person" ? [message.content] : [];
}

/** The names and values of a record's fields. */
export function fieldTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(fieldTexts);
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).flatMap(([name, inner]) => [name, ...fieldTexts(inner)]);
}

export async function questionsIn(folder: string): Promise<Asked[]> {
  const asked: Asked[] = [];
  await scanRecords<Message>(
    ledgerPath(folder, "messages"),
    (line) => line.includes(BY_PERSON),
    (message) => {
      for (const text of askedTexts(message))
        asked.push({ id: message.id, at: message.at, text: startOf(text, ASKED_CHARS) });
    },
  );
  return asked;
}

/** The latest message of the person or the model that holds the text. */
export async function latestMessageWith(folder: string, query: string): Promise<Message | undefined> {
  const pattern = firstOf(query);
  let latest: Message | undefined;
  await scanRecords<Message>(ledgerPath(folder, "messages"), mayHold(query), (message) => {
    if (message.role !== "tool" && pattern.test(message.content)) latest = message;
  });
  return latest;
}

export async function latestMention(
  folder: string,
  query: string,
): Promise<{ message_id: string; excerpt: string } | undefined> {
  const message = await latestMessageWith(folder, query);
  if (!message) return undefined;
  const start = Math.max(0, message.content.search(firstOf(query)) - EXCERPT_BEFORE);
  const excerpt = message.content.slice(start, start + EXCERPT_CHARS).toWellFormed();
  return { message_id: message.id, excerpt: `${start > 0 ? "…" : ""}${excerpt.replace(/\s+/g, " ")}` };
}

function firstOf(text: string): RegExp {
  return new RegExp(escapePattern(text), "i");
}

/** Spares parsing the lines that lack even the longest part of the query that JSON leaves as it is. */
export function mayHold(query: string): (line: Buffer) => boolean {
  const [longest = ""] = query.split(/["\\/\p{Cc}]/u).sort((a, b) => b.length - a.length);
  const pattern = firstOf(longest);
  // Some models write their calls' arguments with every character past ASCII escaped.
  if (/\P{ASCII}|[<>&]/u.test(longest)) return (line) => line.includes("\\\\u") || pattern.test(line.toString());
  return (line) => pattern.test(line.toString("latin1"));
}
