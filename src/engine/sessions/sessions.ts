import type { Bus } from "../bus.ts";
import { createNeeds, type Needs } from "../needs.ts";
import type { Workspaces } from "../workspaces.ts";
import { type Attention, openAttention } from "./attention.ts";
import { type Catalog, createCatalog } from "./catalog.ts";
import { createHosts, type Hosts } from "./hosts.ts";
import { backgroundCount } from "./live-changes.ts";
import { createLiveStates, type LiveStates } from "./live-states.ts";
import { createMeter, type Meter } from "./meter.ts";
import { createRecovery, type Recovery } from "./recovery.ts";
import { createServers, type Servers } from "./servers.ts";
import type { Terms } from "./terms.ts";
import { createTurns, type Turns } from "./turns.ts";
import { createWriters, type Writers } from "./writers.ts";

type Base = { home: string; bus: Bus; workspaces: Workspaces; terms: Terms; openHosts(): Promise<unknown> };

/** The engine's side of all sessions. Each part keeps its own state, and a handler picks those that it uses. */
export type Sessions = Base & {
  attention: Attention;
  needs: Needs;
  catalog: Catalog;
  meter: Meter;
  liveStates: LiveStates;
  servers: Servers;
  writers: Writers;
  hosts: Hosts;
  turns: Turns;
  recovery: Recovery;
};

export async function openSessions(base: Base): Promise<Sessions> {
  const { home, bus, workspaces, terms } = base;
  const attention = await openAttention(home);
  const needs = createNeeds(bus, (session) => catalog.announce(session));
  const catalog: Catalog = createCatalog({
    ...{ home, bus, workspaces },
    activityOf: (session) => (needs.waitsFor(session) ? "needs_you" : turns.activityOf(session)),
    backgroundOf: (session) => backgroundCount(liveStates.get(session)),
    isUnread: attention.unread.has,
    isAwaited: attention.awaited.has,
  });
  const meter = createMeter(home, catalog);
  const liveStates = createLiveStates(bus, meter);
  const servers = createServers(home);
  const onReceipt = (session: string): Promise<void> => turns.wake(session);
  const writers = createWriters({ home, catalog, liveStates, needs, meter, servers, onReceipt });
  const hosts = createHosts(catalog, base.openHosts);
  const turns: Turns = createTurns({ home, bus, catalog, liveStates, writers, hosts, attention, terms });
  const recovery = createRecovery({ catalog, liveStates, writers, terms });
  await catalog.refresh();
  return { ...base, attention, needs, catalog, meter, liveStates, servers, writers, hosts, turns, recovery };
}
