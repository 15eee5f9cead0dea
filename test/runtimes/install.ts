import { resolve } from "node:path";
import { codexCommand } from "../../bench/race/codex.ts";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { installRuntime } from "../../src/session/backends/managed/install.ts";
import { probeRuntime } from "../../src/session/backends/managed/probe.ts";

/** A home folder that holds the real Pi and dsh, kept between runs. */
export const INSTALLED_HOME = resolve("node_modules/.cache/longhaul-runtimes");

/** Needs the npm registry the first time, and Node 22.19 or newer. */
export default async function installOnce() {
  codexCommand();
  for (const kind of MANAGED_KINDS) {
    if (!(await probeRuntime(INSTALLED_HOME, kind)).ready) await installRuntime(INSTALLED_HOME, kind);
  }
}
