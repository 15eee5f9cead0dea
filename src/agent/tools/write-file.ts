import * as z from "zod";
import { Failure } from "../../protocol/failure.ts";
import { planChange } from "../workspace/change.ts";
import { filePathOf } from "../workspace/file.ts";
import { withLineEndsOf } from "../workspace/line-ends.ts";
import { refuseUnusableName } from "../workspace/save.ts";
import { refuseUnread } from "../workspace/seen.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { rewritingTool } from "./rewrite.ts";

export const writeFile = rewritingTool({
  name: "write_file",
  description:
    "Create a text file and its folders, or replace one that you have read. Keeps its encoding and line ends.",
  input: argumentsOf({ path: nonEmptyText, content: z.string(), encoding: z.string().optional() }),
  plan({ path, content, encoding }, context) {
    if (/[\\/]$/.test(path)) throw new Failure("bad_input", `${path} names a folder. Add the file's name.`);
    const place = filePathOf(context.workspace, path);
    refuseUnusableName(place);
    return planChange(place, encoding, context, async (old) => {
      if (!old) return { text: content, summary: `Created ${path}` };
      if (old.bytes.length > 0) refuseUnread(place, context);
      const text = old.text.includes("\r\n") ? await withLineEndsOf(old.text, content) : content;
      return { text, summary: `Replaced ${path}` };
    });
  },
});
