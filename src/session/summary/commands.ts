import type { FailedCommand, ToolMessage } from "../../protocol/index.ts";
import { ourNameFor, type ToolCall, targetOf } from "../../protocol/index.ts";
import { hidesFailure, reportsSuccess, runsTests } from "./tests.ts";

/** Follows commands as their results come. */
export type CommandReview = {
  add(result: ToolMessage, call: ToolCall): void;
  failed(): FailedCommand[];
  /** The last run of tests, if that failed or was not seen to end. */
  failedTests(): FailedCommand | undefined;
};

/** For these, status 1 is an answer: nothing matched, or the files differ. */
const ASKS_A_QUESTION = /^\s*(grep|rg|diff|cmp|which|findstr)\s[^;&|]*$/;
const OUTPUT_PLUMBING = /\s*2>&1|\s*\|\s*(tail|head|tee|cat)\b[^;&|]*$/g;
/** 0.1.0 recorded no `job`, and named it only in the last line of the result. */
const JOB_IN_OLD_RESULT = /background command (\w+)\.[^\n]*$/;

export function reviewCommands(): CommandReview {
  const failed = new Map<string, FailedCommand>();
  const jobs = new Map<string, string>();
  let failedTests: FailedCommand | undefined;

  function add(message: ToolMessage, call: ToolCall): void {
    if (message.detail?.kind !== "command") return;
    const { exit_code } = message.detail;
    const command = commandOf(call, jobs);
    const job = message.detail.job ?? JOB_IN_OLD_RESULT.exec(message.content)?.[1];
    if (job) jobs.set(job, command);
    const isTestRun = runsTests(command);
    const run = { command, exit_code, turn_id: message.turn_id, call_id: call.id };
    if (exit_code === null && !message.is_error) {
      // A later look that shows nothing new leaves the verdict as it was.
      if (isTestRun && reportsSuccess(message.content)) failedTests = undefined;
      else if (isTestRun && ourNameFor(call.name) === "shell") failedTests = { ...run, unseen: true };
      return;
    }

    const answered = exit_code === 1 && ASKS_A_QUESTION.test(command);
    const passed = exit_code === 0 ? !(isTestRun && hidesFailure(command, message.content)) : answered;
    failed.delete(normalized(command));
    if (!passed) failed.set(normalized(command), run);
    if (isTestRun) failedTests = passed ? undefined : run;
  }

  return { add, failed: () => [...failed.values()], failedTests: () => failedTests };
}

/** Reading a background command's output counts as that command. */
function commandOf(call: ToolCall, jobs: ReadonlyMap<string, string>): string {
  const target = targetOf(call);
  return ourNameFor(call.name) === "shell" ? target : (jobs.get(target) ?? `${call.name} ${target}`);
}

/** A rerun may differ in its spacing, and in how much of its output it shows. */
function normalized(command: string): string {
  return command.replace(/\s+/g, " ").replace(OUTPUT_PLUMBING, "").trim();
}
