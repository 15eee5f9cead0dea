import type { AddOn, ManagedKind } from "../../../protocol/index.ts";

/** A file or folder of skills or extensions, with what the runtime is to load from it. */
export type Found = Pick<AddOn, "kind" | "path"> & { entries: { name: string; path: string; config?: unknown }[] };

/** What one start of a runtime is given. */
export type Start = {
  /** Lasts as long as the session, and holds the runtime's own record of it. */
  store: string;
  /** Its home folder for this start alone. */
  scratch: string;
  sessionId: string;
  resume: boolean;
  proxyUrl: string;
  /** As the model knows it. */
  workspace: string;
  /** Those of the program's tools that this turn can use. */
  ownTools: string[];
  /** Only what the person trusts. */
  addOns: Found[];
  /** In tokens. The runtime compacts at `COMPACT_AT` of the window, and then keeps `keep` as they are. */
  context: { window: number; keep: number };
};

/** All that differs between one runtime and another. Once started, each speaks the commands in `process.ts`. */
export type Program = {
  kind: ManagedKind;
  name: string;
  package: string;
  version: string;
  /** Inside its package. */
  script: string;
  nodeFlags: string[];
  /** Its own tools that Longhaul can gate, sandbox, mask and undo. */
  tools: string[];
  /** Where the person's own installation keeps its settings. */
  userFolder(): string;
  findAddOns(userFolder: string, workdir?: string): Promise<Found[]>;
  /** Writes its configuration under `scratch`, and says how to start it. */
  prepare(start: Start): { args: string[]; cwd: string; env: Record<string, string> };
};

export const COMPACT_AT = 0.8;
