import * as z from "zod";
import { Failure } from "../../protocol/failure.ts";
import { judgeRewrite, resolvePath } from "../policy/paths.ts";
import {
  applyChange,
  type Change,
  loadOriginal,
  planChange,
  previewChange,
  refuseDocument,
} from "../workspace/change.ts";
import { placeOf, requireFile } from "../workspace/file.ts";
import { applyEdit } from "../workspace/replace.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const input = z.object({
  path: z.string().min(1),
  find: z.string().min(1),
  replacement: z.string(),
  all: z.boolean().optional(),
  encoding: z.string().optional(),
});

export const editFile = defineTool({
  name: "edit_file",
  description: "Replace exact text in a file. find must occur once, unless all is true. Keeps encoding and line ends.",
  input,
  effect: ({ path }, context) => judgeRewrite(path, context),
  changes: ({ path }, { workspace }) => [resolvePath(workspace, path)],
  preview: async (args, context) => previewChange(await plan(args, context), context),
  async run(args, context) {
    const change = await plan(args, context);
    const places = change.count > 1 ? ` in ${change.count} places` : "";
    return applyChange(change, `Edited ${args.path}${places}`, context);
  },
});

async function plan(args: z.infer<typeof input>, context: ToolContext): Promise<Change & { count: number }> {
  if (args.find === args.replacement) throw new Failure("bad_input", "find and replacement are the same.");
  const file = requireFile(placeOf(context.workspace, args.path));
  refuseDocument(file);
  const choice = { encoding: args.encoding, legacyEncoding: context.config.legacyEncoding };
  const old = await loadOriginal(file, choice, context);
  const { text, count } = await applyEdit(old.text, args);
  return { ...(await planChange(file, old, text, choice)), count };
}
