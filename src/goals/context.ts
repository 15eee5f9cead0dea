import { join } from "node:path";
import type { Tool } from "../session/index.ts";
import type { Settings } from "../system/index.ts";
import { follow } from "../system/index.ts";
import type { Owner } from "../workspace/index.ts";
import type { Claim, Goal } from "./kernel/records.ts";
import type { Store } from "./kernel/store.ts";
import { changeGoal, goalOf } from "./kernel/store.ts";
import type { Neighbours } from "./neighbours.ts";
import type { SessionHost } from "./sessions.ts";
import type { Visits } from "./visits/visits.ts";

/** The tools that a goal's bindings add to its turns. */
export type CapabilityTools = {
  toolsFor(context: Context, goal: string, agent: string): Promise<Tool[]>;
  /** The bound operations that change something outside, each as `capability/operation`. */
  writesOf(context: Context, goal: string): Promise<string[]>;
  /** Releases what the turn held, and closes its receipts. */
  endTurn(goal: string, claim: Claim["kind"]): Promise<void>;
};

/** What the parts of the supervisor share. */
export type Context = {
  home: string;
  store: Store;
  sessions: SessionHost;
  visits: Visits;
  neighbours: Neighbours;
  /** The named profile, or else the chosen one. */
  settingsFor(goal: Goal, profile?: string): Promise<Settings>;
  capabilityTools(): Promise<CapabilityTools>;
  /** What the agent needs to answer its connections. */
  connectorTools(goal: string, agent: string): Promise<Tool[]>;
  /** To be called after each change to a goal has been committed. */
  announce(goal: string): void;
};

/** None of its code is loaded for a goal that was never bound to anything. */
export async function capabilityToolsOf(context: Context, goal: string): Promise<CapabilityTools | undefined> {
  return goalOf(context.store, goal).bindings && context.capabilityTools();
}

export async function boundToolsOf(context: Context, goal: string, agent: string): Promise<Tool[]> {
  const bound = (await (await capabilityToolsOf(context, goal))?.toolsFor(context, goal, agent)) ?? [];
  return [...bound, ...(await context.connectorTools(goal, agent))];
}

/** Holds the goal's lock, the copies of its guarded files, and its checks' output. */
export function goalFolder(home: string, goal: string): string {
  return join(home, "goals", goal);
}

/** Who a goal's snapshots and lanes belong to. */
export function ownerOf({ home, store }: Context, goal: string): Owner {
  return { home, workspace: goalOf(store, goal).workspace, owner: `${goal}-work` };
}

export function outputPath(home: string, goal: string, log: string): string {
  return join(goalFolder(home, goal), `check-${log}.txt`);
}

export function displacedFolder(home: string, goal: string, key: string): string {
  return join(goalFolder(home, goal), "displaced", key);
}

/** Gives the goal as it is once it has followed its folder, if that was renamed or moved. */
export function followWorkspace({ store, home }: Context, goal: Goal): Goal {
  const { path, folder } = follow(home, { path: goal.workspace, folder: goal.folder });
  if (path === goal.workspace && folder === goal.folder) return goal;
  return changeGoal(store, goal.id, (changed) => Object.assign(changed, { workspace: path, folder }));
}
