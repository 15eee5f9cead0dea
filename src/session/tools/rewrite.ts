import * as z from "zod";
import { rewriteEffects } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { resolvePath } from "../../system/index.ts";
import { filePathOf, missing, refuseUnusableName, withLineEndsOf } from "../../workspace/index.ts";
import type { Change } from "./change.ts";
import { applyChange, planChange, previewChange } from "./change.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { refuseUnread } from "./seen.ts";
import type { Tool, ToolContext } from "./tool.ts";

type Rewriter<Args> = Pick<Tool<Args>, "name" | "description" | "input"> & {
  plan(args: Args, context: ToolContext): Promise<Change>;
};

/** A tool that writes the file at `path`. It plans again when it runs, since the file can change during an approval. */
function rewritingTool<Args extends { path: string }>({ plan, ...offer }: Rewriter<Args>): Tool<Args> {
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
  plan({ path, content, encoding }, context) {
    if (/[\\/]$/.test(path)) throw new Failure("bad_input", `${path} names a folder. Add the file's name.`);
    const place = filePathOf(context.workdir, path);
    refuseUnusableName(place);
    return planChange(place, encoding, context, async (old) => {
      if (!old) return { text: content, summary: `Created ${path}` };
      if (old.bytes.length > 0) refuseUnread(place, context);
      const text = old.text.includes("\r\n") ? await withLineEndsOf(old.text, content) : content;
      return { text, summary: `Replaced ${path}` };
    });
  },
});

export const editFile = rewritingTool({
  name: "edit_file",
  description: "Replace exact text in a file. find must occur once, unless all is true. Keeps encoding and line ends.",
  input: argumentsOf({
    path: nonEmptyText,
    find: nonEmptyText,
    replacement: z.string(),
    all: z.boolean().optional(),
    encoding: z.string().optional(),
  }),
  plan(edit, context) {
    if (edit.find === edit.replacement) throw new Failure("bad_input", "find and replacement are the same.");
    const place = filePathOf(context.workdir, edit.path);
    return planChange(place, edit.encoding, context, async (old) => {
      if (!old) throw missing(place);
      const { applyEdit } = await import("../../workspace/index.ts");
      const { text, count, lookalike } = await applyEdit(old.text, edit);
      const note =
        lookalike &&
        `find differs from the file in quotes, spaces or other look-alike characters. It was taken to mean ${lookalike}, and what you did not change keeps the file's own.`;
      return { text, summary: `Edited ${edit.path}${count > 1 ? ` in ${count} places` : ""}`, note };
    });
  },
});
