import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ConflictCause, Gap, LineSpan } from "../../protocol/index.ts";
import { type Appender, openAppender, readLines, wholeRecords } from "../../system/index.ts";
import { type Key, shown } from "../snapshots/names.ts";
import type { State, Transition } from "../snapshots/state.ts";
import type { Author, Writer } from "./author.ts";
import type { Parts, RepositoryStep } from "./repository.ts";

/**
 * One change to one path, made between the times `since` and `at`. A new file that `resembles` one which the same call
 * removed is taken to be that file, renamed and edited.
 */
export type Step = Transition & Author & { since: number; at: number; resembles?: State };

export type UndoneHunk = { id: string; lines: LineSpan };

/** A line of the journal that each turn that writes, and each undo, has in the store. */
export type Note =
  /**
   * It comes again when the checkpoint takes in an added folder, and when a subagent of the turn resumes. `lane` is the
   * copy in which the turn ran. One that writes a lane's work to the workspace has a `plan` in place of a checkpoint.
   */
  | {
      note: "turn";
      at: number;
      tree: string;
      gaps: Gap[];
      added?: string[];
      crowded?: Key[];
      lane?: string;
      plan?: Transition[];
    }
  /** Unless it is `whole`, it is about `only` some paths, or one `hunk` of a file. */
  | {
      note: "undo";
      at: number;
      undoes: string[];
      whole: boolean;
      only?: Key[];
      hunk?: UndoneHunk;
      plan: Transition[];
      lane?: string;
    }
  /** Saved for a call that names them, although the checkpoint does not hold them. */
  | { note: "saved"; states: [Key, State][] }
  /** The repository as it was last read. Only recovery needs it. */
  | { note: "parts"; parts: Parts }
  | { note: "repository"; step: RepositoryStep }
  /** All that runs from now on. */
  | { note: "running"; at: number; writers: Writer[]; background: boolean }
  /** Seen to be touched by what is running. Only recovery needs it. */
  | { note: "touched"; key: Key }
  | { note: "steps"; steps: Step[] }
  | { note: "gap"; gap: Gap }
  /** `left` are the paths that an undo did not finish with, and `kept` says why. */
  | { note: "end"; crashed: boolean; kept?: ConflictCause[]; left?: Key[] };

export type JournalId = { sessionId: string; id: string };

export type Journal = JournalId & {
  start: Extract<Note, { note: "turn" | "undo" }>;
  steps: Step[];
  repository: RepositoryStep[];
  parts?: Parts;
  gaps: Gap[];
  /** The turn's latest checkpoint, and the last that is known of each path that was saved or changed after it. */
  base?: Extract<Note, { note: "turn" }> & { known: Map<Key, State> };
  running?: Extract<Note, { note: "running" }>;
  touched: Key[];
  end?: Extract<Note, { note: "end" }>;
};

export const UNDO_PREFIX = "undo-";
/** Stands for the session of an undo that has outlived its own. */
export const DELETED_SESSION = "deleted";

/** How far the time that a file system gives a journal may lag. */
export const CLOCK_SLACK_MS = 2000;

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

export type OpenJournal = Omit<Appender, "append"> & { append(note: Note): void };

export function openJournal(store: string, id: JournalId): OpenJournal {
  mkdirSync(dirname(journalPath(store, id)), { recursive: true, mode: 0o700 });
  return openAppender(journalPath(store, id));
}

/** Undefined if it ended before its first line, and so before anything was changed. */
export function readJournal(store: string, id: JournalId): Journal | undefined {
  const notes = [...wholeRecords(readLines<Note>(journalPath(store, id)))];
  const [start] = notes;
  if (start?.note !== "turn" && start?.note !== "undo") return undefined;
  const journal: Journal = { ...id, start, steps: [], repository: [], gaps: [], touched: [] };
  for (const note of notes) {
    if (note.note === "turn") takeCheckpoint(journal, note);
    if (note.note === "steps") takeSteps(journal, note.steps);
    if (note.note === "saved") takeSaved(journal, new Map(note.states));
    if (note.note === "parts") journal.parts = note.parts;
    if (note.note === "repository") journal.repository.push(note.step);
    if (note.note === "gap") journal.gaps.push(note.gap);
    if (note.note === "running") Object.assign(journal, { running: note, touched: [] });
    if (note.note === "touched") journal.touched.push(note.key);
    if (note.note === "end") journal.end = note;
  }
  return journal;
}

function takeCheckpoint(journal: Journal, note: Extract<Note, { note: "turn" }>): void {
  if (journal.end) Object.assign(journal, { end: undefined, running: undefined });
  journal.base = { ...note, known: new Map() };
  journal.gaps = [...new Map([...journal.gaps, ...note.gaps].map((gap) => [gap.path, gap])).values()];
}

function takeSteps(journal: Journal, steps: Step[]): void {
  for (const step of steps) {
    journal.steps.push(step);
    journal.base?.known.set(step.key, step.to);
  }
}

function takeSaved(journal: Journal, states: Map<Key, State>): void {
  const paths = new Set([...states.keys()].map(shown));
  journal.gaps = journal.gaps.filter(({ path, why }) => why !== "large" || !paths.has(path));
  for (const [key, state] of states) {
    // The turn itself made the file, and its content is known only now.
    const isMadeLarge = journal.base?.known.get(key)?.startsWith("unsaved large");
    const step = isMadeLarge && journal.steps.findLast((each) => each.key === key);
    if (step) step.to = state;
    journal.base?.known.set(key, state);
  }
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
