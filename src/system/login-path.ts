import { homedir, userInfo } from "node:os";
import { basename, delimiter, dirname, isAbsolute } from "node:path";
import { packagePath } from "./package-path.ts";
import { childEnvironment, findProgram } from "./process-environment.ts";

/** All that launchd, cron and systemd put on PATH. */
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/snap)?\/(s?bin|games)\/?$|^$/;
const MARK = "longhaul-path";
const PRINT_PATH = `echo ${MARK}; printenv PATH; echo ${MARK}`;
const PRINTED = new RegExp(`${MARK}\\n(.*)\\n${MARK}`);
/** A profile can wait for ever, on a network disk or for a password. */
const WAIT_MS = 5000;

let adopted: Promise<void> | undefined;

/**
 * Started from an icon or a scheduled job, we lack the folders that the person's profile adds to PATH. Await this before
 * starting one of their programs. It asks their shell once, and not at all after a start from a terminal.
 */
export function adoptLoginPath(): Promise<void> {
  adopted ??= (lacksProfile() ? loginPath().then(prepend, () => {}) : Promise.resolve()).then(lendNode);
  return adopted;
}

/** Whoever installed only the app may have no Node, which the demos' checks need. */
function lendNode(): void {
  if (!process.versions.electron || findProgram("node")) return;
  process.env.LONGHAUL_RUNTIME = process.execPath;
  process.env.PATH = [...foldersOf(process.env.PATH).filter(Boolean), packagePath("bin", "fallback")].join(delimiter);
}

function lacksProfile(): boolean {
  if (process.platform === "win32" || process.stderr.isTTY) return false;
  // A desktop session has read part of the profile, but not the part where version managers put themselves.
  if (process.versions.electron && !process.env.TERM) return true;
  return foldersOf(process.env.PATH).every((path) => SYSTEM_FOLDER.test(path) || path === dirname(process.execPath));
}

async function loginPath(): Promise<string | undefined> {
  const { spawn } = await import("node:child_process");
  const shell = loginShell();
  // A login bash does not read .bashrc by itself.
  const script = basename(shell) === "bash" ? `exec "$BASH" -i -c '${PRINT_PATH}'` : PRINT_PATH;
  const child = spawn(shell, ["-i", "-l", "-c", script], {
    cwd: homedir(),
    env: { ...childEnvironment(), DISABLE_AUTO_UPDATE: "true" },
    stdio: ["ignore", "pipe", "ignore"],
    // An interactive shell would take over our terminal, if there is one.
    detached: true,
  });
  let output = "";
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve, reject) => {
    child.on("error", reject).on("close", resolve);
    // An agent that the profile started may keep the pipe open, so its end is not awaited.
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
      if (PRINTED.test(output)) resolve();
    });
    timer = setTimeout(() => {
      resolve();
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    }, WAIT_MS);
  }).finally(() => clearTimeout(timer));
  child.stdout.destroy();
  child.unref();
  return PRINTED.exec(output)?.[1];
}

/** Cron sets SHELL to /bin/sh, whatever the person uses. */
function loginShell(): string {
  const { SHELL } = process.env;
  if (SHELL && SHELL !== "/bin/sh") return SHELL;
  const { shell } = userInfo();
  return shell?.endsWith("sh") ? shell : "/bin/sh";
}

/** A relative folder would let a workspace stand in for any program. */
function prepend(path: string | undefined): void {
  if (!path) return;
  const folders = [...foldersOf(path), ...foldersOf(process.env.PATH)].filter((folder) => isAbsolute(folder));
  process.env.PATH = [...new Set(folders)].join(delimiter);
}

function foldersOf(path = ""): string[] {
  return path.split(delimiter);
}
