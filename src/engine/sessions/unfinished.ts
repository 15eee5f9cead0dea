import type { Halt, QueuedInput } from "../../protocol/index.ts";
import { lastEnd, readPending } from "../../session/index.ts";

// Both read the ledgers for a list of sessions, which one unreadable session must not spoil. It says why when opened.

/** The person's messages that the model has not seen, oldest first. */
export function unsentIn(folder: string): QueuedInput[] {
  try {
    return [...readPending(folder).values()].filter(({ author }) => author === "person");
  } catch {
    return [];
  }
}

/** What is left undone in a session that nothing runs. */
export function haltOf(folder: string): Halt | undefined {
  try {
    const end = lastEnd(folder);
    if (end?.reason === "open") return { reason: "crashed" };
    if (end && end.reason !== "completed" && end.reason !== "stopped") return end;
    return unsentIn(folder).length > 0 ? { reason: "unsent" } : undefined;
  } catch {
    return undefined;
  }
}
