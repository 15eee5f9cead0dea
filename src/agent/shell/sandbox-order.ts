import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Rule } from "./sandbox-rules.ts";

/** One rule for each real path, with every folder before what it holds. */
export function inOrder(rules: Rule[]): Rule[] {
  const byPath = new Map<string, Rule>();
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

export function outerFirst(a: Rule, b: Rule): number {
  return a.path.length - b.path.length;
}

function liesInWritable(path: string, rules: Rule[]): boolean {
  return rules.some((rule) => rule.access === "write" && path.startsWith(`${rule.path}/`));
}

export function accessAt(path: string, ordered: Rule[]): Rule["access"] {
  return ordered.findLast((rule) => `${path}/`.startsWith(`${rule.path}/`))?.access ?? "read";
}

/** Renaming one of these would carry a guarded path away from its rule. */
export function renamableParents(ordered: Rule[]): string[] {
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
