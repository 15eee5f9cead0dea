import * as z from "zod";
import { Failure } from "../../protocol/failure.ts";
import { planChange } from "../workspace/change.ts";
import { filePathOf, missing } from "../workspace/file.ts";
import { applyEdit } from "../workspace/replace.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { rewritingTool } from "./rewrite.ts";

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
    const place = filePathOf(context.workspace, edit.path);
    return planChange(place, edit.encoding, context, async (old) => {
      if (!old) throw missing(place);
      const { text, count } = await applyEdit(old.text, edit);
      return { text, summary: `Edited ${edit.path}${count > 1 ? ` in ${count} places` : ""}` };
    });
  },
});
