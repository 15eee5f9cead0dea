import type { Done, Message, SessionEvent, ToolMessage, Trace, Usage, Wait } from "../../protocol/index.ts";
import {
  type Cost,
  callIdOf,
  callsOf,
  describeCost,
  isBackground,
  type ToolCall,
  targetOf,
} from "../../protocol/index.ts";
import { hasTerminal, oneLine, plural, printable, styled, tell } from "../terminal.ts";

const TARGET_WIDTH = 90;
const RESULT_WIDTH = 160;
const SLOW_MS = 3000;

/** Live output for a person: the model's words on `words`, and a row for each call on standard error. */
export function createProgress(words: NodeJS.WriteStream = process.stdout): (event: SessionEvent) => void {
  const calls = new Map<string, ToolCall>();
  let midLine = false;
  let slowTimer: NodeJS.Timeout | undefined;

  function endLine(): void {
    if (midLine) words.write("\n");
    midLine = false;
  }

  function row(text: string): void {
    endLine();
    tell(text);
  }

  /** Prints what is being waited for after a delay, unless the next call to this comes first. */
  function ifSlow(text?: string): void {
    clearTimeout(slowTimer);
    if (text) slowTimer = setTimeout(() => row(styled("dim", `  … ${text}`)), SLOW_MS).unref();
  }

  function onMessage(message: Message): void {
    endLine();
    ifSlow();
    if (message.role === "user" && message.author !== "person" && !isBackground(message))
      row(styled("yellow", `  ${oneLine(message.content, RESULT_WIDTH)}`));
    showCalls(message, "");
  }

  function showCalls(message: Message, indent: string): void {
    for (const call of callsOf(message)) calls.set(call.id, call);
    if (message.role !== "tool") return;
    row(indent + resultRow(labelOf(calls.get(callIdOf(message))), message));
    calls.delete(callIdOf(message));
  }

  function onSubagentEvent(id: string, event: SessionEvent): void {
    const indent = styled("dim", `    ${id}`);
    if (event.type === "message") showCalls(event.message, indent);
    if (event.type === "waiting") row(`${indent}  ${styled("yellow", describeWait(event.wait))}`);
  }

  function onTrace(trace: Trace): void {
    if (trace.event === "llm_request") ifSlow(`waiting for ${trace.model}`);
    if (trace.event === "tool_call" && trace.name !== "ask_user")
      ifSlow(`running ${labelOf(calls.get(trace.call_id))}`);
    if (trace.event === "llm_error") ifSlow();
  }

  return (event) => {
    if (event.type === "message") onMessage(event.message);
    if (event.type === "trace") onTrace(event.trace);
    if (event.type === "thread") onSubagentEvent(event.thread_id, event.event);
    const notice = noticeOf(event);
    if (notice) row(notice);
    if (event.type === "delta" && event.kind === "text") {
      ifSlow();
      words.write(printable(event.text));
      midLine = !event.text.endsWith("\n");
    }
  };
}

export function labelOf(call: ToolCall | undefined): string {
  return call ? oneLine(`${call.name} ${targetOf(call)}`, TARGET_WIDTH) : "a call of the last turn";
}

/** The row for an event that is no part of the conversation, if it deserves one. */
export function noticeOf(event: SessionEvent): string | undefined {
  const trace = event.type === "trace" ? event.trace : undefined;
  if (trace?.event === "llm_error" && trace.failure.code === "overflow")
    return styled("yellow", "  Too long for the model; sending less.");
  if (trace?.event === "done" && trace.reason === "crashed")
    return styled("yellow", "The last turn was cut short. Its record is recovered.");
  if (event.type === "subagent" && event.subagent.state !== "running")
    return styled("dim", `  subagent ${event.subagent.id}: ${event.subagent.state.replaceAll("_", " ")}`);
  if (event.type === "waiting") return styled("yellow", `  ${describeWait(event.wait)}`);
  return event.type === "warning" ? styled("yellow", `Warning: ${printable(event.message)}`) : undefined;
}

export function resultRow(label: string, { is_error, synthetic, detail, content }: ToolMessage): string {
  if (!is_error)
    return `  ${styled("dim", "✓")} ${label}${detail?.kind === "change" ? styled("dim", `  +${detail.added} −${detail.removed}`) : ""}`;
  const exited = detail?.kind === "command" && detail.exit_code !== null && !synthetic;
  return `  ${styled("red", "✗")} ${label}  ${styled("dim", exited ? `exit ${detail.exit_code}` : oneLine(content, RESULT_WIDTH))}`;
}

function describeWait({ code, message, attempt, retry_at }: Wait): string {
  const seconds = Math.max(1, Math.round((retry_at - Date.now()) / 1000));
  return `${code === "rate_limited" ? "Rate limited" : "Reconnecting"}: retry ${attempt} in ${seconds} s. ${printable(message)}`;
}

/** The closing lines of a turn: why it ended, what it took, and how to go on. */
export function describeEnd(done: Done, sessionId: string, cost?: Cost | null): string {
  const totals = [
    plural(done.steps, "step"),
    `${(done.ms / 1000).toFixed(1)} s`,
    describeUsage(done.usage),
    ...(cost ? [describeCost(cost)] : []),
    `session ${sessionId}`,
  ];
  const why = whyEnded(done);
  const higher = "failure" in done && done.failure.code === "max_cost" ? " --max-cost MORE" : "";
  const next = `To go on: longhaul run --session ${sessionId}${higher} "continue"`;
  return [...(why ? [styled("yellow", why), next] : []), styled("dim", totals.join(" · "))].join("\n");
}

export function whyEnded(done: Done): string | undefined {
  switch (done.reason) {
    case "completed":
      if (done.refused === 0) return undefined;
      return hasTerminal()
        ? `${plural(done.refused, "call")} did not go ahead.`
        : `${plural(done.refused, "call")} needed a person and did not go ahead. --yes allows ordinary writes, --allow a command and --add-dir a folder; the rest need a terminal.`;
    case "max_steps":
      return `Reached max tool steps (${done.limit}). Stopped.`;
    case "loop":
      return `Paused: the model kept repeating ${printable(done.tools.join(", "))} with the same results.`;
    case "paused":
      return `Paused: ${printable(done.failure.message)}${done.retry_at ? "" : "\nYou can retry as soon as that is mended."}`;
    case "failed":
      return `Failed: ${printable(done.failure.message)}`;
    default:
      return "Stopped.";
  }
}

function describeUsage({ input, cached, output, estimated }: Usage): string {
  return `${estimated ? "about " : ""}${input} tokens in (${cached} cached), ${output} out`;
}
