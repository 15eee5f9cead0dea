import { type AttachedService, createAttachedService } from "./attached.ts";
import { type Bus, createBus } from "./bus.ts";
import { type CapabilityService, createCapabilityService } from "./capabilities/service.ts";
import { createDemo, type Demo } from "./demo/demo.ts";
import { type Drafts, openDrafts } from "./drafts.ts";
import { createGoalService, type GoalService } from "./goals/service.ts";
import { type Drivers, needsUnlessDriven, turnsUnlessDriven } from "./goals/sharing.ts";
import { createNeeds, type Needs } from "./needs.ts";
import { createOrder } from "./order.ts";
import { type Attention, openAttention } from "./sessions/attention.ts";
import { type Catalog, createCatalog } from "./sessions/catalog.ts";
import { backgroundCount } from "./sessions/live-changes.ts";
import { createLives, type Lives } from "./sessions/lives.ts";
import { createMeter, type Meter } from "./sessions/meter.ts";
import { createRecovery, type Recovery } from "./sessions/recovery.ts";
import { createServers, type Servers } from "./sessions/servers.ts";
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
  servers: Servers;
  writers: Writers;
  turns: Turns;
  drivers: Drivers;
  goals: GoalService;
  attached: AttachedService;
  capabilities: CapabilityService;
  recovery: Recovery;
  drafts: Drafts;
  /** Each change of the settings reads a file and writes it back, so they take turns. */
  editConfig<T>(edit: () => Promise<T>): Promise<T>;
};

export async function openCore(home: string): Promise<Core> {
  const bus = createBus();
  const drafts = await openDrafts(home);
  const workspaces = await openWorkspaces(home, bus, drafts.follow);
  const attention = await openAttention(home);
  const drivers: Drivers = new Map();
  const goals = createGoalService(() => core);
  const needs = needsUnlessDriven(
    drivers,
    createNeeds(bus, (session) => catalog.announce(session)),
  );
  const catalog: Catalog = createCatalog({
    ...{ home, bus, workspaces },
    activityOf: (session) => (needs.waitsFor(session) ? "needs_you" : turns.activityOf(session)),
    backgroundOf: (session) => backgroundCount(lives.get(session)),
    isUnread: attention.isUnread,
  });
  const demo = createDemo(home);
  const meter = createMeter(home, catalog);
  const lives = createLives(bus, meter);
  const servers = createServers(home);
  const writers = createWriters({
    home,
    catalog,
    lives,
    needs,
    meter,
    servers,
    onReceipt: (session) => turns.wake(session),
  });
  const turns: Turns = turnsUnlessDriven(drivers, createTurns({ bus, catalog, lives, writers, attention, goals }));
  const recovery = createRecovery({ catalog, lives, writers, goals });
  const inOrder = createOrder();
  const editConfig: Core["editConfig"] = (edit) => inOrder(home, edit);
  await catalog.refresh();
  const core: Core = {
    home,
    bus,
    workspaces,
    attention,
    needs,
    catalog,
    demo,
    meter,
    lives,
    servers,
    writers,
    turns,
    recovery,
    drafts,
    editConfig,
    drivers,
    goals,
    attached: createAttachedService(() => core),
    capabilities: createCapabilityService(() => core),
  };
  return core;
}
