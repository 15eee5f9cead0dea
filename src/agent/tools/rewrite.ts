import { resolvePath } from "../../system/paths.ts";
import { rewriteEffects } from "../policy/paths.ts";
import { applyChange, type Change, previewChange } from "../workspace/change.ts";
import type { Tool, ToolContext } from "./tool.ts";

type Rewriter<Args> = Pick<Tool<Args>, "name" | "description" | "input"> & {
  plan(args: Args, context: ToolContext): Promise<Change>;
};

/** A tool that writes the file at `path`. It plans again when it runs, since the file can change during an approval. */
export function rewritingTool<Args extends { path: string }>({ plan, ...offer }: Rewriter<Args>): Tool<Args> {
  return {
    ...offer,
    effect: ({ path }, context) => rewriteEffects(path, context),
    changes: ({ path }, { workspace }) => [resolvePath(workspace, path)],
    preview: async (args, context) => previewChange(await plan(args, context), context),
    run: async (args, context) => applyChange(await plan(args, context), context),
  };
}
