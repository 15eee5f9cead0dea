import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** One rule for each real path, with every folder before what it holds. */
export function inOrder(rules: SandboxRule[]): SandboxRule[] {
  const byPath = new Map<string, SandboxRule>();
  for (const rule of rules) {
    const { path, access } = rule;
    const real = realPath(path);
    // A command can plant a link where a rule's path will be. That must not reveal or open what the link points at.
    const reveals = access === "read" && byPath.get(real)?.access === "none";
    const opens = access === "write" && real !== path && liesInWritable(path, rules);
    if (!reveals && !opens) byPath.set(real, { ...rule, path: real });
  }
  return [...byPath.values()].sort(outerFirst);
}

export function outerFirst(a: SandboxRule, b: SandboxRule): number {
  return a.path.length - b.path.length;
}

function liesInWritable(path: string, rules: SandboxRule[]): boolean {
  return rules.some((rule) => rule.access === "write" && path.startsWith(`${rule.path}/`));
}

export function accessAt(path: string, ordered: SandboxRule[]): SandboxRule["access"] {
  return ordered.findLast((rule) => `${path}/`.startsWith(`${rule.path}/`))?.access ?? "read";
}

/** Renaming one of these would carry a guarded path away from its rule. */
export function renamableParents(ordered: SandboxRule[]): string[] {
  const parents = ordered.flatMap(({ path, movable }) => (movable ? [] : parentsOf(path)));
  return [...new Set(parents)].filter((path) => accessAt(path, ordered) === "write");
}

function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

/** A writable folder of the session's that bubblewrap mounts in place of a real one, with or without its entries. */
export type Substitute = { folder: string; showsAll?: boolean };

/**
 * What a command may do at and under `path`. The deepest rule wins, then the later. What has no rule can be read.
 * `create` makes a missing folder first, since bubblewrap can only apply a rule to what exists.
 * `movable` leaves the folders above it free to be renamed, and files free to be moved into them.
 * `reopens` lets it be read although it lies in a hidden folder.
 */
export type SandboxRule = {
  path: string;
  access: "write" | "read" | "none";
  create?: boolean;
  movable?: boolean;
  reopens?: boolean;
  substitute?: Substitute;
};
