import { isRead, pathEffects, rewriteEffects } from "../../policy/index.ts";
import { type Effect, reportOf } from "../../protocol/index.ts";
import { resolvePath } from "../../system/index.ts";
import { type DocumentArgs, documentInput } from "./document-input.ts";
import type { Tool, ToolContext } from "./tool.ts";

const work = (): Promise<typeof import("./document-change.ts")> => import("./document-change.ts");

function readsOf({ source, images }: DocumentArgs, context: ToolContext): Effect[] {
  return [source || [], ...(images?.values() ?? [])].flat().flatMap((path) => pathEffects(path, "read", context));
}

export const writeDocument: Tool<DocumentArgs> = {
  name: "write_document",
  description: "Make a .docx or .pdf from markdown, or an .xlsx from sheets.",
  input: documentInput,
  locate: async (args, context, note) => (await work()).locateInputs(args, context, note),
  effect: (args, context) => [...rewriteEffects(args.path, context), ...readsOf(args, context)],
  changes: ({ path }, { workdir }) => [resolvePath(workdir, path)],
  async preview(args, context) {
    return (await work()).previewDocument(args, context).catch((error) => {
      // An error goes to the model, and may quote a file that the person has yet to let it read.
      if (readsOf(args, context).every(isRead)) throw error;
      return { kind: "text", text: reportOf(error).message };
    });
  },
  run: async (args, context) => (await work()).saveDocument(args, context),
};
