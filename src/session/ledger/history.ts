// The messages that a session holds in memory. A long one drops the steps that it will not send again, and notes in
// `resume.jsonl` where the others lie in the ledger, so that opening it reads only those. That file is only a cache.
import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { callsOf, lineOf, type Message } from "../../protocol/index.ts";
import {
  formatLine,
  parseLine,
  rawLines,
  readBlock,
  readLines,
  type Span,
  wholeRecords,
  writeCache,
} from "../../system/index.ts";
import { gapOf, isGap, type Trail } from "../context/forget.ts";
import { pathMapper } from "./former-paths.ts";
import { ledgerPath, readLedger } from "./ledger.ts";

/** What is known from all messages, the dropped ones too. */
type Known = { callIds: Set<string>; seen: Map<string, string> };

export type History = {
  /** Always the same list. */
  messages: readonly Message[];
  /** Lines that could not be read. */
  broken: number;
  known(): Known;
  add(message: Message, span: Span): void;
  /** Holds only these from now on, which are all that requests of this budget need. */
  keepOnly(messages: readonly Message[], budget: number): void;
  /** Reads the dropped messages again, if they were dropped for a smaller budget. */
  widen(budget: number): void;
  /** Notes what is held, for the next opening. */
  save(): void;
};

/** The cache's first line: each held message's id and place, or a gap's trail. `at` is the last one's. */
type Held = { budget: number; at: number; held: ([id: string, ...Span] | Trail)[] };
/** Its second line, which is parsed only when the model first replies. */
type SavedKnown = { callIds: string[]; seen: [string, string][] };

const CACHE = "resume.jsonl";
const LINES_AT_ONCE = 2000;

/** Yields now and then, so that its caller can let the process's other sessions run. */
export function* loadHistory(folder: string): Generator<void, History> {
  const path = ledgerPath(folder, "messages");
  const currentPath = pathMapper(folder);
  const spans = new WeakMap<Message, Span>();
  const cached = readCache(folder, spans);
  const messages = cached?.messages ?? [];
  const cachedThrough = cached ? lineOf(messages.at(-1)?.id ?? "") : 0;
  let heldFor = cached?.budget ?? Number.POSITIVE_INFINITY;
  let known: Known | undefined;
  let isSaved = true;
  let broken = 0;

  function* readFrom(byte: number): Generator<void> {
    for (const { bytes, start, end, ended } of rawLines(path, byte)) {
      const line = parseLine<Message>(bytes, ended);
      if (line?.state === "whole") hold(line.record, [start, end]);
      else if (line) broken++;
      if (messages.length % LINES_AT_ONCE === 0) yield;
    }
  }

  function hold(message: Message, span: Span): void {
    messages.push(message);
    spans.set(message, span);
  }

  function knownSoFar(): Known {
    if (known) return known;
    const [, line] = cached ? readLines<SavedKnown>(join(folder, CACHE)) : [];
    const saved = line?.state === "whole" ? line.record : undefined;
    const seen = saved?.seen.map(([file, digest]) => [currentPath(file), digest] as const);
    known = { callIds: new Set(saved?.callIds), seen: new Map(seen) };
    const later = messages.filter(({ id }) => lineOf(id) > cachedThrough);
    for (const message of cached && !saved ? wholeRecords(readLedger(folder, "messages")) : later)
      learn(known, message, currentPath);
    return known;
  }

  yield* readFrom(cached?.end ?? 0);
  return {
    messages,
    broken,
    known: knownSoFar,
    add(message, span) {
      if (message.role !== "user") learn(knownSoFar(), message);
      hold(message, span);
    },
    keepOnly(kept, budget) {
      knownSoFar();
      messages.length = 0;
      for (const message of kept) messages.push(message);
      if (messages.some(isGap)) [heldFor, isSaved] = [budget, false];
    },
    widen(budget) {
      if (budget <= heldFor) return;
      knownSoFar();
      [messages.length, heldFor, isSaved] = [0, Number.POSITIVE_INFINITY, true];
      Array.from(readFrom(0));
    },
    save() {
      if (isSaved) return;
      const held = messages.map((message): Held["held"][number] =>
        isGap(message) ? message.trail : [message.id, ...(spans.get(message) ?? [0, 0])],
      );
      const first: Held = { budget: heldFor, at: messages.at(-1)?.at ?? 0, held };
      const second: SavedKnown = { callIds: [...knownSoFar().callIds], seen: [...knownSoFar().seen] };
      try {
        writeCache(join(folder, CACHE), formatLine(first) + formatLine(second));
      } catch {
        // The session only opens more slowly.
      }
    },
  };
}

function learn({ callIds, seen }: Known, message: Message, currentPath = (path: string) => path): void {
  for (const call of callsOf(message)) callIds.add(call.id);
  if (message.role === "tool")
    for (const [path, digest] of Object.entries(message.seen ?? {})) seen.set(currentPath(path), digest);
}

/** Nothing, unless every message is whole and where the cache says: the ledger may have been damaged or edited since. */
function readCache(
  folder: string,
  spans: WeakMap<Message, Span>,
): { messages: Message[]; budget: number; end: number } | undefined {
  const [first] = readLines<Held>(join(folder, CACHE));
  const path = ledgerPath(folder, "messages");
  if (first?.state !== "whole" || !existsSync(path)) return undefined;
  const { budget, at, held } = first.record;
  const messages: Message[] = [];
  let end = 0;
  const file = openSync(path, "r");
  try {
    for (const item of held) {
      if (!Array.isArray(item)) {
        messages.push(gapOf(item));
        continue;
      }
      const [id, ...span] = item;
      end = span[1];
      const line = parseLine<Message>(readBlock(file, span[0], end - 1), true);
      if (line?.state !== "whole" || line.record.id !== id) return undefined;
      messages.push(line.record);
      spans.set(line.record, span);
    }
  } finally {
    closeSync(file);
  }
  return messages.at(-1)?.at === at ? { messages, budget, end } : undefined;
}
