import { Failure } from "../../protocol/index.ts";
import { deleteFile } from "./delete-file.ts";
import { glob } from "./glob.ts";
import { listDir } from "./list-dir.ts";
import { meantPath } from "./locate.ts";
import { readFile } from "./read-file.ts";
import { editFile, writeFile } from "./rewrite.ts";
import { search } from "./search.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";
import { writeDocument } from "./write-document.ts";

export const readTools: Tool[] = [readFile, listDir, glob, search].map((tool) => locating(tool, "read"));

export const writeTools: Tool[] = [writeFile, editFile, deleteFile, writeDocument].map((tool) =>
  locating(tool, "write"),
);

/** Points a file tool at the file that the model means, before the policy judges the call. */
export function locating(tool: Tool, access: "read" | "write"): Tool {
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
      const { path, isMoved } = await meantPath(args.path, context, note, tool !== deleteFile);
      const located = { ...args, path };
      if (isMoved) moved.add(located);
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
