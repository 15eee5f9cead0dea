import { Failure } from "../../protocol/index.ts";
import type { ExistingFile } from "../files/file.ts";
import { loadDocument } from "./document.ts";
import { type Reader, withReader } from "./process.ts";
import type { Draft, InputOf, OutputOf, Task, Written } from "./writer/job.ts";

/** `text` and `oldText` are what `read_file` gives for the new bytes and for those that they would replace. */
export type Composed = Written & { text: string; oldText?: string };

async function runTask<Name extends Task>(
  read: Reader,
  name: string,
  task: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  return (await read(name, { kind: "writer", task, input })).output as OutputOf<Name>;
}

/** The addresses of the images in some Markdown. */
export async function imagesInMarkdown(markdown: string, signal: AbortSignal): Promise<string[]> {
  return markdown.includes("![")
    ? withReader(signal, (read) => runTask(read, "The document", "listImages", markdown))
    : [];
}

/** Makes a document's bytes, and reads them back. Nothing is saved. */
export function composeDocument(
  name: string,
  draft: Draft,
  old: Uint8Array | undefined,
  signal: AbortSignal,
): Promise<Composed> {
  return withReader(signal, async (read) => {
    const textOf = async (bytes: Uint8Array): Promise<string> =>
      bytes.length === 0 ? "" : `${(await read(name, { kind: draft.kind, bytes })).text.trimEnd()}\n`;
    const written = await runTask(read, name, "write", draft);
    return { ...written, text: await textOf(written.bytes), oldText: old && (await textOf(old)) };
  });
}

/** One page of a docx or a workbook as a PNG, in our own layout. `pages` is how many that has, if all were laid out. */
export function layoutPicture(
  file: ExistingFile,
  kind: "docx" | "xlsx",
  page: number,
  signal: AbortSignal,
): Promise<{ image: Buffer; pages?: number }> {
  return withReader(signal, async (read) => {
    const given = loadDocument(file);
    // The reader names the cause, such as a password.
    const { bytes, isStart } = await runTask(read, file.path, "layOut", { kind, bytes: given, page }).catch(
      async (error) => {
        if (error instanceof Failure && error.code === "bad_input")
          await read(file.path, { kind, bytes: given, enough: 1 });
        throw error;
      },
    );
    const { images = [], pages } = await read(file.path, { kind: "pdf", bytes, pictures: [page] });
    return { image: Buffer.concat(images), pages: isStart ? undefined : pages };
  });
}
