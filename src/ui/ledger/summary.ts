import type { ContextRecord, InboxRecord, LedgerRecord, Message, TaskChange, Trace } from "../../protocol/index.ts";
import {
  blocksOf,
  callsIn,
  type ModelMessage,
  type ToolCall,
  targetOf,
  textIn,
  trimsHistory,
} from "../../protocol/index.ts";
import { failureSentence } from "../i18n/codes.ts";
import { formatDuration } from "../i18n/format.ts";
import { modeNames } from "../permissions/strings.ts";
import { authors, decisions, endings, gists, kinds, taskStates } from "./record-strings.ts";

/** A record in one line. `stress` makes failures and landmarks, such as the person's messages, stand out. */
type Summary = { kind: string; gist: string; chars?: number; stress?: "landmark" | "failed" };

const GIST_CHARS = 200;

export function summaryOf(record: LedgerRecord): Summary {
  if ("role" in record) return messageSummary(record);
  if ("event" in record) return traceSummary(record);
  if ("tasks" in record) return tasksSummary(record);
  return "op" in record ? inboxSummary(record) : requestSummary(record);
}

export function blocksSummary({ role, blocks }: ModelMessage): Required<Omit<Summary, "stress">> {
  const [words, calls] = [textIn(blocks), callsIn(blocks)];
  const gist = [words.slice(0, GIST_CHARS), ...calls.map(callGist)].filter(Boolean).join(" · ");
  const chars = calls.reduce((sum, call) => sum + call.arguments.length, words.length);
  return { kind: kinds[role], gist, chars };
}

function callGist(call: ToolCall): string {
  return `${call.name} ${targetOf(call).slice(0, GIST_CHARS)}`;
}

function messageSummary(message: Message): Summary {
  const summary = blocksSummary({ role: message.role, blocks: blocksOf(message) });
  if (message.role === "tool" && message.is_error) return { ...summary, kind: kinds.failed, stress: "failed" };
  return message.role === "user" ? { ...summary, kind: authors[message.author], stress: "landmark" } : summary;
}

function traceSummary(trace: Trace): Summary {
  switch (trace.event) {
    case "turn_start":
      return { kind: kinds.start, gist: trace.model };
    case "input":
      return { kind: kinds.input, gist: gists.taken(trace.inbox_id) };
    case "llm_request":
      return { kind: kinds.request, gist: `${trace.request_id} → ${trace.model}`, chars: trace.approx_chars };
    case "llm_response":
    case "host_usage":
      return { kind: kinds.reply, gist: gists.tokens(trace.usage.input, trace.usage.cached, trace.usage.output) };
    case "llm_error":
      return { kind: kinds.failed, gist: failureSentence(trace.failure.code), stress: "failed" };
    case "permission":
      return { kind: kinds.permission, gist: decisions[trace.decision] };
    case "mode":
      return { kind: kinds.mode, gist: modeNames[trace.mode], stress: "landmark" };
    case "lane":
      return { kind: kinds.lane, gist: trace.on ? gists.inCopy : gists.inFolder, stress: "landmark" };
    case "choice":
      return { kind: kinds.choice, gist: Object.values(trace.choice).join(" · "), stress: "landmark" };
    case "tool_call":
      return { kind: kinds.call, gist: trace.name };
    case "step":
      return { kind: kinds.step, gist: gists.step(trace.message_id) };
    case "done":
      return {
        kind: kinds.end,
        gist: `${endings[trace.reason]} · ${formatDuration(trace.ms)}`,
        stress: trace.reason === "failed" ? "failed" : "landmark",
      };
    default: {
      const { v, id, at, turn_id, event, ...rest } = trace;
      return {
        kind: event,
        gist: Object.values(rest)
          .filter((value) => typeof value !== "object")
          .join(" · "),
      };
    }
  }
}

function requestSummary({ cut, add, approx_chars }: ContextRecord): Summary {
  const summary = { kind: kinds.request, chars: approx_chars };
  if (!cut) return { ...summary, gist: add.length === 0 ? gists.again : gists.added(add.length) };
  const isCut = trimsHistory(cut.cause);
  return { ...summary, gist: isCut ? gists.cut : gists.whole(add.length), stress: "landmark" };
}

function tasksSummary({ tasks }: TaskChange): Summary {
  const changes = tasks.map((task) => `#${task.id} ${task.text} (${taskStates[task.status]})`);
  return { kind: kinds.tasks, gist: changes.join(" · ").slice(0, GIST_CHARS) };
}

function inboxSummary(record: InboxRecord): Summary {
  if (record.op !== "enqueue") return { kind: kinds[record.op], gist: record.input_id };
  return { kind: kinds.enqueue, gist: record.text.slice(0, GIST_CHARS), chars: record.text.length };
}
