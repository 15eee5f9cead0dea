import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import picomatch from "picomatch";
import { isInside, moveUnder, onDisk, shownFolder } from "../../system/index.ts";
import { type Context, countSteps } from "./context.ts";
import type { Word } from "./words.ts";

export const WILDCARD = /[*?[]/;
/** Even looking at another computer's share would send it the person's credentials. */
export const SHARE = /^\/\/[^/]/;
const WINDOWS = process.platform === "win32";

/** A path as the shell means it: with `~` expanded, and with forward slashes. */
export function spell(text: string, { dialect }: Context): string {
  const slashed = dialect === "bash" && !WINDOWS ? text : text.replaceAll("\\", "/");
  const path = slashed.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user) => (user ? `${homedir()}/../${user}` : homedir()));
  return WINDOWS && dialect === "bash" ? path.replace(/^\/([a-z])(\/|$)/i, "$1:/") : path;
}

/** The absolute paths that the text may mean, one for each folder that the shell may be in. */
export function locate(text: string, context: Context): string[] {
  const path = spell(text, context);
  const { workdir } = context.scope;
  // Commands in a lane may see it at the workspace's path, and its neighbours are then the workspace's.
  const asSeen = (folder: string): string =>
    /(^|\/)\.\.(\/|$)/.test(path) ? moveUnder(workdir, shownFolder(workdir), folder) : folder;
  if (isAbsolute(path)) return [inLane(workdir, path)];
  // A drive letter never leads into a workspace that has none.
  if (/^[a-z]:/i.test(path)) return [WINDOWS ? path : `/${path}`];
  return context.place.folders.map((folder) => inLane(workdir, `${asSeen(folder)}/${path}`));
}

/** The lane's own spelling of a path that stays within it, so that wildcards and kinds are those of its files. */
function inLane(workdir: string, path: string): string {
  const own = onDisk(workdir, path);
  return own === path || isInside(workdir, resolve(own)) ? own : path;
}

/** The same, together with what its wildcards match. PowerShell and many Windows programs expand even quoted ones. */
export function locateAll(text: string, context: Context): string[] {
  const matches = WILDCARD.test(text) ? expand(text, context) : [];
  return [text, ...matches].flatMap((path) => locate(path, context));
}

/** The arguments as a program would get them: a file's name can turn into a flag, or into one operand too many. */
export function expandGlobs(args: readonly Word[], context: Context): Word[] {
  return args.flatMap((word) => {
    const matches = word.kind === "glob" ? expand(word.text, context) : [];
    return matches.length > 0 ? matches.map((text): Word => ({ kind: "literal", text, matched: true })) : [word];
  });
}

function expand(pattern: string, context: Context): string[] {
  let prefixes = [""];
  for (const segment of spell(pattern, context).split("/")) {
    prefixes = prefixes.flatMap((prefix) => {
      const names = WILDCARD.test(segment) ? namesMatching(segment, prefix, context) : [segment];
      return names.map((name) => `${prefix}${name}/`);
    });
  }
  return prefixes.map((prefix) => prefix.slice(0, -1));
}

function namesMatching(segment: string, prefix: string, context: Context): string[] {
  const folders = locate(prefix, context).filter((folder) => !SHARE.test(folder));
  // Before 5.2, bash lets `.*` match the parent folder.
  const parent = context.dialect === "bash" && segment.startsWith(".") ? [".."] : [];
  const names = [...parent, ...folders.flatMap(namesIn)].filter(matcher(segment, context.dialect !== "bash"));
  countSteps(context, names.length / 4);
  return names;
}

/** Tests one name against one segment of a wildcard path. */
export function matcher(segment: string, dot: boolean): (name: string) => boolean {
  // Matching time grows with a power of the number of stars, so a pattern with many is taken to match anything.
  if (segment === "" || segment.split("*").length > 6) return () => segment !== "";
  const glob = segment.replace(/[(){}|+]/g, "\\$&");
  const matches = picomatch(glob, { dot, nocase: true, nonegate: true, posix: true });
  return (name) => (name === ".." ? /^\.(\*+|\?|\.\*)$/.test(segment) : matches(name));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

export function kindOf(path: string): "folder" | "file" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "folder" : "file");
  } catch {
    return undefined;
  }
}
