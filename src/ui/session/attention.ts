import type { ClientEvent, Subject } from "../../protocol/index.ts";
import { createNoticer, NOTICE_WORDS, type Notice } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { isOfSession, showGoals, showSession, view } from "../app/navigation.ts";
import { preferences } from "../app/preferences.ts";
import { language } from "../i18n/language.ts";
import { getList } from "../query/hooks.ts";

/** Only in a browser does the page show notifications. In the desktop app the main process does, since it outlives the page. */
const PAGE_NOTIFIES = !("longhaul" in window) && "Notification" in window;

function isWindowActive(): boolean {
  return document.hasFocus() && !document.hidden;
}

function sessionInView(): string | null {
  return isWindowActive() && isOfSession(view.get()) ? preferences.get().session : null;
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
  const isInView = "goal" in subject ? isWindowActive() : subject.session === sessionInView();
  if (!PAGE_NOTIFIES || Notification.permission !== "granted" || isInView) return;
  const heading =
    "session" in subject ? getList("session/list").find(({ id }) => id === subject.session)?.title : title;
  // With the same tag, several open tabs make one notification.
  const options = { body: NOTICE_WORDS[kind][language.get()], tag: key };
  new Notification(heading || "Longhaul", options).onclick = () => {
    window.focus();
    show(subject);
  };
}

/** Tells the engine which session is in view, and notifies the person of what happens in the others. */
export function followAttention(): void {
  const noticeOf = createNoticer(getList("goal/list"));
  let reported: string | null | undefined;

  function report(): void {
    if (reported === sessionInView()) return;
    reported = sessionInView();
    // It fails only for a session that has just gone, and then another is shown.
    api["session/view"]({ session: reported }).catch(() => {});
  }

  function onEvent(event: ClientEvent): void {
    const notice = noticeOf(event);
    // A browser is silent about a notification that replaces another, so each event has a tag of its own.
    if (notice && "seq" in event) notify({ ...notice, key: `${notice.key} ${event.seq}` });
    if (event.type === "show") show(event.subject);
    if (event.type === "connection") {
      reported = undefined;
      if (event.state === "restored") report();
    }
  }

  subscribe(onEvent);
  preferences.subscribe(report);
  view.subscribe(report);
  for (const change of ["focus", "blur", "visibilitychange"]) window.addEventListener(change, report);
  report();
}
