import type { LedgerKind, Message, Stamp } from "../../protocol/index.ts";
import {
  ASKED_CHARS,
  type Asked,
  type Found,
  loadMarkdownReader,
  occurrencesOf,
  splitFiles,
  type Within,
} from "../../protocol/index.ts";
import { ledgerPath, startOf } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import { mayHold, mayShow, saidTexts } from "./shown.ts";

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

function isAsked(message: Message): boolean {
  return message.role === "user" && message.author === "person";
}

export function askedTexts(message: Message): string[] {
  return isAsked(message) ? [splitFiles(message.content).words] : [];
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
      if (isAsked(message)) asked.push({ id: message.id, at: message.at, text: startOf(message.content, ASKED_CHARS) });
    },
  );
  return asked;
}

/** The latest message that shows the query among its `textsOf`. `text` is all of those, and `at` the place in it. */
export async function latestShowing(
  folder: string,
  query: string,
  textsOf: typeof saidTexts,
): Promise<{ id: string; text: string; at: number } | undefined> {
  const candidates: Message[] = [];
  await scanRecords<Message>(ledgerPath(folder, "messages"), mayShow(query), (message) => candidates.push(message));
  const read = await loadMarkdownReader();
  for (const message of candidates.reverse()) {
    const text = textsOf(message, read).join("\n");
    const at = text.search(occurrencesOf(query));
    if (at >= 0) return { id: message.id, text, at };
  }
  return undefined;
}

/** Where the person or the model last said this. */
export async function latestMention(
  folder: string,
  query: string,
): Promise<{ message_id: string; excerpt: string } | undefined> {
  const found = await latestShowing(folder, query, saidTexts);
  if (!found) return undefined;
  const start = Math.max(0, found.at - EXCERPT_BEFORE);
  const excerpt = found.text
    .slice(start, start + EXCERPT_CHARS)
    .toWellFormed()
    .trim();
  return { message_id: found.id, excerpt: `${start > 0 ? "…" : ""}${excerpt.replace(/\s+/g, " ")}` };
}
