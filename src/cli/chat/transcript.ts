import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { diffLines } from "diff";
import type { Message, SessionEvent, Task, ToolCall, ToolMessage } from "../../protocol/index.ts";
import { callIdOf, callsOf, isBackground, lineOf } from "../../protocol/index.ts";
import { readLedgerBackwards } from "../../session/index.ts";
import { fieldsOf, parseJson, textOf, wholeRecords } from "../../system/index.ts";
import { oneLine, plural, printable, styled } from "../terminal.ts";
import { colourDiff } from "../work/person.ts";
import { labelOf, noticeOf, resultRow } from "../work/progress.ts";
import { createReply } from "./reply.ts";
import type { Screen } from "./screen.ts";

/** Prints one session's conversation. */
export type Transcript = {
  show(event: SessionEvent): void;
  /** Prints the latest of the messages that it has not shown, such as those sent from the window. */
  catchUp(folder: string): void;
  /** The part of the reply that is not printed yet. */
  preview(width: number, height: number): string[];
  /** What the model is doing now. */
  activity(): string;
  /** Its diff or command was printed whole for approval. */
  markSeen(callId: string): void;
  /** Prints the latest folded call in full, and next time the one before it. */
  unfold(): void;
};

const MOST_REPLAYED = 60;
const MOST_EDITS = 500;
const MOST_FOLDED = 50;
const ROWS = { diff: 12, output: 4, said: 20 };

export function createTranscript(screen: Screen): Transcript {
  const reply = createReply();
  const calls = new Map<string, ToolCall>();
  const seen = new Set<string>();
  const folded: { label: string; body(): string[] }[] = [];
  let shownThrough = 0;
  let isStreamed = false;
  let isInCalls = false;
  let activity = "Working";
  const width = (): number => screen.terminal.columns;

  function printBlock(lines: string[]): void {
    if (lines.length === 0) return;
    isInCalls = false;
    screen.print(lines.join("\n"));
  }

  function printRows(...rows: string[]): void {
    screen.print(...(isInCalls ? [] : [""]), ...rows);
    isInCalls = true;
  }

  function showMessage(message: Message): void {
    shownThrough = lineOf(message.id);
    for (const call of callsOf(message)) calls.set(call.id, call);
    if (message.role === "assistant" && !isStreamed) reply.add(message.content ?? "");
    isStreamed = false;
    printBlock(reply.takeRest(width()));
    if (message.role === "tool") showResult(message);
    if (message.role !== "user" || isBackground(message)) return;
    if (message.author === "person") printBlock(saidLines(message.content, message.images?.length ?? 0, width()));
    else if (message.cause !== "undo" && message.cause !== "resume")
      printRows(styled("yellow", `  ${oneLine(message.content, 160)}`));
  }

  function showResult(result: ToolMessage): void {
    const id = callIdOf(result);
    const call = calls.get(id);
    calls.delete(id);
    const label = labelOf(call);
    const diff = result.detail?.kind === "change" && call ? diffOf(call) : undefined;
    const body = (): string[] => (diff ? colourDiff(diff) : printable(result.content).trimEnd()).split("\n");
    if (folded.push({ label, body }) > MOST_FOLDED) folded.shift();
    const wasSeen = seen.delete(id);
    const isOutput = result.detail?.kind === "command" && !result.synthetic;
    const lines = isOutput || (diff && !wasSeen) ? body() : [];
    const shown = diff
      ? lines.slice(0, ROWS.diff)
      : lines
          .filter((line) => line.trim())
          .slice(-ROWS.output)
          .map((line) => styled("dim", oneLine(line, Math.max(10, width() - 6))));
    const more = lines.length - shown.length;
    const fold = more > 0 ? [styled("dim", `… ${plural(more, "more line")} (Ctrl+O)`)] : [];
    printRows(
      ...wrapTextWithAnsi(resultRow(label, result), width() - 4).map((line, index) =>
        index > 0 ? `    ${line}` : line,
      ),
      ...(diff ? [...shown, ...fold] : [...fold, ...shown]).map((line) => `    ${line}`),
    );
    activity = "Working";
  }

  function show(event: SessionEvent): void {
    const trace = event.type === "trace" ? event.trace : undefined;
    if (event.type === "message") showMessage(event.message);
    if (event.type === "delta") activity = event.kind === "text" ? "Writing" : "Thinking";
    if (event.type === "delta" && event.kind === "text") {
      isStreamed = true;
      reply.add(event.text);
    }
    if (event.type === "tasks") printRows(...taskRows(event.tasks));
    if (event.type === "thread" && event.event.type === "message") {
      const call = callsOf(event.event.message).at(-1);
      if (call) activity = `${event.thread_id}: ${labelOf(call)}`;
    }
    if (trace?.event === "llm_request") [activity, isStreamed] = ["Working", false];
    if (trace?.event === "tool_call") activity = labelOf(calls.get(trace.call_id));
    if (trace?.event === "llm_error" || trace?.event === "done") printBlock(reply.takeRest(width()));
    const notice = noticeOf(event);
    if (notice) printRows(notice);
  }

  return {
    show,
    catchUp(folder) {
      const missed: Message[] = [];
      for (const message of wholeRecords(readLedgerBackwards(folder, "messages"))) {
        if (lineOf(message.id) <= shownThrough || missed.length === MOST_REPLAYED) break;
        missed.unshift(message);
      }
      // A result is not shown without its call.
      while (missed[0]?.role === "tool") missed.shift();
      const skipped = missed[0] ? lineOf(missed[0].id) - shownThrough - 1 : 0;
      if (skipped > 0) printBlock(["", styled("dim", `… ${plural(skipped, "earlier message")}`)]);
      missed.forEach(showMessage);
    },
    preview(columns, height) {
      printBlock(reply.takeSettled(columns));
      return reply.preview(columns, height);
    },
    activity: () => activity,
    markSeen(id) {
      seen.add(id);
      isInCalls = false;
    },
    unfold() {
      const call = folded.pop();
      printBlock([
        "",
        ...(call ? [styled("bold", call.label), ...call.body()] : [styled("dim", "Nothing is folded.")]),
      ]);
    },
  };
}

