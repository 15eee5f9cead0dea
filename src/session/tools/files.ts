import { resolve } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { isInside, onDisk, resolvePath, shownFolder } from "../../system/index.ts";
import { withHome, withRealNames } from "../../workspace/index.ts";
import { deleteFile } from "./delete-file.ts";
import { glob } from "./glob.ts";
import { listDir } from "./list-dir.ts";
import { readFile } from "./read-file.ts";
import { editFile, writeFile } from "./rewrite.ts";
import { search } from "./search.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";

const MAX_LINKS = 40;

export const readTools: Tool[] = [readFile, listDir, glob, search].map((tool) => locating(tool, "read"));

export const writeTools: Tool[] = [writeFile, editFile, deleteFile].map((tool) => locating(tool, "write"));

/**
 * Points a file tool at the file that the model means, before the policy judges the call: in the home folder for `~`,
 * under a name that only looks like the given one, and in the same /tmp as the session's commands see.
 */
function locating(tool: Tool, access: "read" | "write"): Tool {
  const moved = new WeakSet<object>();

  async function runMoved(args: unknown, context: ToolContext): Promise<ToolResult> {
    const { shown } = context.temporary;
    try {
      const result = await tool.run(args, context);
      return tool === readFile ? result : { ...result, text: shown(result.text) };
    } catch (error) {
      if (error instanceof Failure) error.message = shown(error.message);
      throw error;
    }
  }

  return {
    ...tool,
    async locate(given, context, note) {
      const args = ((await tool.locate?.(given, context, note)) ?? given) as { path?: string };
      if (!args.path || args.path.includes("\0")) return args;
      const links = tool === deleteFile ? 0 : MAX_LINKS;
      const named = withHome(args.path);
      const own = await inTemporary(named, context, links);
      const meant = await withRealNames(context.workdir, own ?? named);
      const isGuess = meant !== (own ?? named);
      if (isGuess) note(await describeGuess(context.temporary.shown(meant)));

      const linked = isGuess ? await inTemporary(meant, context, links) : undefined;
      const located = { ...args, path: linked ?? meant };
      if (linked ?? own) moved.add(located);
      return located;
    },
    async run(args, context) {
      if (moved.has(args as object)) return runMoved(args, context);
      const sharing = access === "write" ? context.temporary.share() : undefined;
      try {
        return await tool.run(args, context);
      } finally {
        sharing?.end();
      }
    },
  };
}

async function describeGuess(path: string): Promise<string> {
  const { spelledOut } = await import("../../workspace/index.ts");
  return `The path was taken as ${spelledOut(path)}, which is how the name is spelled on disk.`;
}

/** A link that a command made to /tmp means the session's own too, wherever the link lies. */
async function inTemporary(path: string, context: ToolContext, linksLeft: number): Promise<string | undefined> {
  const { workdir, temporary } = context;
  const named = onDisk(workdir, resolve(shownFolder(workdir), path));
  const own = isInside(workdir, named) ? undefined : await temporary.locate(named);
  if (linksLeft === 0) return own;
  const target = resolvePath(workdir, own ?? path);
  return (target !== (own ?? named) && (await inTemporary(target, context, linksLeft - 1))) || own;
}
