import { lstatSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, parse, sep } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { isInside } from "../../system/index.ts";

const WINDOWS = process.platform === "win32";
const SEPARATOR = WINDOWS ? /[\\/]/ : "/";
const HOME = /^(~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/;
/** No other name could be taken for one like this. */
const PLAIN_NAME = /^[\w.]*$/;

/** As a shell would read its start. `./~` and `~$report.docx` stay ordinary names. */
export function withHome(path: string): string {
  return path.replace(HOME, () => homedir());
}

/**
 * `path`, with each name that does not exist replaced by the one name beside it that looks the same. Throws if several
 * do.
 */
export async function withRealNames(workdir: string, path: string): Promise<string> {
  // Even looking at another computer's share would send it the person's credentials.
  if (WINDOWS && /^[\\/]{2}/.test(path) && !isInside(workdir, path)) return path;
  const { root } = parse(path);
  let folder = isAbsolute(path) ? root : workdir + sep;
  if (exists(folder + path.slice(root.length))) return path;

  const given = path.slice(root.length).split(SEPARATOR);
  const names: string[] = [];
  for (const name of given) {
    const real = PLAIN_NAME.test(name) || exists(folder + name) ? name : await lookalikeIn(folder, name);
    names.push(real);
    folder += real + sep;
  }
  return names.every((name, index) => name === given[index]) ? path : root + names.join("/");
}

async function lookalikeIn(folder: string, name: string): Promise<string> {
  const { plainOf, spelledOut } = await import("./lookalikes.ts");
  const wanted = plainOf(name);
  const fitting = namesIn(folder).filter((entry) => plainOf(entry) === wanted);
  if (fitting.length <= 1) return fitting[0] ?? name;
  const names = fitting.sort().map(spelledOut).join(" and ");
  throw new Failure("bad_input", `${name} does not exist, and could mean ${names}. Give one of them exactly.`);
}

// A path that cannot be looked at is left as it is, for the tool to explain.

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
