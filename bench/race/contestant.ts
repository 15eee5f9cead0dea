import { join } from "node:path";
import { calls, type Reply } from "../../test/support/model.ts";
import { BIN, variablesFor } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";

/** How to start one turn: without approvals, sandbox, updates or telemetry. `files` are written under the home folder. */
type Launch = { args: string[]; env: Record<string, string>; files?: Record<string, string> };

export type Contestant = {
  name: string;
  /** Installs it if need be, and gives what its users' command runs. */
  command(): Promise<string[]>;
  launch(turn: Place & { url: string; resume: boolean }): Launch;
  read(path: string): Reply;
  shell(command: string): Reply;
  sessions(place: Place): string;
  /** It takes part in a third of the rounds. */
  slow?: true;
  cannotResume?: true;
  /** Words of its request for a summary, if that request still offers tools. */
  summaryWords?: string;
};

/** The window that each peer is told its model has. */
export const CONTEXT_TOKENS = 128_000;

export const longhaul: Contestant = {
  name: "longhaul",
  command: async () => [process.execPath, BIN],
  launch: ({ home, url, resume }) => ({
    args: ["run", "--yes", "--json", "--max-steps", "1000000", ...(resume ? ["--continue"] : [])],
    env: { ...variablesFor(home, url), LONGHAUL_SANDBOX: "off" },
  }),
  read: (path) => calls("read_file", { path }),
  shell: (command) => calls("shell", { command }),
  sessions: ({ home }) => join(home, "workspaces"),
};

/** Node by itself, which sends one request and ends. */
export const bareNode: Contestant = {
  ...longhaul,
  command: async () => [process.execPath, join(import.meta.dirname, "one-request.cjs")],
};

/** Another checkout of Longhaul, already built, to see what a change costs. */
export function otherBuild(folder: string): Contestant {
  return { ...longhaul, name: "baseline", command: async () => [process.execPath, join(folder, "bin/longhaul.js")] };
}
