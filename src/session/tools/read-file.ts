import * as z from "zod";
import { pathEffects } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { type EncodingChoice, UTF8 } from "../../system/index.ts";
import {
  type DocumentKind,
  documentKind,
  documentPart,
  type ExistingFile,
  encodingOfStart,
  filePathOf,
  isImage,
  isNotebook,
  layoutPicture,
  loadDocument,
  loadImage,
  loadText,
  MAX_TEXT_BYTES,
  notebookText,
  pageOfStream,
  pageOfText,
  pagePicture,
  type Range,
  refuseOtherFormats,
  requireFile,
  streamText,
} from "../../workspace/index.ts";
import { argumentsOf, hideBounds, nonEmptyText, position } from "./input.ts";
import { seenAfterRead, seenAfterReadingDocument } from "./seen.ts";
import { defineTool, type ToolContext, type ToolResult } from "./tool.ts";

const SMALLEST_PAGE_CHARS = 4000;
const LAYOUT_NOTE_CHARS = 200;

export const readFile = defineTool({
  name: "read_file",
  description: "Read a text, image, PDF, docx, xlsx or pptx file. A long one comes in pages.",
  input: argumentsOf({
    path: nonEmptyText,
    offset: hideBounds(z.int().min(0)).optional().describe("First line, from 1"),
    limit: position.describe("Number of lines"),
    column: position.describe("Within a very long line"),
    page: position.describe("To see a PDF, docx or xlsx as a picture"),
    encoding: z.string().optional().describe("Only if the text came out garbled"),
  }),
  effect: ({ path }, context) => pathEffects(path, "read", context),
  preview: ({ path }) => ({ kind: "text", text: path }),
  async run({ path, offset, limit, column, page, encoding }, context) {
    const file = requireFile(filePathOf(context.workdir, path));
    if (isImage(file)) return { text: "", images: [loadImage(file)] };
    // Models often ask for line 0.
    const range = { offset: offset || 1, limit, column };
    const kind = documentKind(file.real);
    const hasPages = kind && kind !== "pptx";
    // Models fill in every argument, and the first page of anything is harmless.
    if (page && page > 1 && !hasPages)
      throw new Failure("bad_input", "page is only for a PDF, docx or xlsx. Use offset to read on.");
    if (kind) return readDocument(file, kind, page, range, context);
    if (isNotebook(file.real)) return readNotebook(file, range, context);
    refuseOtherFormats(file);

    const choice = { encoding, legacyEncoding: context.config.legacyEncoding };
    const asksForRange = offset !== undefined || limit !== undefined;
    if (asksForRange && file.stats.size > MAX_TEXT_BYTES) return readLarge(file, range, choice, context);
    return readText(file, range, choice, context);
  },
});

async function readDocument(
  file: ExistingFile,
  kind: DocumentKind,
  page: number | undefined,
  range: Range,
  context: ToolContext,
): Promise<ToolResult> {
  const seen = seenAfterReadingDocument(file, loadDocument(file), context);
  if (page && kind === "pdf") return { ...(await readPage(file, page, context)), seen };
  // Models fill in every argument, so the first page comes with the text.
  const part =
    page && page > 1
      ? undefined
      : await documentPart(file, kind, range, pageChars(context) - (page ? LAYOUT_NOTE_CHARS : 0), context.signal);
  if (!page || kind === "pdf" || kind === "pptx") return { text: "", ...part, seen };

  const { image, pages } = await layoutPicture(file, kind, page, context.signal);
  const theirs =
    kind === "docx"
      ? "Word's. Fonts, colours and page breaks differ, and headers and footnotes"
      : "Excel's. Widths, alignment and colours differ, and charts";
  const note = `[Page ${page} of ${pages ?? "more"}, in Longhaul's own layout, not ${theirs} are left out.]`;
  return { text: part ? `${part.text.trimEnd()}\n${note}` : note, images: [image], seen };
}

async function readPage(file: ExistingFile, page: number, { signal }: ToolContext): Promise<ToolResult> {
  const { text, image, pages } = await pagePicture(file, page, signal);
  return { text: `${text}[Page ${page} of ${pages}. Without page, the text of all is read.]`, images: [image] };
}

async function readNotebook(file: ExistingFile, range: Range, context: ToolContext): Promise<ToolResult> {
  const bytes = loadDocument(file);
  const text = await notebookText(new TextDecoder().decode(bytes));
  const page = text === "" ? "[The file is empty.]" : await pageOfText(text, range, pageChars(context));
  return { text: page, seen: seenAfterRead(file, bytes, isPartOf(text, range), context) };
}

export function isPartOf(text: string, { offset = 1, limit }: Range): boolean {
  return offset > 1 || (limit !== undefined && limit < text.trimEnd().split("\n").length);
}

async function readText(
  file: ExistingFile,
  range: Range,
  choice: EncodingChoice,
  context: ToolContext,
): Promise<ToolResult> {
  const { text, encoding, bytes } = await loadText(file, choice);
  const note = encodingNote(encoding);
  const page = text === "" ? "[The file is empty.]" : await pageOfText(text, range, pageChars(context) - note.length);
  return { text: page + note, seen: seenAfterRead(file, bytes, isPartOf(text, range), context) };
}

async function readLarge(
  file: ExistingFile,
  range: Range,
  choice: EncodingChoice,
  context: ToolContext,
): Promise<ToolResult> {
  const encoding = await encodingOfStart(file, choice);
  const note = encodingNote(encoding);
  const page = await pageOfStream(streamText(file, encoding, context.signal), range, pageChars(context) - note.length);
  return { text: page + note };
}

/** A page too large for the context would lose its middle, while its footer said that those lines were shown. */
export function pageChars({ config }: ToolContext): number {
  const share = Math.max(SMALLEST_PAGE_CHARS, Math.floor((config.contextCharLimit ?? Number.POSITIVE_INFINITY) / 2));
  return Math.min(config.maxReadChars, config.maxToolOutputChars, share);
}

export function encodingNote(encoding: string): string {
  return encoding === UTF8 ? "" : `\n[Read as ${encoding}. If it is garbled, pass another encoding.]`;
}
