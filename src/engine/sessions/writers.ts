import { openSession, type Session } from "../../agent/session.ts";
import type { SessionEvent } from "../../protocol/events.ts";
import type { Needs } from "../needs.ts";
import type { Catalog } from "./catalog.ts";
import type { Lives } from "./lives.ts";
import type { Meter } from "./meter.ts";

/** Holds a session's lock and history only while something uses them, so that `longhaul run` can have an idle one. */
export type Writers = {
  use<T>(id: string, work: (session: Session) => T | Promise<T>): Promise<T>;
  /** Ends the session's background work too. */
  close(id: string): Promise<void>;
  closeAll(): Promise<void>;
};

type Parts = { home: string; catalog: Catalog; lives: Lives; needs: Needs; meter: Meter };
type Writer = { opening: Promise<Session>; session?: Session; users: number; hasBackgroundWork?: true };

export function createWriters({ home, catalog, lives, needs, meter }: Parts): Writers {
  const writers = new Map<string, Writer>();
  const closing = new Map<string, Promise<void>>();

  async function open(id: string): Promise<Session> {
    await closing.get(id);
    const { workspace, name } = catalog.summaryOf(id);
    const budget = await meter.budget();
    const onEvent = (event: SessionEvent): void => hear(id, event);
    const session = await openSession({ workspace, home, id: name, person: needs.personFor(id), onEvent });
    lives.begin(id, session.folder, budget);
    catalog.announce(id, session.meta());
    return session;
  }

  function hear(id: string, event: SessionEvent): void {
    lives.hear(id, event);
    const writer = writers.get(id);
    if (!writer?.session || event.type === "delta") return;
    if (startsBackgroundWork(event)) writer.hasBackgroundWork = true;
    catalog.announce(id, writer.session.meta());
  }

  async function close(id: string): Promise<void> {
    const writer = writers.get(id);
    if (writer) {
      writers.delete(id);
      const closed = writer.opening.then(
        (session) => session.close().finally(() => lives.end(id)),
        () => {},
      );
      closing.set(
        id,
        closed.finally(() => closing.delete(id)),
      );
    }
    await closing.get(id);
  }

  async function closeIfIdle(id: string): Promise<void> {
    const writer = writers.get(id);
    if (writer?.users === 0 && !writer.hasBackgroundWork) await close(id);
  }

  return {
    async use(id, work) {
      const writer = writers.get(id) ?? { opening: open(id), users: 0 };
      writers.set(id, writer);
      writer.users++;
      try {
        writer.session = await writer.opening;
        return await work(writer.session);
      } finally {
        writer.users--;
        await closeIfIdle(id);
      }
    },
    close,
    async closeAll() {
      await Promise.all([...writers.keys(), ...closing.keys()].map(close));
    },
  };
}

/** Only the result tells that a command runs on. Closing the session would end that command. */
function startsBackgroundWork(event: SessionEvent): boolean {
  if (event.type !== "message" || event.message.role !== "tool") return false;
  return event.message.detail?.kind === "command" && event.message.content.includes("stop it with shell_job");
}
