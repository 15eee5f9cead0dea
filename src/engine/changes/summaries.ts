import { changesOfTurns, type TurnRecord } from "../../agent/checkpoints/changes.ts";
import { shown } from "../../agent/checkpoints/names.ts";
import { summarize } from "../../agent/summary/summary.ts";
import type { Usage } from "../../protocol/chat.ts";
import { Failure } from "../../protocol/failure.ts";
import type { Closing } from "../../protocol/methods/changes.ts";
import type { Done, Trace } from "../../protocol/records.ts";
import { t } from "../../protocol/text.ts";
import { addUsage, NO_USAGE } from "../../protocol/usage.ts";
import type { Core } from "../core.ts";
import type { Handlers } from "../handlers.ts";
import { recordAt } from "../history/pages.ts";
import { recordsOfTurns, tasksOpenAt } from "./records.ts";
import { scopeOf } from "./scope.ts";
import { watchUnseen } from "./unseen.ts";

const MOST_FILES = 5;

export async function summaryHandlers(core: Core): Promise<Handlers<"summary/">> {
  const takeUnseen = await watchUnseen(core);
  return {
    "summary/turn"({ session, done }) {
      const end = doneAt(core.catalog.folderOf(session), done);
      return closingOf(core, session, end, end);
    },
    async "summary/away"({ session }) {
      const ends = await takeUnseen(session);
      const [first, last] = [ends[0], ends.at(-1)];
      return first && last ? closingOf(core, session, first, last) : null;
    },
  };
}

async function closingOf(core: Core, session: string, first: Done, last: Done): Promise<Closing> {
  const folder = core.catalog.folderOf(session);
  const { messages, traces } = await recordsOfTurns(folder, first, last);
  const ends = traces.filter((trace) => trace.event === "done");
  const worked = ends.some(({ steps }) => steps > 0) || messages.some(({ role }) => role === "tool");
  const turnIds = ends.flatMap(({ turn_id }) => turn_id ?? []);
  const turns = worked ? await changesOfTurns(scopeOf(core, session), turnIds) : [];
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
    cost: await core.meter.priceOf(usage),
    undo: own && undoOf(own),
  };
}

function undoOf({ changes: { turn_id, files, repository }, standing }: TurnRecord): Closing["undo"] {
  if (files.length === 0 && !repository) return undefined;
  if (!standing?.left.length) return { turn_id, undone_by: standing?.by.id };
  return { turn_id, left: standing.left.slice(0, MOST_FILES).map(shown), left_count: standing.left.length };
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
    if (used) usage.set(model, addUsage(usage.get(model) ?? NO_USAGE, used));
  }
  return usage;
}
