import { homedir, tmpdir } from "node:os";

/** An argument, as far as it can be known before the command runs. */
export type Word =
  /** `matched`: a wildcard found it, and the shell's own matches may be fewer or in another order. */
  | { kind: "literal"; text: string; matched?: boolean }
  /** Holds wildcards that the shell will expand. */
  | { kind: "glob"; text: string }
  /** Holds a part that only running it would tell. `text` keeps that part as it was typed. */
  | { kind: "unknown"; text: string }
  /** Whatever a listing finds under the folder `text`. With no `names`, that is everything. */
  | { kind: "tree"; text: string; names: string[]; shallow?: boolean };

export function literal(text: string): Word {
  return { kind: "literal", text };
}

export function unknown(text: string): Word {
  return { kind: "unknown", text };
}

export const HERE = literal(".");
export const PIPED = unknown("piped input");
export const REDIRECTED = unknown("redirected input");

export function texts(words: readonly Word[]): string[] {
  return words.map((word) => word.text);
}

/** Whether names on the disk decide what it is, so that it cannot be trusted as a script or a pattern. */
export function comesFromDisk(word: Word): boolean {
  return word.kind === "tree" || (word.kind === "literal" && word.matched === true);
}

export function concat(parts: readonly Word[]): Word {
  const filled = parts.filter((part) => part.text !== "");
  if (filled.length <= 1) return filled[0] ?? literal("");
  const text = texts(filled).join("");
  if (filled.some(({ kind }) => kind === "unknown" || kind === "tree")) return unknown(text);
  return { kind: filled.some(({ kind }) => kind === "glob") ? "glob" : "literal", text };
}

/** Tables list names with spaces between them. */
export function setOf(names: string): ReadonlySet<string> {
  return new Set(names.match(/\S+/g));
}

/** Looks a name up in a table whose keys may each list several names. */
export function tableOf<Value>(rows: Record<string, Value>): ReadonlyMap<string, Value> {
  return new Map(Object.entries(rows).flatMap(([names, value]) => [...setOf(names)].map((name) => [name, value])));
}

const FOLDER_VARIABLES = tableOf<() => string>({
  "HOME USERPROFILE HOMEPATH": homedir,
  // They name the session's own folder. Any unused name in the real one is judged as that is.
  "TMPDIR TEMP TMP": () => `${tmpdir()}/longhaul-session`,
  "APPDATA LOCALAPPDATA XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME": () => `${homedir()}/AppData`,
  "SYSTEMDRIVE HOMEDRIVE": () => "C:",
  "SYSTEMROOT WINDIR": () => "C:/Windows",
  "PROGRAMFILES PROGRAMDATA": () => "C:/Program Files",
});

/** These hold no secret, so they may be printed. As a path they are still unknown. */
const PRINTABLE_VARIABLES = setOf(`PATH SHELL USER USERNAME LANG OSTYPE CI NODE_ENV VIRTUAL_ENV CONDA_PREFIX PYTHONPATH
  GOPATH GOROOT CARGO_HOME JAVA_HOME CLASSPATH`);

/** A stand-in for a well-known environment variable, close enough to judge it by. */
export function environmentVariable(name: string): Word | undefined {
  if (PRINTABLE_VARIABLES.has(name)) return unknown(`$${name}`);
  const folder = FOLDER_VARIABLES.get(name)?.();
  return folder === undefined ? undefined : literal(folder);
}
