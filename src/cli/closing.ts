import type { Session } from "../agent/session.ts";
import { summarize } from "../agent/summary/summary.ts";
import type { TurnChanges } from "../protocol/changes.ts";
import type { SessionEvent } from "../protocol/events.ts";
import type { Message, Trace } from "../protocol/records.ts";
import type { Summary } from "../protocol/summary.ts";
import { isOpen } from "../protocol/tasks.ts";

/** Collects a run's records, for its closing summary. */
export function createClosing(): { watch(event: SessionEvent): void; summary(session: Session): Summary } {
  const messages: Message[] = [];
  const traces: Trace[] = [];
  const changes: TurnChanges[] = [];
  return {
    watch(event) {
      if (event.type === "message") messages.push(event.message);
      if (event.type === "trace") traces.push(event.trace);
      if (event.type === "changes") changes.push(event.changes);
    },
    summary(session) {
      const openTasks = session
        .tasks()
        .filter(isOpen)
        .map(({ id, text }) => ({ id: String(id), text }));
      return summarize({ folder: session.folder, messages, traces, changes, openTasks });
    },
  };
}
