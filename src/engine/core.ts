import { type Bus, createBus } from "./bus.ts";
import { createDemo, type Demo } from "./demo/demo.ts";
import { createNeeds, type Needs } from "./needs.ts";
import { type Attention, openAttention } from "./sessions/attention.ts";
import { type Catalog, createCatalog } from "./sessions/catalog.ts";
import { createLives, type Lives } from "./sessions/lives.ts";
import { createMeter, type Meter } from "./sessions/meter.ts";
import { createTurns, type Turns } from "./sessions/turns.ts";
import { createWriters, type Writers } from "./sessions/writers.ts";
import { openWorkspaces, type Workspaces } from "./workspaces.ts";

/** The parts that features share. Each keeps its own state; this file only introduces them to one another. */
export type Core = {
  home: string;
  bus: Bus;
  workspaces: Workspaces;
  attention: Attention;
  needs: Needs;
  catalog: Catalog;
  demo: Demo;
  meter: Meter;
  lives: Lives;
  writers: Writers;
  turns: Turns;
};

export async function openCore(home: string): Promise<Core> {
  const bus = createBus();
  const workspaces = await openWorkspaces(home, bus);
  const attention = await openAttention(home);
  const needs = createNeeds(bus, (session) => catalog.announce(session));
  const catalog = createCatalog({
    ...{ home, bus, workspaces },
    activityOf: (session) => (needs.waitsFor(session) ? "needs_you" : turns.activityOf(session)),
    isUnread: attention.isUnread,
  });
  const demo = createDemo(home);
  const meter = createMeter(home, catalog);
  const lives = createLives(bus, meter);
  const writers = createWriters({ home, catalog, lives, needs, meter });
  const turns: Turns = createTurns({ bus, catalog, lives, writers, attention, settingsFor: demo.settingsFor });
  await catalog.refresh();
  return { home, bus, workspaces, attention, needs, catalog, demo, meter, lives, writers, turns };
}
