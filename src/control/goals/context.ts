import { join } from "node:path";
import type { HostCapabilities } from "../../protocol/attached.ts";
import type { Settings } from "../../system/settings.ts";
import type { Chat } from "../ingress/chat.ts";
import type { Runtime } from "../runtimes/runtime.ts";
import type { Store } from "./kernel/store.ts";
import type { Visits } from "./visits/visits.ts";

/** What the parts of the supervisor share. */
export type Context = {
  home: string;
  store: Store;
  runtimes: Runtime[];
  visits: Visits;
  /** The way into each attached session, by its handle. */
  hosts: Map<string, { capabilities: HostCapabilities; chat: Chat }>;
  /** The named profile, or else the chosen one. */
  settingsFor(workspace: string, profile?: string): Promise<Settings>;
  /** To be called after each change to a goal has been committed. */
  announce(goal: string): void;
};

/** Holds the goal's lock, the copies of its guarded files, and its checks' output. */
export function goalFolder(home: string, goal: string): string {
  return join(home, "goals", goal);
}

export function outputPath(home: string, goal: string, key: string): string {
  return join(goalFolder(home, goal), `check-${key}.txt`);
}

export function displacedFolder(home: string, goal: string, key: string): string {
  return join(goalFolder(home, goal), "displaced", key);
}
