import type { SandboxRule } from "./order.ts";
import { inOrder, renamableParents } from "./order.ts";

/**
 * In Seatbelt a later rule does not always win: a denial of one operation beats a later allowance of its whole family.
 * So after the first line this only denies, and each denial names its own exceptions.
 *
 * Anthropic's sandbox-runtime is not used. It guards git relative to our own current folder, while one engine serves
 * many workspaces, and it cannot be told to let `git init` or an edit of `.vscode` through.
 */
export function seatbeltProfile(rules: SandboxRule[], offline: boolean): string {
  const ordered = inOrder(rules);
  const writable = ordered.filter(({ access }) => access === "write");
  const readable = ordered.filter(({ access }) => access !== "none");

  const clauses = ordered.flatMap(({ path, access }) => {
    if (access === "write") return [];
    const unwritable = `(deny file-write* ${within(path, writable)})`;
    if (access === "read") return [unwritable];
    return [unwritable, `(deny file-read-data ${within(path, readable)})`, ...socketsWithin(path, readable)];
  });
  return [
    "(version 1) (allow default)",
    // Each of these has a program started outside the sandbox.
    "(deny appleevent-send) (deny lsopen) (deny job-creation)",
    `(deny file-write* ${within("/", [{ path: "/dev" }, ...writable])})`,
    ...clauses,
    ...renamableParents(ordered).map((path) => `(deny file-write-unlink (literal ${JSON.stringify(path)}))`),
    ...(offline ? ["(deny network*)"] : []),
  ].join("\n");
}

function subpath(path: string): string {
  return `(subpath ${JSON.stringify(path)})`;
}

function under(folder: string, places: { path: string }[]): string[] {
  return places.map(({ path }) => path).filter((path) => path.startsWith(folder === "/" ? "/" : `${folder}/`));
}

/** A filter for `folder` without those of `exceptions` that lie in it. */
function within(folder: string, exceptions: { path: string }[]): string {
  const holes = under(folder, exceptions).map((path) => `(require-not ${subpath(path)})`);
  return holes.length === 0 ? subpath(folder) : `(require-all ${subpath(folder)} ${holes.join(" ")})`;
}

/** A folder that holds the workspace or the temporary files keeps its sockets, since commands make their own there. */
function socketsWithin(folder: string, readable: SandboxRule[]): string[] {
  return under(folder, readable).length > 0 ? [] : [`(deny network-outbound (remote unix-socket ${subpath(folder)}))`];
}
