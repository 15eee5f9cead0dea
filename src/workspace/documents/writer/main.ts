// The reader's process loads this bundle for its first job of writing, and holds it to the same limits.
import { Failure, reportOf } from "../../../protocol/index.ts";
import type { Answer } from "../reader/job.ts";
import type { Draft, InputOf, OutputOf, Task, Written } from "./job.ts";

const TASKS: { [Name in Task]: (input: InputOf<Name>) => Promise<OutputOf<Name>> } = {
  write,
  listImages: async (markdown) => (await import("./markdown.ts")).imagesIn(markdown),
  layOut: async (input) => (await import("./look.ts")).layOut(input),
};

export async function runWriter({ task, input }: { task: string; input: unknown }): Promise<Answer> {
  try {
    return { text: "", output: await TASKS[task as Task](input as never) };
  } catch (error) {
    const { message } = reportOf(error);
    const outcome = task === "layOut" ? "cannot be shown" : "was not written";
    return { code: error instanceof Failure ? error.code : "bad_input", message: `${outcome}: ${message}` };
  }
}

async function write(draft: Draft): Promise<Written> {
  if (draft.kind === "xlsx") {
    const [{ fillSheets }, { packWorkbook }] = await Promise.all([import("./cells.ts"), import("./xlsx.ts")]);
    const { sheets, notes } = await fillSheets(draft.sheets);
    return { bytes: packWorkbook(sheets), notes };
  }
  const { blocks, notes } = await (await import("./markdown.ts")).parseMarkdown(draft.markdown, draft.images);
  const pack = draft.kind === "pdf" ? (await import("./pdf.ts")).packPdf : (await import("./docx.ts")).packDocx;
  return { bytes: await pack(blocks), notes };
}
