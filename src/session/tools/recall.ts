import * as z from "zod";
import type { Message, ToolMessage } from "../../protocol/index.ts";
import { blocksOf, callIdOf, callsOf, Failure, lineOf, reasoningIn } from "../../protocol/index.ts";
import { linesNear, wholeRecords } from "../../system/index.ts";
import { ledgerPath, readLedgerBackwards } from "../ledger/ledger.ts";
import { wholeText } from "../ledger/outputs.ts";
import type { Thread } from "../ledger/thread.ts";
import { argumentsOf, hideBounds } from "./input.ts";
import { defineTool, type Tool } from "./tool.ts";

const FOOTER_CHARS = 160;
const CHARS_AROUND_A_HIT = 250;
const HITS_A_MESSAGE = 3;

const input = argumentsOf({
  query: hideBounds(z.string().trim().min(1)),
  offset: hideBounds(z.int().nonnegative()).optional().describe("Character of the message to start from"),
});

export function recallTool(thread: Thread): Tool {
  return defineTool({
    name: "recall",
    description:
      'Get back what was left out of your context: earlier messages, old tool results, the middle of long output. `query` is a message id such as "m12" to read it, or words to search for.',
    input,
    effect: () => ({ class: "read" }),
    run({ query, offset = 0 }, { config }) {
      const limit = Math.max(config.maxToolOutputChars - FOOTER_CHARS, FOOTER_CHARS);
      const isId = /^m\d+$/.test(query);
      return {
        text: isId ? readMessage(thread, query, offset, limit) : search(thread, query, limit, config.maxSearchResults),
      };
    },
  });
}

function readMessage(thread: Thread, id: string, offset: number, limit: number): string {
  const message = findMessage(thread.folder, id);
  if (!message) throw new Failure("not_found", `There is no message ${id}. Search with words instead.`);
  const text = textOf(thread, message);
  if (offset > text.length) throw new Failure("bad_input", `${id} has only ${text.length} characters.`);
  const end = offset + limit;
  const footer =
    end < text.length ? `\n[Characters ${offset} to ${end} of ${text.length}. Pass offset ${end} for more.]` : "";
  return text.slice(offset, end) + footer;
}

function findMessage(folder: string, id: string): Message | undefined {
  const isPast = (message: Message): boolean => lineOf(message.id) >= lineOf(id);
  for (const message of wholeRecords(linesNear(ledgerPath(folder, "messages"), isPast)))
    if (isPast(message)) return message.id === id ? message : undefined;
  return undefined;
}

/** With a reply's reasoning, which may be all that it noted, and without its calls of `recall`. */
function textOf({ folder }: Thread, message: Message): string {
  if (message.role !== "assistant") return wholeText(folder, message);
  const calls = callsOf(message).flatMap(({ name, arguments: args }) => (name === "recall" ? [] : `${name} ${args}`));
  return [message.content, ...calls, reasoningIn(blocksOf(message))].filter(Boolean).join("\n");
}

function search(thread: Thread, query: string, limit: number, maxHits: number): string {
  const hits: string[] = [];
  let chars = 0;
  for (const hit of hitsOf(thread, query)) {
    chars += hit.length + 2;
    if (hits.length > 0 && (hits.length === maxHits || chars > limit))
      return `${hits.join("\n\n")}\n\n[There are more matches. Use other words.]`;
    hits.push(hit);
  }
  return hits.join("\n\n") || `Nothing in this session matches "${query}".`;
}

/**
 * Messages with the phrase, then those with all of its words. If no result or message of the person's has them all,
 * also those with some, the most first: the model's own mention of what it looks for must not hide the rest.
 */
function* hitsOf(thread: Thread, query: string): Generator<string> {
  const escaped = query.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const phrase = new RegExp(escaped.join("\\s+"), "gi");
  const words = escaped.map((word) => new RegExp(word, "gi"));
  const others: { id: string; found: RegExp[] }[] = [];
  let isFound = false;

  for (const message of searchOrder(thread)) {
    const text = textOf(thread, message);
    const found = words.filter((word) => text.search(word) >= 0);
    isFound ||= found.length === words.length && message.role !== "assistant";
    if (found.length === words.length && text.search(phrase) >= 0) yield* excerpts(message, text, [phrase]);
    else if (found.length > 0) others.push({ id: message.id, found });
  }
  const least = isFound ? words.length : Math.ceil(words.length / 2);
  for (const { id, found } of others.sort((a, b) => b.found.length - a.found.length)) {
    const message = found.length >= least && findMessage(thread.folder, id);
    if (message) yield* excerpts(message, textOf(thread, message), found);
  }
}

/** The person's words first, since they are the likeliest to be wanted; then the rest, newest first, but what was recalled. */
function* searchOrder({ folder, history }: Thread): Generator<Message> {
  yield* history.filter(({ role }) => role === "user").reverse();
  let results: ToolMessage[] = [];
  for (const message of wholeRecords(readLedgerBackwards(folder, "messages"))) {
    if (message.role === "tool") results.push(message);
    if (message.role !== "assistant") continue;
    const recalls = callsOf(message).flatMap(({ id, name }) => (name === "recall" ? id : []));
    yield* results.filter((result) => !recalls.includes(callIdOf(result)));
    yield message;
    results = [];
  }
}

/** Each word's first place comes before any word's second, so that a common word does not crowd out a rare one. */
function* excerpts({ id, role }: Message, text: string, patterns: RegExp[]): Generator<string> {
  const spans: [number, number][] = [];
  const places = patterns.map((pattern) => [...text.matchAll(pattern)]);
  for (const match of [...places.flatMap((matches) => matches.slice(0, 1)), ...places.flat()]) {
    if (spans.some(([start, end]) => match.index >= start && match.index < end)) continue;
    const start = Math.max(0, match.index - CHARS_AROUND_A_HIT);
    const end = match.index + match[0].length + CHARS_AROUND_A_HIT;
    yield `${id} (${role}, offset ${start} of ${text.length}):\n${text.slice(start, end).toWellFormed()}`;
    if (spans.push([start, end]) === HITS_A_MESSAGE) return;
  }
}
