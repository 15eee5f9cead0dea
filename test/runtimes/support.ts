import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import type { RuntimeKind } from "../../src/protocol/runtimes.ts";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { installFolder } from "../../src/session/backends/managed/probe.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import type { ModelRequest, Script } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { INSTALLED_HOME } from "./install.ts";

export const RUNTIMES = ["builtin", ...MANAGED_KINDS] as const;

/** Makes the real Pi and dsh installed in this home folder. */
export function withRuntimes(home: string) {
  for (const kind of MANAGED_KINDS) {
    mkdirSync(dirname(installFolder(home, kind)), { recursive: true });
    symlinkSync(installFolder(INSTALLED_HOME, kind), installFolder(home, kind), "junction");
  }
  return home;
}

export function sessionOn(runtime: RuntimeKind, script: Script, setup: Parameters<typeof startSession>[1] = {}) {
  const managed = runtime === "builtin" ? undefined : { runtime, home: withRuntimes(scratchFolder()) };
  return startSession(script, { ...setup, managed });
}

export async function cliWithRuntimes(...scene: Parameters<typeof startCli>) {
  const cli = await startCli(...scene);
  withRuntimes(cli.home);
  return cli;
}

/** The conversation that the model was sent, without the system prompt. */
export function said(request: ModelRequest | undefined) {
  return request?.messages.slice(1).map(({ role, content }) => `${role}: ${content}`);
}

/** The ids of the processes that have `text` in their command line or their environment. */
export function processesWith(text: string) {
  const flags = process.platform === "darwin" ? ["-axEww"] : ["axeww"];
  const rows = execFileSync("ps", [...flags, "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 26 });
  return rows
    .split("\n")
    .filter((row) => row.includes(text))
    .map((row) => ({ pid: Number.parseInt(row, 10), row }));
}
