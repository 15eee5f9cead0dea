import * as z from "zod";
import { asks, needsOwnApproval, pathEffects } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { filePathOf, usualLineEnd } from "../../workspace/index.ts";
import { instructionsPath } from "../instructions.ts";
import { SMALL_FILE_BYTES } from "../small-file.ts";
import { applyChange, type Change, planChange, previewChange } from "./change.ts";
import { argumentsOf, hideBounds } from "./input.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const input = argumentsOf({
  text: hideBounds(z.string().trim().min(1).max(500)),
  scope: z.enum(["workspace", "user"]),
});
type Args = z.infer<typeof input>;

export const remember = defineTool({
  name: "remember",
  description: "When asked to remember something, add one line to AGENTS.md: this workspace's, or the user's own.",
  input,
  effect(args, context) {
    const path = pathOf(args, context);
    if (args.scope === "user") return asks("lasting_instruction", path);
    const effects = pathEffects(path, "write", context);
    if (effects.some(needsOwnApproval))
      throw new Failure("refused", `${path} is a link to a file that cannot hold instructions.`);
    return effects;
  },
  changes: (args, context) => [filePathOf(context.workdir, pathOf(args, context)).real],
  preview: async (args, context) => previewChange(await plan(args, context), context),
  async run(args, context) {
    // `seen` is left out: adding a line does not show the model the rest of the file.
    const { text, detail } = await applyChange(await plan(args, context), context);
    return { text, detail };
  },
});

function pathOf({ scope }: Args, { workdir, home }: ToolContext): string {
  return instructionsPath(scope === "user" ? home : workdir);
}

async function plan(args: Args, context: ToolContext): Promise<Change> {
  const place = filePathOf(context.workdir, pathOf(args, context));
  // The line goes after whatever is there now, so an older reading of the file does no harm.
  const change = await planChange(place, undefined, context, (old) => ({
    text: withLine(old?.text ?? "", args.text),
    summary: `Remembered in ${place.path}`,
  }));
  if (change.bytes.length <= SMALL_FILE_BYTES) return change;
  throw new Failure("too_large", `${place.path} would pass ${SMALL_FILE_BYTES / 1024} KB. Ask the user to shorten it.`);
}

function withLine(text: string, fact: string): string {
  const line = `- ${fact.replace(/^[-*] /, "").replace(/\s+/g, " ")}`;
  if (text.split(/\r?\n/).includes(line)) throw new Failure("bad_input", "AGENTS.md already has this line.");
  const end = usualLineEnd(text);
  return `${text}${text === "" || text.endsWith("\n") ? "" : end}${line}${end}`;
}
