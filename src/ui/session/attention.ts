import type { ClientEvent, Subject } from "../../protocol/engine-events.ts";
import { createNoticer, NOTICE_WORDS, type Notice } from "../../protocol/notices.ts";
import { api, subscribe } from "../api.ts";
import { isOfSession, showGoals, showSession, view } from "../app/navigation.ts";
import { preferences } from "../app/preferences.ts";
import { language } from "../i18n/language.ts";
import { getList } from "../query/hooks.ts";

/** The desktop app's own process notifies, since it outlives the page. */
const PAGE_NOTIFIES = !("longhaul" in window) && "Notification" in window;

function isAtWindow(): boolean {
  return document.hasFocus() && !document.hidden;
}

function sessionInSight(): string | null {
  return isAtWindow() && isOfSession(view.get()) ? preferences.get().session : null;
}

/** A browser asks only after a gesture, so this is called when the person sends something. */
export function askToNotify(): void {
  if (PAGE_NOTIFIES && Notification.permission === "default") void Notification.requestPermission();
}

function show(subject: Subject): void {
  if ("goal" in subject) showGoals(subject.goal);
  else showSession(subject.session);
}

function notify({ key, kind, title, subject }: Notice): void {
  const isInSight = "goal" in subject ? isAtWindow() : subject.session === sessionInSight();
  if (!PAGE_NOTIFIES || Notification.permission !== "granted" || isInSight) return;
  const heading =
    "session" in subject ? getList("session/list").find(({ id }) => id === subject.session)?.title : title;
  // With the same tag, several open tabs make one notification.
  const options = { body: NOTICE_WORDS[kind][language.get()], tag: key };
  new Notification(heading || "Longhaul", options).onclick = () => {
    window.focus();
    show(subject);
  };
}

/** Tells the engine what the person sees, and the person what they do not. */
export function followAttention(): void {
  const noticeOf = createNoticer(getList("goal/list"));
  let told: string | null | undefined;

  function tell(): void {
    if (told === sessionInSight()) return;
    told = sessionInSight();
    // It fails only for a session that has just gone, and then another is shown.
    api["session/view"]({ session: told }).catch(() => {});
  }

  function hear(event: ClientEvent): void {
    const notice = noticeOf(event);
    // A browser is silent about a notification that replaces another, so each event has a tag of its own.
    if (notice && "seq" in event) notify({ ...notice, key: `${notice.key} ${event.seq}` });
    if (event.type === "show") show(event.subject);
    if (event.type === "connection") {
      told = undefined;
      if (event.state === "restored") tell();
    }
  }

  subscribe(hear);
  preferences.subscribe(tell);
  view.subscribe(tell);
  for (const change of ["focus", "blur", "visibilitychange"]) window.addEventListener(change, tell);
  tell();
}
