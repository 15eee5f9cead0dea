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
import { placeOf, requireFile, statsOf } from "../workspace/file.ts";
import { withLineEndsOf } from "../workspace/line-ends.ts";
import { refuseUnusableName } from "../workspace/save.ts";
import { refuseUnread } from "../workspace/seen.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const input = z.object({ path: z.string().min(1), content: z.string(), encoding: z.string().optional() });

export const writeFile = defineTool({
  name: "write_file",
  description:
    "Create a text file and its folders, or replace one that you have read. Keeps its encoding and line ends.",
  input,
  effect: ({ path }, context) => judgeRewrite(path, context),
  changes: ({ path }, { workspace }) => [resolvePath(workspace, path)],
  preview: async (args, context) => previewChange(await plan(args, context), context),
  async run(args, context) {
    const change = await plan(args, context);
    return applyChange(change, `${change.old ? "Replaced" : "Created"} ${args.path}`, context);
  },
});

async function plan({ path, content, encoding }: z.infer<typeof input>, context: ToolContext): Promise<Change> {
  if (/[\\/]$/.test(path)) throw new Failure("bad_input", `${path} names a folder. Add the file's name.`);
  const place = placeOf(context.workspace, path);
  refuseDocument(place);
  const choice = { encoding, legacyEncoding: context.config.legacyEncoding };
  refuseUnusableName(place);
  const stats = statsOf(place);
  if (!stats) return planChange(place, undefined, content, choice);

  const old = await loadOriginal(requireFile(place, stats), choice, context);
  if (old.bytes.length > 0) refuseUnread(place, context);
  const text = old.text.includes("\r\n") ? await withLineEndsOf(old.text, content) : content;
  return planChange(place, old, text, choice);
}
