import type { Session } from "../../agent/session.ts";
import { unlessAborted } from "../../control/goals/workspace-turns.ts";
import type { Driver, SessionHost, SharedSession } from "../../control/runtimes/managed.ts";
import { sessionChat } from "../connector-chat.ts";
import type { Core } from "../core.ts";
import type { Needs } from "../needs.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Turns } from "../sessions/turns.ts";

// An agent's session is an ordinary one. During an attempt the goal drives it, and the rest of the engine gives way.

/** By session. `wanted`: the person has sent something, which gets a turn of its own if the attempt does not take it. */
export type Drivers = Map<string, Driver & { ended: Promise<unknown>; wanted?: true }>;

export function needsUnlessDriven(drivers: Drivers, needs: Needs): Needs {
  return {
    ...needs,
    personFor(session) {
      const person = (): Driver["person"] => drivers.get(session)?.person ?? needs.personFor(session);
      return {
        approve: (request, signal) => person().approve(request, signal),
        answer: (question, signal) => person().answer(question, signal),
      };
    },
  };
}

export function turnsUnlessDriven(drivers: Drivers, turns: Turns): Turns {
  return {
    ...turns,
    async start(id, options) {
      const driver = drivers.get(id);
      if (driver) driver.wanted = true;
      else await turns.start(id, options);
    },
    async wake(id) {
      if (!drivers.has(id)) await turns.wake(id);
    },
    async stop(id) {
      const driver = drivers.get(id);
      driver?.stopper.abort();
      await Promise.all([driver?.ended, turns.stop(id)]);
    },
    activityOf: (id) => (drivers.has(id) ? "running" : turns.activityOf(id)),
  };
}

export function sessionHost(core: Core): SessionHost {
  const { workspaces, catalog, writers } = core;
  return {
    create: async (workspace, kind) => (await catalog.create(workspaces.add(workspace).path, kind)).name,
    chat: (workspace, name) => sessionChat(core, workspace, name),
    async open(workspace, name) {
      const id = sessionId(workspaces.add(workspace).path, name);
      await catalog.refresh();
      return new Promise<SharedSession>((resolve, reject) => {
        const hold = (session: Session): Promise<void> =>
          new Promise((letGo) => {
            function release(): Promise<void> {
              letGo();
              return held;
            }
            resolve({ session, drive: driverOf(core, id, session), release });
          });
        const held = writers.use(id, hold).catch(reject);
      });
    },
  };
}

function driverOf({ bus, catalog, drivers, turns }: Core, id: string, session: Session): SharedSession["drive"] {
  async function nextEvent(signal: AbortSignal): Promise<void> {
    let unsubscribe: (() => void) | undefined;
    const event = new Promise((resolve) => {
      unsubscribe = bus.subscribe(resolve);
    });
    await unlessAborted(event, signal);
    unsubscribe?.();
  }

  return async (driver, work) => {
    const { signal } = driver.stopper;
    while (turns.activityOf(id) && !signal.aborted) await nextEvent(signal);
    if (signal.aborted) return undefined;

    const unsubscribe = bus.subscribe((event) => {
      if (event.type === "trace" && event.session === id) driver.onRecord(event.trace);
      if (event.type === "message" && event.session === id) driver.onRecord(event.message);
    });
    const result = work();
    drivers.set(id, { ...driver, ended: Promise.allSettled([result]) });
    catalog.announce(id);
    return result.finally(() => {
      const wanted = drivers.get(id)?.wanted;
      drivers.delete(id);
      unsubscribe();
      catalog.announce(id);
      return wanted && !signal.aborted && session.pending().length > 0 ? turns.start(id) : undefined;
    });
  };
}
