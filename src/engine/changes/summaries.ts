import * as z from "zod";
import { changesOfTurns } from "../../agent/checkpoints/changes.ts";
import { summarize } from "../../agent/summary/summary.ts";
import type { Usage } from "../../protocol/chat.ts";
import { Failure } from "../../protocol/failure.ts";
import type { Closing } from "../../protocol/methods/changes.ts";
import type { Done, Trace } from "../../protocol/records.ts";
import { addUsage, NO_USAGE } from "../../protocol/usage.ts";
import type { Core } from "../core.ts";
import type { Handlers } from "../handlers.ts";
import { recordAt } from "../history/pages.ts";
import { openStored } from "../stored.ts";
import { recordsOfTurns, tasksOpenAt } from "./records.ts";
import { scopeOf } from "./scope.ts";

const MOST_FILES = 5;

/** For each session, the `done` events of the first and the last turn that nobody saw. */
const unseenSchema = z.object({
  sessions: z.record(z.string(), z.object({ first: z.string(), last: z.string() })).default({}),
});

export async function summaryHandlers(core: Core): Promise<Handlers<"summary/">> {
  const unseen = await openStored(core.home, "unseen", unseenSchema);
  const justEnded = new Map<string, string>();

  function forget(session: string): void {
    const { [session]: known, ...sessions } = unseen.get().sessions;
    if (known) unseen.set({ sessions });
  }

  function noteIfUnseen(session: string): void {
    const last = justEnded.get(session);
    if (!last || !core.attention.isUnread(session)) return;
    justEnded.delete(session);
    const { sessions } = unseen.get();
    unseen.set({ sessions: { ...sessions, [session]: { first: sessions[session]?.first ?? last, last } } });
  }

  // A result is marked unread after its `done`, and the session is announced after that.
  core.bus.subscribe((event) => {
    if (event.type === "trace" && event.trace.event === "done") justEnded.set(event.session, event.trace.id);
    if (event.type === "session") noteIfUnseen(event.summary.id);
    if (event.type === "session_removed") forget(event.session);
  });

  return {
    "summary/turn": ({ session, done }) => closingOf(core, session, done, done),
    "summary/away"({ session }) {
      const span = unseen.get().sessions[session];
      forget(session);
      return span ? closingOf(core, session, span.first, span.last) : null;
    },
  };
}

async function closingOf(core: Core, session: string, firstId: string, lastId: string): Promise<Closing> {
  const folder = core.catalog.folderOf(session);
  const last = doneAt(folder, lastId);
  const { messages, traces } = await recordsOfTurns(folder, doneAt(folder, firstId), last);
  const ends = traces.filter((trace) => trace.event === "done");
  const worked = ends.some(({ steps }) => steps > 0) || messages.some(({ role }) => role === "tool");
  const turnIds = ends.flatMap(({ turn_id }) => turn_id ?? []);
  const turns = worked ? await changesOfTurns(scopeOf(core, session), turnIds) : [];
  const openTasks = worked ? tasksOpenAt(folder, last.at) : [];

  const summary = summarize({ messages, traces, changes: turns.map(({ changes }) => changes), openTasks });
  const files = summary.files.filter(({ kind }) => kind !== "folder");
  const own = turns.find(({ changes, inherited }) => changes.turn_id === last.turn_id && !inherited);
  const usage = usageByModel(traces);
  return {
    ...summary,
    usage: [...usage.values()].reduce(addUsage, NO_USAGE),
    files: files.slice(0, MOST_FILES),
    file_count: files.length,
    cost: await core.meter.priceOf(usage),
    undo: own?.changes.files.length ? { turn_id: own.changes.turn_id, undone_by: own.undoneBy } : undefined,
  };
}

function doneAt(folder: string, id: string): Done {
  const trace = recordAt(folder, "trace", id);
  if (trace?.id !== id || trace.event !== "done") throw new Failure("not_found", `${id} is not the end of a turn.`);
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
