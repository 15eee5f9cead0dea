import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { reportOf, WINDOW_IS_OPEN } from "../protocol/index.ts";
import { runningEndpoint } from "../server/index.ts";
import { realWorkspace } from "../session/index.ts";
import { homeFolder, packagePath } from "../system/index.ts";
import { EXIT } from "./exit.ts";
import { type OpenOptions, prepare, serve } from "./serve.ts";
import { oneLine, tell } from "./terminal.ts";

const DOWNLOAD_MS = 180_000;

/** Opens the window, or the browser where Electron cannot run, and says which. */
export async function open(options: OpenOptions): Promise<number> {
  if (options.workspace) realWorkspace(options.workspace);
  try {
    return await runWindow(options);
  } catch (error) {
    tell(`Opening Longhaul in the browser, because ${reportOf(error).message}.`);
    return serve({ ...options, open: true });
  }
}

/** Rejects with the reason if the window never opens. */
async function runWindow({ workspace, demo }: OpenOptions): Promise<number> {
  if ((await runningEndpoint(homeFolder()))?.desktop === false) throw new Error("`longhaul serve` is already running");
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  if (process.platform === "linux" && !env.DISPLAY && !env.WAYLAND_DISPLAY) throw new Error("there is no display");

  const args = [packagePath("dist", "desktop.js"), ...(demo ? ["--demo"] : [])];
  const electron = spawn(await electronPath(), args, { env });
  let opened = false;
  let stderr = "";
  electron.stdout.on("data", (chunk: Buffer) => {
    if (opened || !chunk.includes(WINDOW_IS_OPEN)) return;
    opened = true;
    tell("Longhaul is open in its own window.");
    addWorkspace(workspace).catch((error: unknown) => tell(reportOf(error).message));
  });
  electron.stderr.on("data", (chunk: Buffer) => {
    if (!opened) stderr += chunk;
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => electron.kill(signal));

  const [status] = await once(electron, "close");
  if (!opened && !electron.killed) throw new Error(`Electron cannot run here (${oneLine(stderr, 300) || status})`);
  return status === 0 ? EXIT.done : EXIT.failed;
}

async function addWorkspace(workspace?: string): Promise<void> {
  const endpoint = await runningEndpoint(homeFolder());
  if (endpoint) await prepare(endpoint.address, { workspace });
}

/** Electron's package downloads its program on first use. A child does that, so that a failure is one line here. */
async function electronPath(): Promise<string> {
  // The installed app runs the command line on its own Electron.
  if (process.versions.electron) return process.execPath;
  const entry = electronPackage();
  const isHere = process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(dirname(entry), "path.txt"));
  if (!isHere) tell("Downloading Electron, once. To use the browser instead: longhaul serve");
  await promisify(execFile)(process.execPath, [entry], { timeout: DOWNLOAD_MS }).catch(() => {
    throw new Error("Electron could not be downloaded");
  });
  return createRequire(import.meta.filename)(entry);
}

function electronPackage(): string {
  try {
    return createRequire(import.meta.filename).resolve("electron");
  } catch {
    throw new Error("Electron is not installed");
  }
}