function saidLines(text: string, images: number, width: number): string[] {
  const lines = printable(text).split("\n");
  const wrapped = wrapTextWithAnsi(lines.slice(0, ROWS.said).join("\n"), Math.max(4, width - 2));
  const notes = [
    ...(lines.length > ROWS.said ? [`… ${plural(lines.length - ROWS.said, "more line")}`] : []),
    ...(images > 0 ? [`with ${plural(images, "image")}`] : []),
  ];
  return [
    "",
    ...wrapped.map((line, index) => styled("bold", `${index === 0 ? "›" : " "} ${line}`)),
    ...notes.map((note) => styled("dim", `  ${note}`)),
  ];
}

/** What a call asked to have written. The file's real change, with its context, is what /diff shows. */
function diffOf(call: ToolCall): string | undefined {
  const { find, replacement, content } = fieldsOf(parseJson(call.arguments));
  if (typeof (replacement ?? content) !== "string") return undefined;
  const whole = (text: unknown): string => textOf(text).replace(/(?<=[^\n])$/, "\n");
  const changes = diffLines(whole(find), whole(replacement ?? content), {
    maxEditLength: find ? MOST_EDITS : Number.POSITIVE_INFINITY,
  });
  return changes
    ?.map(({ value, added, removed }) =>
      value.replace(/[^\n]*\n/g, (line) => (added ? "+" : removed ? "-" : " ") + line),
    )
    .join("");
}

function taskRows(tasks: Task[]): string[] {
  const marks = { pending: "[ ]", in_progress: "[>]", done: "[x]" };
  return tasks.flatMap(({ status, text }) =>
    status === "deleted"
      ? []
      : [styled(status === "in_progress" ? "cyan" : "dim", `  ${marks[status]} ${oneLine(text, 160)}`)],
  );
}
