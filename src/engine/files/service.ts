import { type Dirent, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import { loadConfig } from "../../system/index.ts";
import { documentKind, type ExistingFile, previewFile, previewReader, statsOf } from "../../workspace/index.ts";
import { createFileSearch } from "../file-search.ts";
import type { Handlers } from "../handlers.ts";
import { type FolderParts, locate, placeOf, rootOf } from "./folders.ts";
import { canOpen, openFile, revealFile } from "./hand-over.ts";

const MAX_ENTRIES = 1000;
const MAX_MATCHES = 100;

/** Behind the Files pane. The window asks again to learn of changes, since a watcher would lock folders on Windows. */
export function createFileService(parts: FolderParts): { handlers: Handlers<"files/">; close(): void } {
  const reader = previewReader();
  const search = createFileSearch();

  async function fileAt({ session, path }: { session: string; path: string }): Promise<ExistingFile> {
    const place = await locate(parts, session, path);
    const stats = statsOf(place);
    if (!stats) throw new Failure("not_found", t("preview.missing", { path }));
    if (!stats.isFile()) throw new Failure("bad_input", t("preview.not_file", { path }));
    return { ...place, stats };
  }

  return {
    close: reader.close,
    handlers: {
      async "files/list"({ session, path }) {
        const { real } = await locate(parts, session, path);
        const { compare } = new Intl.Collator(undefined, { numeric: true });
        const entries = (await readdir(real, { withFileTypes: true }))
          .filter(({ name }) => name !== ".git")
          .map((entry) => ({ name: entry.name, isFolder: isFolder(real, entry) }))
          .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || compare(a.name, b.name));
        const more = entries.splice(MAX_ENTRIES).length;
        reader.warm(entries.flatMap(({ name }) => documentKind(name) ?? []));
        return { place: await placeOf(parts, session), entries, more };
      },
      "files/search": async ({ session, query }) => search(await rootOf(parts, session), query, MAX_MATCHES),
      async "files/info"(input) {
        const file = await fileAt(input);
        const { size, mtimeMs, ctimeMs, ino } = file.stats;
        const kind = documentKind(file.real);
        if (kind) reader.warm([kind]);
        return { path: file.path, size, version: [size, mtimeMs, ctimeMs, ino].join(), canOpen: canOpen(file) };
      },
      async "files/preview"(input) {
        const { legacyEncoding } = await loadConfig(parts.home);
        return previewFile(await fileAt(input), input, { legacyEncoding, read: reader.read });
      },
      "files/open": async (input) => openFile(await fileAt(input)),
      "files/reveal": async (input) => revealFile(await fileAt(input)),
    },
  };
}

function isFolder(parent: string, entry: Dirent): boolean {
  try {
    return (entry.isSymbolicLink() ? statSync(join(parent, entry.name)) : entry).isDirectory();
  } catch {
    return false;
  }
}
