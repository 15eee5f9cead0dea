import { windowsProgram } from "../../../system/index.ts";
import type { Desktop } from "../messages.ts";
import { ask, output } from "./programs.ts";

type Lock = Desktop["lock"];

export async function screenLock(): Promise<Lock> {
  switch (process.platform) {
    case "win32":
      return lockedIf(/LogonUI/i, await output(windowsProgram("tasklist.exe"), ["/FI", "IMAGENAME eq LogonUI.exe"]));
    case "darwin":
      return lockedIf(/"CGSSessionScreenIsLocked"\s*=\s*Yes/, await output("/usr/sbin/ioreg", ["-n", "Root", "-d1"]));
    default:
      return screenSaverLock();
  }
}

/** Each Linux desktop has the same interface under its own name. Only those that run are asked, so none is started. */
async function screenSaverLock(): Promise<Lock> {
  const names = (await ask("org.freedesktop.DBus", "ListNames")).match(/org\.\w+\.ScreenSaver(?=")/g) ?? [];
  const replies = await Promise.allSettled(names.map((name) => ask(name, "GetActive")));
  const answers = replies.flatMap((reply) => (reply.status === "fulfilled" ? [reply.value] : []));
  return answers.length === 0 ? "undetectable" : lockedIf(/boolean true/, answers.join());
}

function lockedIf(sign: RegExp, answer: string): Lock {
  return sign.test(answer) ? "locked" : "unlocked";
}
