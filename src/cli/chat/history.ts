import { findSessions, readLedgerBackwards } from "../../session/index.ts";
import { type Scope, wholeRecords } from "../../system/index.ts";
import { printable } from "../terminal.ts";

const MOST_MESSAGES = 100;
const MOST_SESSIONS = 30;

/** What the person sent in this workspace, oldest first. It is read from the sessions, and so is deleted with them. */
export function earlierMessages(scope: Scope): string[] {
  const texts = new Set<string>();
  for (const { folder } of findSessions(scope).slice(0, MOST_SESSIONS)) {
    for (const record of wholeRecords(readLedgerBackwards(folder, "inbox"))) {
      if (texts.size === MOST_MESSAGES) break;
      if (record.op === "enqueue" && record.author === "person" && record.origin !== "goal" && !record.accepts_plan)
        texts.add(printable(record.text));
    }
  }
  return [...texts].reverse();
}
