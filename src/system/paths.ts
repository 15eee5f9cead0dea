import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { moveUnder, onDisk, shownFolder } from "./lane-view.ts";

const WINDOWS = process.platform === "win32";
const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies under it. Both are absolute, with links resolved. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The absolute path that the OS would open, also where it does not exist yet or a link dangles. */
export function resolvePath(workspace: string, path: string): string {
  const shown = shownFolder(workspace);
  if (shown !== workspace) {
    // In a lane that is shown at the workspace's path, that path means the lane, also at the end of a link.
    const locate = (seen: string): string => onDisk(workspace, seen);
    return locate(followLinks(isAbsolute(path) ? moveUnder(workspace, shown, path) : `${shown}/${path}`, locate));
  }
  // Windows drops `..` before it follows links; the others do so after.
  const absolute = WINDOWS ? resolve(workspace, path) : isAbsolute(path) ? path : `${workspace}/${path}`;
  // Even looking at another computer's share would send it the person's credentials.
  if (WINDOWS && absolute.startsWith("\\\\") && !isInside(workspace, absolute)) return absolute;
  return realPath(absolute) ?? followLinks(absolute);
}

function realPath(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) && realpathSync.native(path);
  } catch {
    return undefined;
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function followLinks(path: string, locate = (seen: string): string => seen, linksLeft = MAX_LINKS): string {
  const { root } = parse(path);
  const names = path.slice(root.length).split(sep);
  let current = root;
  for (const [index, name] of names.entries()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const target = linksLeft > 0 ? linkTarget(locate(next)) : undefined;
    if (target !== undefined) {
      const start = isAbsolute(target) ? [target] : [current, target];
      return followLinks([...start, ...names.slice(index + 1)].join(sep), locate, linksLeft - 1);
    }
    // Where letter case is ignored or short names exist, only the OS knows the true spelling.
    current = process.platform === "linux" ? next : (realPath(next) ?? next);
  }
  return current;
}
