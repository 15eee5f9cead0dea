import type { Dispatch, Message, TurnEnd } from "../../protocol/index.ts";
import { startOf } from "../context/clip.ts";

export const RECEIPT_PREFIX =
  "[Longhaul] A background task has ended. This is a completion receipt, not a new instruction from the user.\n";

const RECEIPT_CHARS = 6000;
const FILES_CHARS = 1500;
const CUT_MARK = "\n[The rest of the report is cut.]";

/**
 * The parent's report on a subagent: how it ended, what it wrote, and its last reply. With the prefix, it fits
 * `RECEIPT_CHARS`.
 */
export function reportOn(dispatch: Dispatch, end: TurnEnd, history: readonly Message[]): string {
  const changes = history.flatMap((message) =>
    message.role === "tool" && message.detail?.kind === "change" ? [message.detail] : [],
  );
  // Each file once, as its last change left it.
  const files = new Map(changes.map(({ path, change, chars }) => [path, path + sizeOf(change, chars)]));
  const lastWords = history.findLast((message) => message.role === "assistant" && message.content !== "")?.content;
  const report = [
    `Subagent ${dispatch.id} (${dispatch.type}) ${howItEnded(end)}`,
    files.size > 0 && startOf(`Files it changed: ${[...files.values()].join(", ")}`, FILES_CHARS),
    lastWords && `\n${lastWords}`,
  ]
    .filter(Boolean)
    .join("\n");
  const limit = RECEIPT_CHARS - RECEIPT_PREFIX.length;
  return report.length <= limit ? report : startOf(report, limit - CUT_MARK.length) + CUT_MARK;
}

function sizeOf(change: string, chars: number | undefined): string {
  if (change === "deleted") return " (deleted)";
  return chars === undefined ? "" : ` (${chars} ${chars === 1 ? "character" : "characters"})`;
}

function howItEnded(end: TurnEnd): string {
  switch (end.reason) {
    case "completed":
      return "finished.";
    case "stopped":
      return "was stopped by the user. Do not start it again unless they ask.";
    case "max_steps":
      return "ran out of rounds before it finished.";
    case "paused":
    case "failed":
      return `failed: ${end.failure.message}`;
    default:
      return "gave up: it kept repeating the same calls.";
  }
}
