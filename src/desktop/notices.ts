import { Notification } from "electron";
import type { EngineEvent } from "../protocol/engine-events.ts";
import type { Words } from "./words.ts";

type Surroundings = {
  words(): Words;
  /** The session in view, if the person is at the window. */
  inView(): string | undefined;
  show(session: string): void;
};

/** Its result hears each event, and tells the person once of each request or result that is out of their sight. */
export function createNotifier({ words, inView, show }: Surroundings): (event: EngineEvent) => void {
  const titles = new Map<string, string>();
  // A notification that nothing refers to is collected, and its click is lost.
  const shown = new Map<string, Notification>();

  function withdraw(key: string): void {
    shown.get(key)?.close();
    shown.delete(key);
  }

  /** The body never quotes the request, since a locked screen shows it too. */
  function notify(key: string, session: string, body: string): void {
    withdraw(key);
    const notification = new Notification({ title: titles.get(session) || "Longhaul", body });
    shown.set(key, notification);
    notification.on("click", () => show(session)).show();
  }

  return (event) => {
    if (event.type === "session") titles.set(event.summary.id, event.summary.title);
    if (event.type === "need_settled") withdraw(event.id);
    if (event.type === "need" && inView() !== event.need.session) {
      notify(event.need.id, event.need.session, words()[event.need.kind]);
    }
    if (event.type !== "trace" || event.trace.event !== "done" || inView() === event.session) return;
    const { reason } = event.trace;
    if (reason === "stopped" || reason === "crashed") return;
    notify(event.session, event.session, reason === "completed" ? words().completed : words().halted);
  };
}
