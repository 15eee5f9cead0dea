import { setImmediate } from "node:timers/promises";
import type { ClosingSummary, Done, Message, OpenTask, Task, Trace, Usage } from "../../protocol/index.ts";
import { addUsage, Failure, isOpen, lineOf, NO_USAGE, t } from "../../protocol/index.ts";
import { readLedger, summarize } from "../../session/index.ts";
import { wholeRecords } from "../../system/index.ts";
import type { TurnRecord } from "../../workspace/index.ts";
import { changesOfTurns, shown } from "../../workspace/index.ts";
import type { Handlers } from "../handlers.ts";
import { recordAt, recordsBetween } from "../history/pages.ts";
import { countUnder } from "../sessions/meter.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { scopeOf } from "./scope.ts";
import { watchUnseen } from "./unseen.ts";

type Parts = Pick<Sessions, "home" | "bus" | "catalog" | "turns" | "attention" | "meter">;

const MOST_FILES = 5;

export async function summaryHandlers(parts: Parts): Promise<Handlers<"summary/">> {
  const takeUnseen = await watchUnseen(parts);
  return {
    "summary/turn"({ session, done }) {
      const end = doneAt(parts.catalog.folderOf(session), done);
      return closingSummary(parts, session, end, end);
    },
    async "summary/away"({ session }) {
      const ends = await takeUnseen(session);
      const [first, last] = [ends[0], ends.at(-1)];
      return first && last ? closingSummary(parts, session, first, last) : null;
    },
  };
}

async function closingSummary(parts: Parts, session: string, first: Done, last: Done): Promise<ClosingSummary> {
  const folder = parts.catalog.folderOf(session);
  const { messages, traces } = await recordsOfTurns(folder, first, last);
  const ends = traces.filter((trace) => trace.event === "done");
  const worked = ends.some(({ steps }) => steps > 0) || messages.some(({ role }) => role === "tool");
  const turnIds = ends.flatMap(({ turn_id }) => turn_id ?? []);
  const turns = worked ? await changesOfTurns(scopeOf(parts, session), turnIds) : [];
  const openTasks = worked ? tasksOpenAt(folder, last.at) : [];

  const summary = summarize({ folder, messages, traces, changes: turns.map(({ changes }) => changes), openTasks });
  const files = summary.files.filter(({ kind }) => kind !== "folder");
  const own = turns.find(({ changes, inherited }) => changes.turn_id === last.turn_id && !inherited);
  const usage = usageByModel(traces);
  return {
    ...summary,
    usage: [...usage.values()].reduce(addUsage, NO_USAGE),
    files: files.slice(0, MOST_FILES),
    file_count: files.length,
    cost: await parts.meter.priceOf(usage),
    undo: own && undoOf(own),
  };
}

function undoOf({ changes: { turn_id, files, repository }, status }: TurnRecord): ClosingSummary["undo"] {
  if (files.length === 0 && !repository) return undefined;
  if (!status?.left.length) return { turn_id, undone_by: status?.by.id };
  return { turn_id, left: status.left.slice(0, MOST_FILES).map(shown), left_count: status.left.length };
}

function doneAt(folder: string, id: string): Done {
  const trace = recordAt(folder, "trace", id);
  if (trace?.id !== id || trace.event !== "done") throw new Failure("not_found", t("session.not_a_turn_end", { id }));
  return trace;
}

/** A subagent counts where it ends. */
function usageByModel(traces: Trace[]): Map<string, Usage> {
  const usage = new Map<string, Usage>();
  let model = traces.find((trace) => trace.event === "turn_start")?.model ?? "";
  for (const trace of traces) {
    if (trace.event === "turn_start") model = trace.model;
    const used = trace.event === "done" || trace.event === "subagent" ? trace.usage : undefined;
    if (used) countUnder(usage, model, used);
  }
  return usage;
}

const LINES_AT_ONCE = 500;

/** The records from the start of the turn that `first` ended to `last`. Earlier turns are not read. */
async function recordsOfTurns(
  folder: string,
  first: Done,
  last: Done,
): Promise<{ messages: Message[]; traces: Trace[] }> {
  const traces = await readBack(
    (from, to) => recordsBetween(folder, "trace", from, to),
    last.id,
    (trace) => trace.event === "done" && lineOf(trace.id) < lineOf(first.id),
  );
  // The end of a turn that crashed may not be on record yet.
  if (traces.at(-1)?.event !== "done") traces.push(last);
  const turnIds = new Set(traces.map(({ turn_id }) => turn_id));
  const messages = await readBack(
    (from, to) => recordsBetween(folder, "messages", from, to),
    last.through ?? "m0",
    ({ turn_id }) => !turnIds.has(turn_id),
  );
  return { messages, traces };
}

/** Oldest first: the records up to `lastId` that follow the latest one that `isEarlier`. */
async function readBack<T>(
  read: (from: number, to: number) => Iterable<T>,
  lastId: string,
  isEarlier: (record: T) => boolean,
): Promise<T[]> {
  const stretches: T[][] = [];
  for (let to = lineOf(lastId); to > 0; to -= LINES_AT_ONCE) {
    const stretch = [...read(to - LINES_AT_ONCE + 1, to)];
    const boundary = stretch.findLastIndex(isEarlier);
    stretches.unshift(stretch.slice(boundary + 1));
    if (boundary >= 0) break;
    await setImmediate();
  }
  return stretches.flat();
}

function tasksOpenAt(folder: string, at: number): OpenTask[] {
  const tasks = new Map<number, Task>();
  for (const record of wholeRecords(readLedger(folder, "tasks"))) {
    if (record.at > at) break;
    for (const task of record.tasks) tasks.set(task.id, task);
  }
  return [...tasks.values()].filter(isOpen).map(({ id, text }) => ({ id: String(id), text }));
}
