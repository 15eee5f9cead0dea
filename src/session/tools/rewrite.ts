import * as z from "zod";
import { rewriteEffects } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { resolvePath } from "../../system/index.ts";
import { filePathOf, missing, refuseUnusableName, withLineEndsOf } from "../../workspace/index.ts";
import type { Change } from "./change.ts";
import { applyChange, planChange, previewChange } from "./change.ts";
import { argumentsOf, nonEmptyText, unlisted } from "./input.ts";
import { refuseStale, refuseStaleEdit, refuseUnread } from "./seen.ts";
import type { Tool, ToolContext } from "./tool.ts";

type Rewriter<Args> = Pick<Tool<Args>, "name" | "description" | "input"> & {
  plan(args: Args, context: ToolContext): Promise<Change>;
};

/** A tool that writes the file at `path`. It plans again when it runs, since the file can change during an approval. */
export function rewritingTool<Args extends { path: string }>({ plan, ...offer }: Rewriter<Args>): Tool<Args> {
  return {
    ...offer,
    effect: ({ path }, context) => rewriteEffects(path, context),
    changes: ({ path }, { workdir }) => [resolvePath(workdir, path)],
    preview: async (args, context) => previewChange(await plan(args, context), context),
    run: async (args, context) => applyChange(await plan(args, context), context),
  };
}

export const writeFile = rewritingTool({
  name: "write_file",
  description:
    "Create a text file and its folders, or replace one that you have read. Keeps its encoding and line ends.",
  input: argumentsOf({ path: nonEmptyText, content: z.string(), encoding: z.string().optional() }),
  plan: ({ path, content, encoding }, context) =>
    planWrite(path, encoding, context, async (old) => ({
      text: content,
      summary: `${old === undefined ? "Created" : "Replaced"} ${path}`,
    })),
});

/** Plans to create a file or to replace all of it. `write` is given its present text, if it has any. */
export function planWrite(
  path: string,
  encoding: string | undefined,
  context: ToolContext,
  write: (old?: string) => Promise<Pick<Change, "text" | "summary">>,
): Promise<Change> {
  if (/[\\/]$/.test(path)) throw new Failure("bad_input", `${path} names a folder. Add the file's name.`);
  const place = filePathOf(context.workdir, path);
  refuseUnusableName(place);
  return planChange(place, encoding, context, async (old) => {
    if (!old) return write();
    refuseStale(place, old.bytes, context);
    if (old.bytes.length > 0) refuseUnread(place, context);
    const { text, summary } = await write(old.text);
    return { text: await keepingLineEnds(old.text, text), summary };
  });
}

export async function keepingLineEnds(old: string, text: string): Promise<string> {
  return old.includes("\r\n") ? withLineEndsOf(old, text) : text;
}

const EDIT = { find: nonEmptyText, replacement: z.string(), all: z.boolean().optional() };

export const editFile = rewritingTool({
  name: "edit_file",
  description: "Replace exact text in a file. find must occur once, unless all is true. Keeps encoding and line ends.",
  input: argumentsOf({
    path: nonEmptyText,
    ...EDIT,
    encoding: z.string().optional(),
    later_edits: unlisted(z.array(argumentsOf(EDIT))),
  }),
  plan({ path, encoding, later_edits = [], ...first }, context) {
    const edits = [first, ...later_edits];
    if (edits.every(({ find, replacement }) => find === replacement))
      throw new Failure("bad_input", "find and replacement are the same.");
    const place = filePathOf(context.workdir, path);
    return planChange(place, encoding, context, async (old) => {
      if (!old) throw missing(place);
      refuseStaleEdit(old, context);
      const { applyEdits } = await import("../../workspace/index.ts");
      const { text, count, lookalike } = await applyEdits(old.text, path, edits);
      const note =
        lookalike &&
        `find differs from the file in quotes, spaces or other look-alike characters. It was taken to mean ${lookalike}, and what you did not change keeps the file's own.`;
      return { text, summary: `Edited ${path}${count > 1 ? ` in ${count} places` : ""}`, note };
    });
  },
});
