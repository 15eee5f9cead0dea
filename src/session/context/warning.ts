// Before a cut the model is told to write down its findings. The warning ends a tool result and is no message of its
// own: a user's message in the middle of a turn invites a final answer, and makes some services drop earlier reasoning.
import type { Part } from "../../protocol/index.ts";
import type { Entry } from "./entry.ts";

const WARNING =
  "[Longhaul] Your context is nearly full, so older tool output will soon be cut. In the text of your next reply, write down the findings that you will still need: that text is kept. Go on with your calls in the same reply.";

/** The warning comes this far before the cut, as shares of the room. */
const LEAST_MARGIN = 0.1;
const MOST_MARGIN = 0.35;

/** Whether a next step of `stepChars`, or a little more, could bring the cut. */
export function isCutNear(chars: number, room: number, stepChars: number): boolean {
  const margin = Math.min(Math.max(stepChars * 1.1, room * LEAST_MARGIN), room * MOST_MARGIN);
  return chars + margin > room;
}

/** Ends the last result among `entries` with the warning, if the model has yet to read it. */
export function withWarning(entries: Entry[]): Entry[] {
  const last = entries.findLast(({ sent }) => sent.role !== "user");
  if (last?.sent.role !== "tool") return entries;
  return entries.map((entry) => {
    if (entry !== last) return entry;
    const { id, patch } = typeof entry.part === "string" ? { id: entry.part, patch: {} } : entry.part;
    const content = `${entry.sent.content}\n\n${WARNING}`;
    return { part: { id, rule: "cut_warning", patch: { ...patch, content } }, sent: { ...entry.sent, content } };
  });
}

/** The ids of the results that carry a warning. */
export function warnedIn(parts: readonly Part[]): string[] {
  return parts.flatMap((part) => (typeof part !== "string" && part.rule === "cut_warning" ? [part.id ?? ""] : []));
}
