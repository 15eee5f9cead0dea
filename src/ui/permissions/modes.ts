import type { KeyboardEvent as ReactKeyboardEvent } from "react";
import type { Mode, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { pressed } from "../kit/keys.ts";

export const MODE_KEYS = "Shift+Tab";

/** From the default, one press leads to the safer mode. */
const NEXT: Record<Mode, Mode> = { ask: "plan", plan: "auto", auto: "ask" };

const SETTLE_MS = 700;

/** The modes on their way to the engine, so that a quick second press goes on from the first. */
const requested = new Map<string, Mode>();

export async function setMode(session: string, mode: Mode): Promise<void> {
  requested.set(session, mode);
  await attempt(api["session/mode"]({ session, mode }));
  if (requested.get(session) === mode) requested.delete(session);
}

export function nextMode({ id, mode, status }: SessionSummary): void {
  const next = NEXT[requested.get(id) ?? mode];
  if (next !== "auto" || !["running", "needs_you"].includes(status)) {
    void setMode(id, next);
    return;
  }
  // The key may only be passing through `auto`, and a running turn must not act on that.
  requested.set(id, next);
  setTimeout(() => requested.get(id) === next && void setMode(id, next), SETTLE_MS);
}

/** Whether the last thing that the person did was to move the focus with Tab. */
let tabbing = false;
window.addEventListener("keydown", (event) => {
  if (event.key !== "Shift") tabbing = event.key === "Tab" && !event.defaultPrevented;
});
for (const type of ["pointerdown", "input"]) window.addEventListener(type, () => (tabbing = false));

/** Someone who is tabbing through the window passes the message box, and changes no mode on the way. */
export function isModeKey(event: ReactKeyboardEvent): boolean {
  return pressed(event, MODE_KEYS) && !event.repeat && !tabbing;
}
