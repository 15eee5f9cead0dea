import { lstatSync, readFileSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { asks, needsOwnApproval, pathEffects } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import {
  compare,
  type Difference,
  describeSize,
  type FilePath,
  filePathOf,
  loadText,
  refuseReadOnly,
  requireFile,
  shownPath,
  statsOf,
} from "../../workspace/index.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { refuseStale } from "./seen.ts";
import { defineTool, type ToolContext } from "./tool.ts";

export const deleteFile = defineTool({
  name: "delete_file",
  description: "Delete one file, or a link but not its target.",
  input: argumentsOf({ path: nonEmptyText }),
  effect({ path }, context) {
    const entry = entryOf(context.workdir, path);
    if (!isLink(entry)) return pathEffects(path, "write", context);
    // A link is removed from its own folder, wherever it leads.
    const removal = pathEffects(dirname(path), "alter", context);
    return removal.some(needsOwnApproval)
      ? removal
      : { ...asks("changes_file", path), path: entry.real, access: "alter" };
  },
  changes: ({ path }, { workdir }) => [entryOf(workdir, path).real],
  async preview({ path }, context) {
    const entry = entryOf(context.workdir, path);
    const { diff } = await planRemoval(entry, context);
    return { kind: "diff", path: shownPath(context.workdir, entry.real), diff };
  },
  async run({ path }, context) {
    const entry = entryOf(context.workdir, path);
    const { removed } = await planRemoval(entry, context);
    context.signal.throwIfAborted();
    unlinkSync(entry.real);
    return {
      text: `Deleted ${path}.`,
      detail: { kind: "change", path: shownPath(context.workdir, entry.real), change: "deleted", added: 0, removed },
    };
  },
});

/** A link at the end of the path is not followed. */
function entryOf(workdir: string, path: string): FilePath {
  const entry = { path, real: join(filePathOf(workdir, dirname(path)).real, basename(path)) };
  return isLink(entry) ? entry : filePathOf(workdir, path);
}

function isLink({ real }: FilePath): boolean {
  try {
    return lstatSync(real).isSymbolicLink();
  } catch {
    return false;
  }
}

async function planRemoval(entry: FilePath, context: ToolContext): Promise<Omit<Difference, "added">> {
  const path = shownPath(context.workdir, entry.real);
  if (isLink(entry)) return { diff: `Link ${path} is deleted\n`, removed: 0 };
  if (statsOf(entry)?.isDirectory())
    throw new Failure("bad_input", `${entry.path} is a folder. This deletes only files.`);
  const file = requireFile(entry);
  refuseReadOnly(file);
  if (context.seen.has(file.real)) refuseStale(file, readFileSync(file.real), context);
  try {
    return await compare(path, (await loadText(file, context.config)).text, undefined);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // It is binary or very large, so there are no lines to show.
    return { diff: `File ${path} (${describeSize(file.stats.size)}) is deleted\n`, removed: 0 };
  }
}
