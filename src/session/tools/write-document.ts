import { pathEffects, rewriteEffects } from "../../policy/index.ts";
import { resolvePath } from "../../system/index.ts";
import { type DocumentArgs, documentInput } from "./document-input.ts";
import type { Tool } from "./tool.ts";

const work = (): Promise<typeof import("./document-change.ts")> => import("./document-change.ts");

export const writeDocument: Tool<DocumentArgs> = {
  name: "write_document",
  description: "Make a .docx or .pdf from markdown, or an .xlsx from sheets.",
  input: documentInput,
  locate: async (args, context, note) => (await work()).locateInputs(args, context, note),
  effect: ({ path, source, images = new Map() }, context) => [
    ...rewriteEffects(path, context),
    ...[source || [], ...images.values()].flat().flatMap((read) => pathEffects(read, "read", context)),
  ],
  changes: ({ path }, { workdir }) => [resolvePath(workdir, path)],
  preview: async (args, context) => (await work()).previewDocument(args, context),
  run: async (args, context) => (await work()).saveDocument(args, context),
};
