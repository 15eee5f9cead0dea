import { targetOf } from "../../protocol/calls.ts";
import type { FileChange, TurnChanges } from "../../protocol/changes.ts";
import type { ToolCall } from "../../protocol/chat.ts";
import type { Done, Message, Trace } from "../../protocol/records.ts";
import type { Need, OpenTask, Summary } from "../../protocol/summary.ts";
import { addUsage, NO_USAGE } from "../../protocol/usage.ts";
import { reviewCommands } from "./commands.ts";
import { passingClaim } from "./tests.ts";

/** The records of the turns to sum up, each list oldest first. */
export type Records = {
  messages: readonly Message[];
  traces: readonly Trace[];
  changes: readonly TurnChanges[];
  openTasks?: readonly OpenTask[];
};

export function summarize({ messages, traces, changes, openTasks = [] }: Records): Summary {
  const calls = new Map<string, ToolCall>();
  for (const message of messages) {
    if (message.role === "assistant") for (const call of message.tool_calls ?? []) calls.set(call.id, call);
  }
  const ends = traces.filter((trace) => trace.event === "done");
  const { failed, failedTests } = reviewCommands(messages, calls);
  const lastWord = messages.findLast((message) => message.role === "assistant");
  const claim = failedTests && lastWord && !lastWord.tool_calls?.length ? passingClaim(lastWord.content) : undefined;

  return {
    turns: ends.length,
    steps: ends.reduce((total, { steps }) => total + steps, 0),
    ms: ends.reduce((total, { ms }) => total + ms, 0),
    usage: ends.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    files: mergeFiles(changes),
    gaps: [...new Map(changes.flatMap(({ gaps }) => gaps).map((gap) => [gap.path, gap])).values()],
    failed_commands: failed,
    open_tasks: [...openTasks],
    needs: [...traces.flatMap((trace) => needIn(trace, calls)), ...unfinished(ends.at(-1))],
    false_claim: claim && failedTests ? { claim, run: failedTests } : undefined,
  };
}

function mergeFiles(changes: readonly TurnChanges[]): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const file of changes.flatMap((turn) => (turn.undone || turn.kind === "undo" ? [] : turn.files))) {
    const earlier = files.get(file.path);
    if (!earlier) files.set(file.path, file);
    else if (earlier.change === "added" && file.change === "deleted") files.delete(file.path);
    else {
      const change = earlier.change === "added" ? "added" : file.change === "deleted" ? "deleted" : "edited";
      files.set(file.path, { ...file, change, by: [...earlier.by, ...file.by], doubt: file.doubt ?? earlier.doubt });
    }
  }
  return [...files.values()];
}

function needIn(trace: Trace, calls: ReadonlyMap<string, ToolCall>): Need[] {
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
function unfinished(done: Done | undefined): Need[] {
  if (!done || done.reason === "completed" || done.reason === "stopped") return [];
  return [{ kind: "unfinished", turn_id: done.turn_id ?? "", end: done }];
}
