import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { markedEncoding } from "../../system/text.ts";
import { isSecretFile } from "../policy/paths.ts";

type Variable = [name: string, value: string];

/** Folders are taken nearest first, so a huge workspace costs no more than a small one. */
const MAX_FOLDERS = 200;
const MAX_FILE_BYTES = 1_000_000;
const ENV_FILE = /^\.env|\.env$/i;
const NOT_THE_PERSONS = /^(\..*|node_modules|vendor|venv|__pycache__|dist|build|target|coverage)$/;

/** Returns a function that gives the variables of the `.env*` files that are new or changed since its last call. */
export function watchEnvFiles(workspace: string): () => Variable[] {
  const folders = new Set([workspace]);
  const files = new Set<string>();
  const stamps = new Map<string, string>();

  function changed(path: string): Stats | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    const stamp = `${stats?.ctimeMs} ${stats?.size}`;
    if (stamps.get(path) === stamp) return undefined;
    // The file system's clock is coarse: what changed a moment ago can change again under the same stamp.
    if (!stats || Date.now() - stats.ctimeMs > 20) stamps.set(path, stamp);
    return stats;
  }

  function note(folder: string, entry: Dirent): void {
    if (entry.isDirectory()) {
      const room = folders.size < MAX_FOLDERS || folder === workspace;
      if (room && !NOT_THE_PERSONS.test(entry.name)) folders.add(join(folder, entry.name));
    } else if (ENV_FILE.test(entry.name) && isSecretFile(entry.name)) {
      files.add(join(folder, entry.name));
    }
  }

  function entriesIfChanged(folder: string): Dirent[] {
    return changed(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  }

  function variablesIfChanged(file: string): Variable[] {
    const stats = changed(file);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? parseVariables(readFileSync(file)) : [];
  }

  return () => {
    for (const folder of folders) {
      for (const entry of unlessUnreadable(entriesIfChanged, folder)) note(folder, entry);
    }
    return [...files].flatMap((file) => unlessUnreadable(variablesIfChanged, file));
  };
}

/** What we may not read, a tool cannot read either. */
function unlessUnreadable<Item>(read: (path: string) => Item[], path: string): Item[] {
  try {
    return read(path);
  } catch {
    return [];
  }
}

function parseVariables(bytes: Buffer): Variable[] {
  return Object.entries(parseEnv(new TextDecoder(markedEncoding(bytes)).decode(bytes))) as Variable[];
}
