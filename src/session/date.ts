import type { Message } from "../protocol/index.ts";

// The system prompt has the date of a session's first turn. A later date is said in the conversation, so that the
// service's cache keeps hitting. The message that went with each date records it.

/** The local date, such as `Monday 2026-03-09`. Without `Intl`, which is slow to load. */
export function today(): string {
  const now = new Date();
  const day = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return `${WEEKDAYS[now.getDay()]} ${day}`;
}

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** The dates that the model has been given, oldest first. */
export function datesTold(history: readonly Message[]): string[] {
  return history.flatMap((message) => (message.role === "user" && message.date) || []);
}
