import { join, resolve } from "node:path";
import { codexCommand } from "../../bench/race/codex.ts";
import { installed, installedCommand } from "../../bench/support/install.ts";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { installRuntime } from "../../src/session/backends/managed/install.ts";
import { probeRuntime } from "../../src/session/backends/managed/probe.ts";

// The script that would link this program into opencode-ai is not run.
export function opencodeProgram() {
  const system = process.platform === "win32" ? "windows" : process.platform;
  return join(installed(`opencode-${system}-${process.arch}`, "1.19.5"), "bin", "opencode");
}

export function qwenCommand() {
  return installedCommand("@qwen-code/qwen-code", "0.35.1", "qwen");
}

/** A home folder that holds the real Pi and dsh, kept between runs. */
export const INSTALLED_HOME = resolve("node_modules/.cache/longhaul-runtimes");

/** Needs the npm registry the first time, and Node 22.19 or newer. */
export default async function installOnce() {
  codexCommand();
  opencodeProgram();
  qwenCommand();
  for (const kind of MANAGED_KINDS) {
    if (!(await probeRuntime(INSTALLED_HOME, kind)).ready) await installRuntime(INSTALLED_HOME, kind);
  }
}
