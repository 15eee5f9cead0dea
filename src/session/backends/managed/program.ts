import type { ManagedKind } from "../../../protocol/index.ts";

/** What one start of a runtime is given. */
export type Start = {
  /** Lasts as long as the session, and holds the runtime's own record of it. */
  store: string;
  /** Its home folder for this start alone. */
  scratch: string;
  sessionId: string;
  resume: boolean;
  proxyUrl: string;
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
  /** Writes its configuration under `scratch`, and says how to start it. */
  prepare(start: Start): { args: string[]; cwd: string; env: Record<string, string> };
};

export const COMPACT_AT = 0.8;
