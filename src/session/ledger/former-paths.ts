import { readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isInside, writeJsonFile } from "../../system/index.ts";
import { workspaceOf } from "./meta.ts";

const FILE = "former-paths.json";

/**
 * Ledgers hold absolute paths. This returns a function that maps one to where the file is now, if the workspace has
 * moved.
 */
export function pathMapper(thread: string): (path: string) => string {
  const session = basename(dirname(thread)) === "threads" ? dirname(dirname(thread)) : thread;
  const workspace = workspaceOf(session);
  const former = formerPaths(session).filter((path) => path !== workspace);
  return (path) => {
    const old = former.find((each) => isInside(each, path));
    return old && !isInside(workspace, path) ? join(workspace, relative(old, path)) : path;
  };
}

/** Saves the workspace's former paths before `meta.json` is rewritten, or copies them to a fork. */
export function keepFormerPaths(from: string, to = from): void {
  const former = formerPaths(from);
  if (former.some((path) => path !== workspaceOf(to))) writeJsonFile(join(to, FILE), former);
}

/** `meta.json` names the workspace as it was when the session was last written to. */
function formerPaths(session: string): string[] {
  const paths = [readJson(join(session, "meta.json"))?.workspace, readJson(join(session, FILE))].flat();
  return [...new Set(paths)].filter((path) => typeof path === "string");
}

function readJson(path: string): { workspace?: unknown } | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}
