import { Notification } from "electron";
import type { EngineEvent, GoalSummary, Language, Subject } from "../protocol/index.ts";
import { createNoticer, NOTICE_WORDS, type Notice } from "../protocol/index.ts";

type NotifierOptions = {
  goals: GoalSummary[];
  language(): Language;
  isVisible(subject: Subject): boolean;
  show(subject: Subject): void;
};

/**
 * Returns an event listener that shows one notification for each request or result that the person is not looking at.
 */
export function createNotifier({ goals, language, isVisible, show }: NotifierOptions): (event: EngineEvent) => void {
  const noticeOf = createNoticer(goals);
  const sessionTitles = new Map<string, string>();
  // A notification that nothing refers to is collected, and its click is lost.
  const shown = new Map<string, Notification>();

  function withdraw(key: string): void {
    shown.get(key)?.close();
    shown.delete(key);
  }

  function notify({ key, kind, title, subject }: Notice): void {
    withdraw(key);
    const heading = "session" in subject ? sessionTitles.get(subject.session) : title;
    const notification = new Notification({ title: heading || "Longhaul", body: NOTICE_WORDS[kind][language()] });
    shown.set(key, notification);
    notification.on("click", () => show(subject)).show();
  }

  return (event) => {
    if (event.type === "session") sessionTitles.set(event.summary.id, event.summary.title);
    if (event.type === "need_settled") withdraw(event.id);
    const notice = noticeOf(event);
    if (notice && !isVisible(notice.subject)) notify(notice);
  };
}
