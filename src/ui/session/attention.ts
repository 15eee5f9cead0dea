import type { ClientEvent } from "../../protocol/engine-events.ts";
import { api, subscribe } from "../api.ts";
import { sessions } from "../app/directory.ts";
import { showSession } from "../app/navigation.ts";
import { preferences } from "../app/preferences.ts";
import { titleOf } from "./actions.ts";
import { text } from "./strings.ts";

/** The desktop app's own process notifies, since it outlives the page. */
const PAGE_NOTIFIES = !("longhaul" in window) && "Notification" in window;

/** The session that the person is looking at, if any. */
function inSight(): string | null {
  return document.hasFocus() && !document.hidden ? preferences.get().session : null;
}

/** A browser asks only after a gesture, so this is called when the person sends something. */
export function askToNotify(): void {
  if (PAGE_NOTIFIES && Notification.permission === "default") void Notification.requestPermission();
}

function notify(id: string, tag: string, body: string): void {
  const session = sessions.get().find((each) => each.id === id);
  if (!PAGE_NOTIFIES || Notification.permission !== "granted" || !session || id === inSight()) return;
  // With the same tag, several open tabs make one notification.
  new Notification(titleOf(session), { body, tag }).onclick = () => {
    window.focus();
    showSession(id);
  };
}

/** Tells the engine what the person sees, and the person what they do not. */
export function followAttention(): void {
  let told: string | null | undefined;
  function tell(): void {
    if (told === inSight()) return;
    told = inSight();
    // It fails only for a session that has just gone, and then another is shown.
    api["session/view"]({ session: told }).catch(() => {});
  }

  function hear(event: ClientEvent): void {
    if (event.type === "show") showSession(event.session);
    if (event.type === "need") {
      const { session, id, kind } = event.need;
      notify(session, id, kind === "approval" ? text.needsApproval : text.hasQuestion);
    }
    if (event.type === "trace" && event.trace.event === "done" && event.trace.reason !== "stopped" && !inSight()) {
      notify(event.session, `${event.session} ${event.trace.id}`, text.turnEnded);
    }
    if (event.type === "connection") {
      told = undefined;
      if (event.state === "restored") tell();
    }
  }

  subscribe(hear);
  preferences.subscribe(tell);
  for (const change of ["focus", "blur", "visibilitychange"]) window.addEventListener(change, tell);
  tell();
}
