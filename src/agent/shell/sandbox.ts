import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findProgram } from "../../system/process-environment.ts";
import { createFolders, type Rule } from "./sandbox-rules.ts";
import { BUBBLEWRAP_BASE, SEATBELT } from "./sandbox-support.ts";

export type Sandbox = {
  /** Goes before a program's own command line. */
  argv: [string, ...string[]];
  hidesProcesses: boolean;
  /** False once a path that it guards has appeared or been replaced, as by `git init` or `git config`. */
  isCurrent(): boolean;
};

export function createSandbox(rules: Rule[], offline: boolean): Sandbox {
  createFolders(rules);
  // Taken before the rules are applied, so that a change in between counts as one.
  const watched = rules.map(({ path }) => ({ path, was: identity(path) }));
  const isCurrent = (): boolean => watched.every(({ path, was }) => identity(path) === was);

  if (process.platform === "darwin") {
    const profile = seatbeltProfile(rules) + (offline ? "\n(deny network*)" : "");
    return { argv: [SEATBELT, "-p", profile], hidesProcesses: false, isCurrent };
  }
  const options = [...(offline ? ["--unshare-net"] : []), ...bubblewrapArguments(rules)];
  return { argv: [findProgram("bwrap") ?? "bwrap", ...options], hidesProcesses: true, isCurrent };
}

function bubblewrapArguments(rules: Rule[]): string[] {
  const existing = inOrder(rules.filter(({ path }) => existsSync(path)));
  // What lies in a hidden folder is hidden already, and a mount there would show its name.
  const needed = existing.filter(
    (rule) => rule.access === "write" || accessAt(dirname(rule.path), existing) !== "none",
  );
  const pins = renamableParents(needed).map((path): Rule => ({ path, access: "write" }));
  const hidden = needed.filter(({ path, access }) => access === "none" && statSync(path).isDirectory());
  const mounts = inOrder([...pins, ...needed]).flatMap(({ path, access }) => {
    if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", path, path];
    return statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
  // Last, because a workspace inside a hidden folder needs its mount point made first.
  return [...BUBBLEWRAP_BASE, ...mounts, ...hidden.flatMap(({ path }) => ["--remount-ro", path]), "--"];
}

/** In Seatbelt the last rule that matches wins. */
function seatbeltProfile(rules: Rule[]): string {
  const ordered = inOrder(rules);
  const clauses = ordered.map(({ path, access }) => {
    const place = `(subpath ${JSON.stringify(path)})`;
    if (access === "write") return `(allow file-read* file-write* ${place})`;
    if (access === "read") return `(deny file-write* ${place})`;
    return `(deny file-read-data file-write* ${place}) (deny network-outbound (remote unix-socket ${place}))`;
  });
  return [
    "(version 1) (allow default) (deny file-write*) (deny appleevent-send) (deny lsopen) (deny job-creation)",
    '(deny mach-lookup (global-name "com.apple.SecurityServer"))',
    '(allow file-write* (subpath "/dev"))',
    ...clauses,
    ...renamableParents(ordered).map((path) => `(deny file-write-unlink (literal ${JSON.stringify(path)}))`),
  ].join("\n");
}

/** One rule for each real path, with every folder before what it holds. */
function inOrder(rules: Rule[]): Rule[] {
  const byPath = new Map<string, Rule>();
  for (const rule of rules) {
    const { path, access } = rule;
    const real = realPath(path);
    // A command can plant a link where a rule's path will be. That must not reveal or open what the link points at.
    const reveals = access === "read" && byPath.get(real)?.access === "none";
    const opens = access === "write" && real !== path && liesInWritable(path, rules);
    if (!reveals && !opens) byPath.set(real, { ...rule, path: real });
  }
  return [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
}

function liesInWritable(path: string, rules: Rule[]): boolean {
  return rules.some((rule) => rule.access === "write" && path.startsWith(`${rule.path}/`));
}

function accessAt(path: string, ordered: Rule[]): Rule["access"] {
  return ordered.findLast((rule) => `${path}/`.startsWith(`${rule.path}/`))?.access ?? "read";
}

/** Renaming one of these would carry a guarded path away from its rule. A mount point cannot be renamed. */
function renamableParents(ordered: Rule[]): string[] {
  const parents = ordered.flatMap(({ path, movable }) => (movable ? [] : parentsOf(path)));
  return [...new Set(parents)].filter((path) => accessAt(path, ordered) === "write");
}

function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

/** The time of birth is there because a file system gives a freed number to the next new file. */
function identity(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}
