import { randomUUID } from "node:crypto";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { systemCode } from "../../protocol/index.ts";
import { sandboxAvailable } from "../../system/index.ts";
import { entryHolding, identityOf, isMountPoint, isWithin } from "./entries.ts";
import { discard, openFolder, temporaryFolder } from "./temporary-folder.ts";

/**
 * A session's temporary files. Most lie in a folder of its own, parts of which bubblewrap mounts as /tmp and /var/tmp.
 * What the session creates in the real /tmp or /var/tmp is recorded as a claim, and counts as its own too. Nothing is
 * created until it is needed.
 */
export type Temporary = {
  /** Whether a real path outside the workspace is, or would be, one of them. */
  owns(realPath: string, access: "read" | "write" | "replace"): Promise<boolean>;
  /** Notes the temporary paths that an allowed write names, so that they stay the session's own once they exist. */
  claim(realPaths: string[]): void;
  /** Makes the session's folder, and gives its path. */
  open(): string;
  /** Where a path in the session's own /tmp or /var/tmp really lies. Undefined for any other path. */
  locate(path: string): Promise<string | undefined>;
  /** Rewrites such real paths in `text` to the /tmp paths that commands see. */
  shown(text: string): string;
  /** The session's entries in the real temporary folders. */
  claimed(): string[];
  /** Call this before work that sees the real temporary folders. The private files that `command` names move there. */
  share(command?: string): Sharing;
  remove(): Promise<void>;
};

/**
 * `lent` are the private files that were moved to the real folders. `end` claims what the work created, and moves them
 * back unless something of the work still runs.
 */
type Sharing = { lent: string[]; end(stillRuns?: boolean): void };

/** The folders that bubblewrap replaces, each with the part of the session's folder that takes its place. */
export const PRIVATE_FOLDERS = new Map([
  ["/tmp", "tmp"],
  ["/var/tmp", "var-tmp"],
]);

const CLAIMS = "claims.json";

async function isPrivate(): Promise<boolean> {
  return process.platform === "linux" && sandboxAvailable();
}

function sharedFolders(): string[] {
  const folders = process.platform === "win32" ? [tmpdir()] : [tmpdir(), ...PRIVATE_FOLDERS.keys()];
  return folders.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
}

export function createTemporary({ home, id = randomUUID() }: { home: string; id?: string }): Temporary {
  const folder = once(() => temporaryFolder(home, id));
  const claimsFile = (): string => join(folder(), CLAIMS);
  /** Each with its identity, since somebody else may later make a file of the same name. */
  const claims = once(() => readClaims(claimsFile()));
  const isClaimed = (entry: string): boolean => claims().has(entry) && claims().get(entry) === identityOf(entry);
  const isFree = (entry: string): boolean =>
    exists(entry) ? isClaimedByAny(entry, dirname(folder())) : !isWithin(entry, folder());
  const claimed = (): string[] => [...claims().keys()].filter(isClaimed);
  let named: string[] = [];

  function open(): string {
    openFolder(folder(), home);
    return folder();
  }

  /** Where a path under /tmp or /var/tmp lies in the session's folder. Undefined if it exists only in the real one. */
  function privatePath(path: string): string | undefined {
    for (const [root, part] of PRIVATE_FOLDERS) {
      if (path === root) return join(folder(), part);
      const entry = entryHolding(root, path);
      if (!entry) continue;
      const own = join(folder(), part, basename(entry));
      if (!exists(entry) || (exists(own) && !isMountPoint(own))) return join(folder(), part, relative(root, path));
    }
    return undefined;
  }

  async function owns(path: string, access: string): Promise<boolean> {
    const parts = [...PRIVATE_FOLDERS.values()].map((part) => join(folder(), part));
    if (parts.some((part) => path === part || entryHolding(part, path))) return true;
    const entry = sharedEntry(path);
    if (!entry && !PRIVATE_FOLDERS.has(path)) return false;
    if (entry && isClaimed(entry)) return true;
    if (!(await isPrivate())) return entry !== undefined && isFree(entry);
    // `> /tmp/log` makes the session's own log, and leaves alone one that somebody has in the real /tmp.
    return privatePath(path) !== undefined || (access === "replace" && isLooseFile(path));
  }

  async function locate(path: string): Promise<string | undefined> {
    const own = privatePath(path);
    if (!own || !(await isPrivate())) return undefined;
    for (const part of PRIVATE_FOLDERS.values()) mkdirSync(join(open(), part), { recursive: true });
    return own;
  }

  function share(command = ""): Sharing {
    const lent = [...new Set(command.match(/(?<![\w./-])(\/var)?\/tmp\/[^\s/'"`;&|<>():,]+/g))].flatMap((entry) => {
      const own = exists(entry) ? undefined : privatePath(entry);
      return own && exists(own) && !isMountPoint(own) ? [{ entry, own }] : [];
    });
    const entries = [...named.flatMap((path) => sharedEntry(path) ?? []), ...lent.map(({ entry }) => entry)];
    const ours = entries.filter((entry) => isClaimed(entry) || isFree(entry));
    named = [];
    for (const { entry, own } of lent) move(own, entry);

    function end(stillRuns = false): void {
      for (const { entry, own } of stillRuns ? [] : lent) if (exists(entry) && !exists(own)) move(entry, own);
      const made = ours.filter((entry) => exists(entry) && !isClaimed(entry));
      if (made.length === 0) return;
      for (const entry of made) claims().set(entry, identityOf(entry));
      open();
      writeFileSync(claimsFile(), JSON.stringify([...claims()]));
    }
    return { lent: lent.map(({ entry }) => entry), end };
  }

  return {
    ...{ owns, open, locate, claimed, share },
    claim(paths) {
      named = paths;
    },
    shown: (text) =>
      [...PRIVATE_FOLDERS].reduce((all, [root, part]) => all.replaceAll(join(folder(), part), root), text),
    async remove() {
      await Promise.all([...claimed(), folder()].map(discard));
    },
  };
}

/** The file or folder directly in a real temporary folder that is, or holds, `path`. */
function sharedEntry(path: string): string | undefined {
  return sharedFolders()
    .map((root) => entryHolding(root, path))
    .find(Boolean);
}

/** Every session logs to the same few names, such as /tmp/log. Where /tmp is shared, the next one must not have to ask. */
function isClaimedByAny(entry: string, sessionFolders: string): boolean {
  const identity = identityOf(entry);
  const names = existsSync(sessionFolders) ? readdirSync(sessionFolders) : [];
  return names.some((name) => readClaims(join(sessionFolders, name, CLAIMS)).get(entry) === identity);
}

function readClaims(file: string): Map<string, string | undefined> {
  try {
    return new Map(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    // Without its claims a session only has to ask for those files.
    return new Map();
  }
}

function isLooseFile(path: string): boolean {
  return PRIVATE_FOLDERS.has(dirname(path)) && lstatSync(path).isFile();
}

function exists(path: string): boolean {
  return identityOf(path) !== undefined;
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    // Sockets and pipes cannot be copied, and mean nothing without their process.
    const filter = (path: string): boolean => !lstatSync(path).isSocket() && !lstatSync(path).isFIFO();
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter });
    rmSync(from, { recursive: true });
  }
}

function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
