import type { ChangeOrigin, Subagent, Trace } from "../../protocol/index.ts";
import { alwaysAsks, callsOf, targetOf } from "../../protocol/index.ts";
import { ledgerPath, readLedger, readSubagents, threadFolder } from "../../session/index.ts";
import { scanRecords, wholeRecords } from "../../system/index.ts";
import type { Touch } from "../../workspace/index.ts";
import { recordAt } from "../history/pages.ts";

type Write = { trace: Extract<Trace, { event: "tool_call" }>; folder: string; subagent?: Subagent };

const MOST_ORIGINS = 20;

/** Finds the records behind a file's latest changes. */
export async function originsOf(folder: string, touches: Touch[]): Promise<ChangeOrigin[]> {
  const latest = touches.slice(-MOST_ORIGINS);
  const turnIds = [...new Set(latest.map(({ turn_id }) => turn_id))];
  const traces: Trace[] = [];
  await scanRecords<Trace>(
    ledgerPath(folder, "trace"),
    (line) => turnIds.some((id) => line.includes(id)),
    (trace) => traces.push(trace),
  );
  const writes = [...writesIn(traces, folder), ...subagentWrites(folder)].sort((a, b) => a.trace.at - b.trace.at);

  return latest.map(({ turn_id, call_id, at }) => {
    const turn = traces.filter((trace) => trace.turn_id === turn_id);
    // Two threads can use one call id, so the time decides.
    const write = writes.findLast(({ trace }) => trace.call_id === call_id && trace.at <= at);
    const approval = write && approvalOf(turn, write.subagent?.call_id ?? write.trace.call_id);
    return { turn_id, at, start: turn[0]?.id, call: write && callOf(write), approval };
  });
}

function writesIn(traces: Trace[], folder: string, subagent?: Subagent): Write[] {
  return traces.flatMap((trace) =>
    trace.event === "tool_call" && trace.class === "write" ? [{ trace, folder, subagent }] : [],
  );
}

function subagentWrites(sessionFolder: string): Write[] {
  const workers = readSubagents(sessionFolder).filter(({ type }) => type === "worker");
  return workers.flatMap((worker) => {
    const folder = threadFolder(sessionFolder, worker.id);
    return writesIn([...wholeRecords(readLedger(folder, "trace"))], folder, worker);
  });
}

function callOf({ trace: { name, message_id, call_id }, folder, subagent }: Write): ChangeOrigin["call"] {
  const message = recordAt(folder, "messages", message_id);
  const call = message && callsOf(message).find(({ id }) => id === call_id);
  return { name, target: call ? targetOf(call) : "", message_id, thread: subagent?.id };
}

/** For a call that an earlier approval covered, that approval, unless the turn was allowed in advance. */
function approvalOf(turn: Trace[], callId: string): ChangeOrigin["approval"] {
  const rulings = turn.filter((trace) => trace.event === "permission");
  const own = rulings.find(({ call_id }) => call_id === callId);
  const covering = rulings.find(({ decision, reason }) => decision === "allowed" && !alwaysAsks(reason));
  return own && { id: ((own.decision === "covered" && covering) || own).id, decision: own.decision };
}
