import type {
  Done,
  FileChange,
  Message,
  OpenItem,
  OpenTask,
  Summary,
  ToolCall,
  Trace,
  TurnChanges,
} from "../../protocol/index.ts";
import { addUsage, callsOf, lineOf, NO_USAGE, targetOf, type Usage } from "../../protocol/index.ts";
import { linesNear, wholeRecords } from "../../system/index.ts";
import { ledgerPath } from "../ledger/ledger.ts";
import { reviewCommands } from "./commands.ts";
import { passingClaim } from "./tests.ts";

/** The records of the turns to sum up, each list oldest first. */
export type Records = {
  /** The session's. */
  folder: string;
  messages: readonly Message[];
  traces: readonly Trace[];
  changes: readonly TurnChanges[];
  openTasks?: readonly OpenTask[];
};

export function summarize({ folder, messages, traces, changes, openTasks = [] }: Records): Summary {
  const calls = callsIn(messages);
  const ends = traces.filter((trace) => trace.event === "done");
  const repository = changes.flatMap((turn) => turn.repository ?? []);
  return {
    turns: ends.length,
    steps: ends.reduce((total, { steps }) => total + steps, 0),
    ms: ends.reduce((total, { ms }) => total + ms, 0),
    usage: ends.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    cost: traces.flatMap(usageAtEnd).reduce(addUsage, NO_USAGE).cost ?? null,
    files: mergeFiles(changes),
    ...(repository.length > 0 && { repository }),
    gaps: [...new Map(changes.flatMap(({ gaps }) => gaps).map((gap) => [gap.path, gap])).values()],
    failed_commands: reviewCommands(messages, calls).failed,
    open_tasks: [...openTasks],
    needs: [...traces.flatMap((trace) => needIn(trace, calls)), ...unfinished(ends.at(-1))],
    false_claim: falseClaim(folder, messages),
  };
}

function callsIn(messages: readonly Message[]): Map<string, ToolCall> {
  const calls = messages.flatMap(callsOf);
  return new Map(calls.map((call) => [call.id, call]));
}

/** The last run of the tests may lie in an earlier turn. */
function falseClaim(folder: string, messages: readonly Message[]): Summary["false_claim"] {
  const [first] = messages;
  const lastWord = messages.findLast((message) => message.role === "assistant");
  const claim = lastWord && callsOf(lastWord).length === 0 ? passingClaim(lastWord.content) : undefined;
  if (!first || !claim) return undefined;
  const known = [...messagesBefore(folder, first), ...messages];
  const run = reviewCommands(known, callsIn(known)).failedTests;
  return run && { claim, run };
}

function mergeFiles(changes: readonly TurnChanges[]): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const file of changes.flatMap((turn) => (turn.undone || turn.kind === "undo" ? [] : turn.files))) {
    const earlier = files.get(file.path);
    const source = files.get(file.renamed_from ?? "");
    if (source) files.delete(source.path);
    if (!earlier)
      files.set(file.path, source?.change === "added" ? { ...file, renamed_from: source.renamed_from } : file);
    else if (earlier.change === "added" && file.change === "deleted") files.delete(file.path);
    else {
      const change = earlier.change === "added" ? "added" : file.change === "deleted" ? "deleted" : "edited";
      files.set(file.path, {
        ...file,
        change,
        by: [...earlier.by, ...file.by],
        doubt: file.doubt ?? earlier.doubt,
        lost: file.lost ?? earlier.lost,
      });
    }
  }
  return [...files.values()];
}

function needIn(trace: Trace, calls: ReadonlyMap<string, ToolCall>): OpenItem[] {
  const { turn_id = "" } = trace;
  const target = (callId: string): string => {
    const call = calls.get(callId);
    return call ? targetOf(call) : "";
  };
  if (trace.event === "permission" && trace.decision === "unattended") {
    return [{ kind: "approval", turn_id, call_id: trace.call_id, target: target(trace.call_id), reason: trace.reason }];
  }
  if (trace.event === "question" && !trace.answered) {
    return [{ kind: "question", turn_id, call_id: trace.call_id, question: target(trace.call_id) }];
  }
  return [];
}

/** Whoever stopped a turn knows that they did. */
function unfinished(done: Done | undefined): OpenItem[] {
  if (!done || done.reason === "completed" || done.reason === "stopped") return [];
  return [{ kind: "unfinished", turn_id: done.turn_id ?? "", end: done }];
}

/** So that a summary takes no longer in a long session. */
const LOOK_BACK = 1000;

/** The latest messages before `first`, oldest first. */
function messagesBefore(folder: string, first: Message): Message[] {
  const end = lineOf(first.id);
  const lines = linesNear<Message>(ledgerPath(folder, "messages"), ({ id }) => lineOf(id) > end - LOOK_BACK);
  const earlier: Message[] = [];
  for (const message of wholeRecords(lines)) {
    if (lineOf(message.id) >= end) break;
    if (lineOf(message.id) >= end - LOOK_BACK) earlier.push(message);
  }
  return earlier;
}

/** A subagent counts where it ends. */
function usageAtEnd(trace: Trace): Usage[] {
  return (trace.event === "done" || trace.event === "subagent") && trace.usage ? [trace.usage] : [];
}
