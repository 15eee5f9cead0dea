import { resolve } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { isInside, resolvePath } from "../../system/index.ts";
import { deleteFile } from "./delete-file.ts";
import { glob } from "./glob.ts";
import { listDir } from "./list-dir.ts";
import { readFile } from "./read-file.ts";
import { editFile, writeFile } from "./rewrite.ts";
import { search } from "./search.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";

const MAX_LINKS = 40;

export const readTools: Tool[] = [readFile, listDir, glob, search].map((tool) => seeingTemporaryFiles(tool, "read"));

export const writeTools: Tool[] = [writeFile, editFile, deleteFile].map((tool) => seeingTemporaryFiles(tool, "write"));

/** Has a file tool see the same /tmp as the session's commands. */
function seeingTemporaryFiles(tool: Tool, access: "read" | "write"): Tool {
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
    async locate(args, context) {
      const { path } = args as { path?: string };
      const real = path && !path.includes("\0") && (await locate(path, context, tool === deleteFile ? 0 : MAX_LINKS));
      if (!real) return args;
      const located = { ...(args as object), path: real };
      moved.add(located);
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

/** A link that a command made to /tmp means the session's own too, wherever the link lies. */
async function locate(path: string, context: ToolContext, linksLeft: number): Promise<string | undefined> {
  const { workdir, temporary } = context;
  const named = resolve(workdir, path);
  const own = isInside(workdir, named) ? undefined : await temporary.locate(named);
  if (linksLeft === 0) return own;
  const target = resolvePath(workdir, own ?? path);
  return (target !== (own ?? named) && (await locate(target, context, linksLeft - 1))) || own;
}
