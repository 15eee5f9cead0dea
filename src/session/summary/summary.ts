import type {
  Done,
  FailedCommand,
  FileChange,
  Message,
  OpenItem,
  OpenTask,
  Summary,
  ToolCall,
  ToolMessage,
  Trace,
  TurnChanges,
} from "../../protocol/index.ts";
import { addUsage, callIdOf, callsOf, lineOf, NO_USAGE, targetOf, type Usage } from "../../protocol/index.ts";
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

/** Takes records as they come, and keeps little of them. A call's events must come before its result. */
export type Summarizer = {
  add(record: Message | Trace): void;
  summary(rest: Pick<Records, "folder" | "changes" | "openTasks">): Summary;
};

export function summarize({ messages, traces, ...rest }: Records): Summary {
  const summarizer = createSummarizer();
  for (const record of [...traces, ...messages]) summarizer.add(record);
  return summarizer.summary(rest);
}

export function createSummarizer(): Summarizer {
  const commands = reviewCommands();
  const traces: Trace[] = [];
  /** The calls that needed a person, by id. */
  const unattended = new Map<string, ToolCall | undefined>();
  const follow = pairResults(commands.add);
  let said: { first: string; last: string; claim?: string } | undefined;

  function add(record: Message | Trace): void {
    if (!("role" in record)) {
      const [need] = needIn(record, unattended);
      if (need && "call_id" in need) unattended.set(need.call_id, undefined);
      if (need || usageAtEnd(record).length > 0) traces.push(record);
      return;
    }
    const call = follow(record);
    if (call && unattended.has(call.id)) unattended.set(call.id, call);
    said = { first: record.id, ...said, last: record.id };
    if (record.role === "assistant") said.claim = callsOf(record).length === 0 ? record.content : undefined;
  }

  return {
    add,
    summary({ folder, changes, openTasks = [] }) {
      const ends = traces.filter((trace) => trace.event === "done");
      const repository = changes.flatMap((turn) => turn.repository ?? []);
      const claim = said?.claim && passingClaim(said.claim);
      const run = said && claim ? lastFailedTests(folder, said) : undefined;
      return {
        turns: ends.length,
        steps: ends.reduce((total, { steps }) => total + steps, 0),
        ms: ends.reduce((total, { ms }) => total + ms, 0),
        usage: ends.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
        cost: traces.flatMap(usageAtEnd).reduce(addUsage, NO_USAGE).cost ?? null,
        files: mergeFiles(changes),
        ...(repository.length > 0 && { repository }),
        gaps: [...new Map(changes.flatMap(({ gaps }) => gaps).map((gap) => [gap.path, gap])).values()],
        failed_commands: commands.failed(),
        open_tasks: [...openTasks],
        needs: [...traces.flatMap((trace) => needIn(trace, unattended)), ...unfinished(ends.at(-1))],
        false_claim: claim && run ? { claim, run } : undefined,
      };
    },
  };
}

/** Its result is given each message, and gives the call that a result answers. */
function pairResults(
  onResult: (result: ToolMessage, call: ToolCall) => void,
): (message: Message) => ToolCall | undefined {
  const open = new Map<string, ToolCall>();
  return (message) => {
    for (const call of callsOf(message)) open.set(call.id, call);
    const call = message.role === "tool" ? open.get(callIdOf(message)) : undefined;
    if (message.role !== "tool" || !call) return undefined;
    open.delete(call.id);
    onResult(message, call);
    return call;
  };
}

/** So that a summary takes no longer in a long session. */
const LOOK_BACK = 1000;

/** The last run of the tests may lie in an earlier turn. */
function lastFailedTests(folder: string, { first, last }: { first: string; last: string }): FailedCommand | undefined {
  const commands = reviewCommands();
  const follow = pairResults(commands.add);
  const isWanted = ({ id }: Message): boolean => lineOf(id) >= lineOf(first) - LOOK_BACK;
  for (const message of wholeRecords(linesNear(ledgerPath(folder, "messages"), isWanted))) {
    if (lineOf(message.id) > lineOf(last)) break;
    if (isWanted(message)) follow(message);
  }
  return commands.failedTests();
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

function needIn(trace: Trace, calls: ReadonlyMap<string, ToolCall | undefined>): OpenItem[] {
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

/** A subagent counts where it ends. */
function usageAtEnd(trace: Trace): Usage[] {
  return (trace.event === "done" || trace.event === "subagent") && trace.usage ? [trace.usage] : [];
}
