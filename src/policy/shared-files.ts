import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

// Files outside the workspace that are nobody's private matter, so that reading them needs no asking.

const POSIX_SYSTEM =
  /^(\/private)?\/(etc|usr\/(local\/)?(bin|sbin|lib\w*|include|share|go|Cellar)|s?bin|lib\w*|nix\/store|snap|opt\/homebrew|Library\/Developer|System\/Library|sys\/devices\/system|proc\/(cpuinfo|meminfo|version|loadavg|uptime))(\/|$)/;
const WINDOWS_SYSTEM = /^[a-z]:\\(Windows(?!\\Temp\b)|Program Files( \(x86\))?)(\\|$)/i;
const PACKAGES = /[\\/](node_modules|site-packages)([\\/]|$)/;
const FIRST_PACKAGE = /^.*?[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

export function isSystemPath(real: string): boolean {
  if (process.platform === "win32") return WINDOWS_SYSTEM.test(real);
  // Some systems keep the user's folder among their own.
  return POSIX_SYSTEM.test(real) && (homedir() === "/" || !`${real}/`.startsWith(`${homedir()}/`));
}

/** A file of the system's that every user may read. Longhaul may run as root, to whom `/etc/shadow` is open too. */
export function isPublicSystemFile(real: string): boolean {
  return isSystemPath(real) && (process.platform === "win32" || everyoneCan(0o004, real));
}

function everyoneCan(permission: number, path: string): boolean {
  const allowed = !existsSync(path) || (statSync(path).mode & permission) !== 0;
  return allowed && (dirname(path) === path || everyoneCan(0o001, dirname(path)));
}

/**
 * Whether a path that is spelled within the workspace's packages leads to an installed package. The link's name alone
 * proves nothing, since a cloned repository can point `node_modules` at any folder.
 */
export function isLinkedPackage(spelled: string, real: string): boolean {
  if (!PACKAGES.test(spelled)) return false;
  const folder = FIRST_PACKAGE.exec(spelled)?.[0];
  return PACKAGES.test(real) || (folder !== undefined && existsSync(join(folder, "package.json")));
}
