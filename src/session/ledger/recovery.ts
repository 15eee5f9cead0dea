import { dirname } from "node:path";
import type { Tally, ToolCall, Trace, TurnEnd } from "../../protocol/index.ts";
import { callIdOf, callsOf, pathOf, storedResult } from "../../protocol/index.ts";
import { removePartialWrites, resolvePath, wholeRecords } from "../../system/index.ts";
import { readLedgerBackwards } from "./ledger.ts";
import { advanceTally, EMPTY_TALLY } from "./tally.ts";
import type { Thread } from "./thread.ts";

const OUTCOMES = {
  interrupted:
    "Interrupted: Longhaul ended while this call was running, so it may have had effects. Check before you repeat it.",
  never_ran: "This call never ran: Longhaul ended before it started.",
};

/** Ends a turn that a crash or a full disk left open, and gives each of its unanswered calls a truthful result. */
export function recoverOpenTurn(thread: Thread, workdir: string): void {
  const { traces, damaged } = openTurnTraces(thread.folder);
  // Only an intact record of the open turn can prove that a call never began.
  for (const call of answerOpenCalls(thread, traces, traces.length > 0 && !damaged)) {
    if (/^(write|edit)_file$/.test(call.name)) removePartialWrites(dirname(resolvePath(workdir, pathOf(call) ?? ".")));
  }

  const end = crashedEnd(traces);
  if (!end) return;
  thread.trace({ ...end, through: thread.history.at(-1)?.id });
  thread.sync();
}

/** The end that an open turn is given, if there is one. */
export function crashedEnd(
  traces: Trace[],
): (Tally & { turn_id?: string; event: "done"; reason: "crashed"; ms: number }) | undefined {
  const [first, last] = [traces[0], traces.at(-1)];
  if (!first || !last) return undefined;
  const tally = traces.reduce(advanceTally, EMPTY_TALLY);
  return { turn_id: last.turn_id, event: "done", reason: "crashed", ...tally, ms: last.at - first.at };
}

/** How the latest turn ended. Undefined before the first. */
export function lastEnd(folder: string): TurnEnd | { reason: "open" } | undefined {
  for (const trace of wholeRecords(readLedgerBackwards(folder, "trace"))) {
    if (trace.turn_id) return trace.event === "done" ? trace : { reason: "open" };
  }
  return undefined;
}

/** What has happened since the last turn that ended. */
export function openTurnTraces(folder: string): { traces: Trace[]; damaged: boolean } {
  const traces: Trace[] = [];
  let damaged = false;
  for (const line of readLedgerBackwards(folder, "trace")) {
    if (line.state !== "whole") damaged ||= line.state === "damaged";
    else if (line.record.event === "done") break;
    else if (line.record.turn_id) traces.push(line.record);
  }
  return { traces: traces.reverse(), damaged };
}

/** Gives the calls that had started. */
function answerOpenCalls(thread: Thread, traces: Trace[], tracesAreWhole: boolean): ToolCall[] {
  const leadIndex = thread.history.findLastIndex((message) => message.role !== "tool");
  const lead = thread.history[leadIndex];
  // A host's call goes on without Longhaul, and the host gives its result.
  if (lead?.role !== "assistant" || lead.host_id) return [];

  const results = thread.history.slice(leadIndex + 1);
  const started: ToolCall[] = [];
  for (const call of callsOf(lead)) {
    const { id } = call;
    if (results.some((result) => result.role === "tool" && callIdOf(result) === id)) continue;
    const start = traces.find((trace) => trace.event === "tool_call" && trace.call_id === id);
    const synthetic = !start && tracesAreWhole ? "never_ran" : "interrupted";
    const result = { role: "tool", ...storedResult(id, OUTCOMES[synthetic]), is_error: true, synthetic } as const;
    thread.say(lead.turn_id, start?.id ?? lead.trace_id, result);
    if (start) started.push(call);
  }
  return started;
}
