import * as z from "zod";
import type { Done, Trace } from "../../protocol/index.ts";
import { lineOf } from "../../protocol/index.ts";
import { crashedEnd, openTurnTraces, readLedgerBackwards } from "../../session/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { lastLine } from "../history/pages.ts";
import { isHeldElsewhere } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { openStored } from "../stored.ts";

type Parts = Pick<Sessions, "home" | "bus" | "catalog" | "turns" | "attention">;

/** For each session, the line of its trace up to which the person knows how its turns ended. */
const seenSchema = z.object({ sessions: z.record(z.string(), z.number()).default({}) });

/**
 * Returns a function that gives the ends of the turns that the person missed, oldest first, each once. Any process may
 * have run them.
 */
export async function watchUnseen(parts: Parts): Promise<(session: string) => Promise<Done[]>> {
  const seen = await openStored(parts.home, "seen", seenSchema);
  const seenOf = (session: string): number | undefined => seen.get().sessions[session];

  function mark(session: string, line: number): void {
    if (line !== seenOf(session)) seen.set({ sessions: { ...seen.get().sessions, [session]: line } });
  }

  function onTrace(session: string, { event, id }: Trace): void {
    const isFirstTurn = event === "turn_start" && seenOf(session) === undefined;
    if (isFirstTurn || (event === "done" && parts.attention.isInView(session))) mark(session, lineOf(id));
  }

  function forget(session: string): void {
    const { [session]: known, ...sessions } = seen.get().sessions;
    if (known !== undefined) seen.set({ sessions });
  }

  parts.bus.subscribe((event) => {
    if (event.type === "trace") onTrace(event.session, event.trace);
    if (event.type === "session_removed") forget(event.session);
  });

  return async (session) => {
    const folder = parts.catalog.folderOf(session);
    const running = (await isHeldElsewhere(folder)) || parts.turns.activityOf(session) !== undefined;
    // Nobody was away from a session that they open for the first time.
    const since = seenOf(session) ?? lastLine(folder, "trace");
    const ends = [...endsAfter(folder, since), ...(running ? [] : crashAfter(folder, since))];
    const last = ends.at(-1);
    mark(session, last ? lineOf(last.id) : since);
    return ends;
  };
}

function endsAfter(folder: string, line: number): Done[] {
  const ends: Done[] = [];
  for (const trace of wholeRecords(readLedgerBackwards(folder, "trace"))) {
    if (lineOf(trace.id) <= line) break;
    if (trace.event === "done") ends.push(trace);
  }
  return ends.reverse();
}

/** A turn that crashed has no `done` until the session next runs, so this stands in at the place of its last record. */
function crashAfter(folder: string, line: number): Done[] {
  const { traces } = openTurnTraces(folder);
  const [last, end] = [traces.at(-1), crashedEnd(traces)];
  if (!last || !end || lineOf(last.id) <= line || !traces.some(({ event }) => event === "turn_start")) return [];
  return [{ ...end, v: last.v, id: last.id, at: last.at, through: `m${lastLine(folder, "messages")}` }];
}
