import * as z from "zod";
import type { Message } from "../../protocol/index.ts";
import { callIdOf, callsOf, Failure } from "../../protocol/index.ts";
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
  const message = thread.history.findLast((candidate) => candidate.id === id);
  if (!message) throw new Failure("not_found", `There is no message ${id}. Search with words instead.`);
  const text = wholeText(thread.folder, message);
  if (offset > text.length) throw new Failure("bad_input", `${id} has only ${text.length} characters.`);
  const end = offset + limit;
  const footer =
    end < text.length ? `\n[Characters ${offset} to ${end} of ${text.length}. Pass offset ${end} for more.]` : "";
  return text.slice(offset, end) + footer;
}

function search(thread: Thread, query: string, limit: number, maxHits: number): string {
  const words = query.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  // The phrase if it occurs, else any message with all of its words.
  for (const patterns of words.length > 1 ? [[words.join("\\s+")], words] : [words]) {
    const hits: string[] = [];
    let chars = 0;
    for (const hit of hitsOf(thread, patterns)) {
      chars += hit.length + 2;
      if (hits.length > 0 && (hits.length === maxHits || chars > limit))
        return `${hits.join("\n\n")}\n\n[There are more matches. Use other words.]`;
      hits.push(hit);
    }
    if (hits.length > 0) return hits.join("\n\n");
  }
  return `Nothing in this session matches "${query}".`;
}

/** The person's words first, since they are the likeliest to be wanted; then the rest, newest first. */
function* hitsOf(thread: Thread, patterns: string[]): Generator<string> {
  const [first = /$^/g, ...others] = patterns.map((pattern) => new RegExp(pattern, "gi"));
  const newestFirst = withoutRecalls(thread.history).reverse();
  const spoken = newestFirst.filter(({ role }) => role === "user");
  for (const message of [...spoken, ...newestFirst.filter(({ role }) => role !== "user")]) {
    const text = wholeText(thread.folder, message);
    if (others.every((pattern) => text.search(pattern) >= 0)) yield* excerpts(message, text, first);
  }
}

function* excerpts({ id, role }: Message, text: string, pattern: RegExp): Generator<string> {
  let end = 0;
  let count = 0;
  for (const match of text.matchAll(pattern)) {
    if (match.index < end) continue;
    const start = Math.max(end, match.index - CHARS_AROUND_A_HIT);
    end = match.index + match[0].length + CHARS_AROUND_A_HIT;
    yield `${id} (${role}, offset ${start} of ${text.length}):\n${text.slice(start, end)}`;
    if (++count === HITS_A_MESSAGE) return;
  }
}

/** A search would otherwise find itself, and every earlier one. */
function withoutRecalls(history: readonly Message[]): Message[] {
  const recalls = new Set<string>();
  return history.filter((message) => {
    if (message.role === "tool") return !recalls.has(callIdOf(message));
    const calls = callsOf(message);
    for (const call of calls) if (call.name === "recall") recalls.add(call.id);
    return calls.length === 0 || calls.some(({ id }) => !recalls.has(id));
  });
}
