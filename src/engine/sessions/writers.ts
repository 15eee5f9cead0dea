import type { SessionEvent } from "../../protocol/index.ts";
import { causeOf, worded } from "../../protocol/index.ts";
import { driverOf, openSession, type Session } from "../../session/index.ts";
import type { Needs } from "../needs.ts";
import type { Catalog } from "./catalog.ts";
import type { LiveStates } from "./live-states.ts";
import type { Meter } from "./meter.ts";
import type { Servers } from "./servers.ts";

/** Holds a session's lock and history only while something uses them, so that `longhaul run` can have an idle one. */
export type Writers = {
  use<T>(id: string, work: (session: Session) => T | Promise<T>): Promise<T>;
  /** Keeps the session open until `release` is called. */
  hold(id: string): Promise<{ session: Session; release(): Promise<void> }>;
  /** Ends the session's background work and MCP servers too. */
  close(id: string): Promise<void>;
  closeAll(): Promise<void>;
};

type Parts = {
  home: string;
  catalog: Catalog;
  liveStates: LiveStates;
  needs: Needs;
  meter: Meter;
  servers: Servers;
  onReceipt(id: string): Promise<void>;
};
type Writer = { opening: Promise<Session>; session?: Session; users: number };

export function createWriters({ home, catalog, liveStates, needs, meter, servers, onReceipt }: Parts): Writers {
  const writers = new Map<string, Writer>();
  const closing = new Map<string, Promise<void>>();

  async function open(id: string): Promise<Session> {
    await closing.get(id);
    const { workspace, name } = catalog.summaryOf(id);
    const budget = await meter.budget(catalog.folderOf(id), catalog.summaryOf(id).choice);
    const onEvent = (event: SessionEvent): void => handleEvent(id, event);
    const mcp = servers.take(id, workspace);
    const session = await openSession({
      mcp,
      workspace,
      home,
      id: name,
      person: needs.personFor(id),
      onEvent,
      driverOf,
    });
    liveStates.begin(id, session.folder, budget);
    catalog.announce(id, session.meta());
    return session;
  }

  function handleEvent(id: string, event: SessionEvent): void {
    liveStates.handleEvent(id, event);
    const session = writers.get(id)?.session;
    // A host's own window shows each word at once, and ours must not lag behind it.
    if (session?.meta().runtime === "attached") liveStates.flush(id);
    if (session && (event.type === "message" || event.type === "trace")) catalog.announce(id, session.meta());
    if (session && event.type === "inbox") catalog.announce(id);
    if (session && isWakingReceipt(event)) onReceipt(id).catch(warn(id));
    if (event.type !== "background" && event.type !== "subagent") return;
    catalog.announce(id);
    // Whatever sent the event has yet to finish with the session.
    setImmediate(() => closeIfIdle(id).catch(warn(id)));
  }

  function warn(id: string): (error: unknown) => void {
    return (error) => liveStates.handleEvent(id, { type: "warning", ...worded(causeOf(error)) });
  }

  async function release(id: string): Promise<void> {
    const writer = writers.get(id);
    if (writer) {
      writers.delete(id);
      const closed = writer.opening.then(
        (session) => session.close().finally(() => liveStates.end(id)),
        () => {},
      );
      closing.set(
        id,
        closed.finally(() => {
          closing.delete(id);
          servers.markIdle(id);
        }),
      );
    }
    await closing.get(id);
  }

  async function closeIfIdle(id: string): Promise<void> {
    const writer = writers.get(id);
    if (writer?.users === 0 && !(writer.session && hasBackgroundWork(writer.session))) await release(id);
  }

  async function hold(id: string): Promise<{ session: Session; release(): Promise<void> }> {
    const writer = writers.get(id) ?? { opening: open(id), users: 0 };
    writers.set(id, writer);
    writer.users++;
    async function releaseHold(): Promise<void> {
      writer.users--;
      await closeIfIdle(id);
    }
    try {
      writer.session = await writer.opening;
      return { session: writer.session, release: releaseHold };
    } catch (error) {
      await releaseHold();
      throw error;
    }
  }

  return {
    hold,
    async use(id, work) {
      const held = await hold(id);
      try {
        return await work(held.session);
      } finally {
        await held.release();
      }
    },
    close: (id) => release(id).finally(() => servers.end(id)),
    async closeAll() {
      await Promise.all([...writers.keys(), ...closing.keys()].map(release)).finally(servers.endIdle);
    },
  };
}

function isWakingReceipt(event: SessionEvent): boolean {
  if (event.type !== "inbox" || event.record.op !== "enqueue") return false;
  return event.record.author === "subagent" && !event.record.quiet;
}

function hasBackgroundWork(session: Session): boolean {
  return session.background().length > 0 || session.nextSubagentEnd() !== undefined;
}
