import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ConflictCause, Gap } from "../../protocol/changes.ts";
import { type Appender, openAppender } from "../../system/appender.ts";
import { readLines, wholeRecords } from "../../system/jsonl.ts";
import type { Author, Writer } from "./author.ts";
import type { Key } from "./names.ts";
import type { Transition } from "./state.ts";

/** One change to one path, made between the times `since` and `at`. */
export type Step = Transition & Author & { since: number; at: number };

/** A line of the journal that each turn that writes, and each undo, has in the store. */
export type Note =
  | { note: "turn"; at: number; tree: string; gaps: Gap[] }
  | { note: "undo"; at: number; undoes: string[]; whole: boolean; plan: Transition[] }
  /** All that runs from now on. */
  | { note: "running"; at: number; writers: Writer[]; background: boolean }
  /** Seen to be touched by what is running. Only recovery needs it. */
  | { note: "touched"; key: Key }
  | { note: "steps"; steps: Step[] }
  | { note: "gap"; gap: Gap }
  /** `kept` says why an undo left some paths as they were. */
  | { note: "end"; crashed: boolean; kept?: ConflictCause[] };

export type JournalId = { sessionId: string; id: string };

export type Journal = JournalId & {
  start: Extract<Note, { note: "turn" | "undo" }>;
  steps: Step[];
  gaps: Gap[];
  running?: Extract<Note, { note: "running" }>;
  touched: Key[];
  end?: Extract<Note, { note: "end" }>;
};

export const UNDO_PREFIX = "undo-";

const ENDING = ".jsonl";

/** A session's id holds no dot. */
export function nameOf({ sessionId, id }: JournalId): string {
  return `${sessionId}.${encodeURIComponent(id)}`;
}

export function idFrom(name: string): JournalId {
  const dot = name.indexOf(".");
  return { sessionId: name.slice(0, dot), id: decodeURIComponent(name.slice(dot + 1)) };
}

export function journalPath(store: string, id: JournalId): string {
  return join(store, "journals", nameOf(id) + ENDING);
}

export function openJournal(store: string, id: JournalId): Omit<Appender, "append"> & { append(note: Note): void } {
  mkdirSync(dirname(journalPath(store, id)), { recursive: true, mode: 0o700 });
  return openAppender(journalPath(store, id));
}

/** Undefined if it ended before its first line, and so before anything was changed. */
export function readJournal(store: string, id: JournalId): Journal | undefined {
  const [start, ...notes] = wholeRecords(readLines<Note>(journalPath(store, id)));
  if (start?.note !== "turn" && start?.note !== "undo") return undefined;
  const journal: Journal = { ...id, start, steps: [], gaps: start.note === "turn" ? start.gaps : [], touched: [] };
  for (const note of notes) {
    if (note.note === "steps") for (const step of note.steps) journal.steps.push(step);
    if (note.note === "gap") journal.gaps.push(note.gap);
    if (note.note === "running") Object.assign(journal, { running: note, touched: [] });
    if (note.note === "touched") journal.touched.push(note.key);
    if (note.note === "end") journal.end = note;
  }
  return journal;
}

export function journalIds(store: string): JournalId[] {
  const folder = join(store, "journals");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(ENDING)).map((name) => idFrom(name.slice(0, -ENDING.length)));
}

/** Oldest first. */
export function readJournals(store: string, wanted: (id: JournalId) => boolean): Journal[] {
  return journalIds(store)
    .filter(wanted)
    .flatMap((id) => readJournal(store, id) ?? [])
    .sort((a, b) => a.start.at - b.start.at);
}

export function lastWritten(store: string, id: JournalId): number {
  return statSync(journalPath(store, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
