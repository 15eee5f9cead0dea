import { existsSync, readFileSync } from "node:fs";
import { childEnvironment, findProgram } from "./process-environment.ts";

export const SEATBELT = "/usr/bin/sandbox-exec";

/** Everything is read-only, other processes are out of sight, and root has no privileges. The network is shared. */
export const BUBBLEWRAP_BASE = [
  ...["--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

const WITHOUT = "Commands run without a sandbox";

let trial: Promise<CheckResult> | undefined;

export async function sandboxAvailable(): Promise<boolean> {
  return (await checkSandbox()).ok;
}

export async function checkSandbox(): Promise<CheckResult> {
  if (process.env.LONGHAUL_SANDBOX === "off") {
    return { ok: false, message: `${WITHOUT}, because LONGHAUL_SANDBOX is off. Unset it to turn the sandbox on.` };
  }
  trial ??= trySandbox();
  return trial;
}

async function trySandbox(): Promise<CheckResult> {
  if (process.platform === "darwin") {
    const remedy = (): string => "Start Longhaul outside any other sandbox.";
    return tryProgram("Seatbelt", SEATBELT, ["-p", "(version 1) (allow default)"], remedy);
  }
  if (process.platform !== "linux") return { ok: false, message: `${WITHOUT}: Longhaul has none for this system.` };
  const bwrap = findProgram("bwrap");
  if (!bwrap) return { ok: false, message: `${WITHOUT}: bwrap is not on PATH. Install the bubblewrap package.` };
  return tryProgram("bubblewrap", bwrap, BUBBLEWRAP_BASE, bubblewrapRemedy);
}

const APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/**
 * Ubuntu's own profile, which 24.04 ships switched off. It lifts the restriction for bubblewrap, not for what runs
 * inside.
 */
const LOAD_APPARMOR_PROFILE = [
  "sudo apt install apparmor-profiles",
  "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
  "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
].join(" && ");

function bubblewrapRemedy(stderr: string): string {
  const isRestricted = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, "utf8").trim() === "1";
  return isRestricted || stderr.includes("setting up uid map: Permission denied")
    ? `AppArmor forbids its namespaces. Run this, then restart Longhaul: ${LOAD_APPARMOR_PROFILE}`
    : "Allow unprivileged user namespaces, in the container's or the kernel's settings.";
}

async function tryProgram(
  name: string,
  program: string,
  args: string[],
  remedy: (stderr: string) => string,
): Promise<CheckResult> {
  const { execFile } = await import("node:child_process");
  return new Promise((resolve) => {
    execFile(program, [...args, "/bin/sh", "-c", ":"], { env: childEnvironment() }, (error, _output, stderr) => {
      if (!error) return resolve({ ok: true, message: `Commands run in the ${name} sandbox.` });
      resolve({
        ok: false,
        message: `${WITHOUT}: ${name} failed (${stderr.trim() || error.code}). ${remedy(stderr)}`,
      });
    });
  });
}

export type CheckResult = { ok: boolean; message: string };
