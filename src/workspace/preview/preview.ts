import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { Failure, type FilePreview, PREVIEW_ROWS, type PreviewPart, type SheetCells, t } from "../../protocol/index.ts";
import { decodeText, type EncodingChoice } from "../../system/index.ts";
import { MAX_DOCUMENT_BYTES, readDocument } from "../documents/document.ts";
import { isImage } from "../documents/image.ts";
import { documentKind, isNotebook } from "../documents/kinds.ts";
import type { Reader } from "../documents/process.ts";
import type { DocumentKind } from "../documents/reader/job.ts";
import { describeSize, type ExistingFile, MEGABYTE, readStart } from "../files/file.ts";
import { encodingOfStart, isBinary } from "../files/text-file.ts";
import { csvCells } from "./csv.ts";
import { notebookMarkdown } from "./notebook.ts";

/** Of text that is longer, the start is shown. */
const MAX_TEXT_BYTES = MEGABYTE;
const MAX_DOCUMENT_CHARS = 300_000;
const SNIFF_BYTES = 8192;

/** How TIFF and HEIC files begin, which a browser cannot draw. */
const NEEDS_CONVERTING = /^(II\*|MM\0\*|.{4}ftyp(hei|mif))/s;

/** What a person is shown of a file. Every failure is worded for them, in both languages. */
export async function previewFile(
  file: ExistingFile,
  part: PreviewPart,
  { read, ...choice }: EncodingChoice & { read: Reader },
): Promise<FilePreview> {
  if (file.stats.size === 0) throw new Failure("bad_input", t("preview.empty"));
  const kind = documentKind(file.real);
  if (kind) return previewDocument(file, kind, part, read);
  if (isImage(file)) return previewImage(file, read);
  if (isBinary(readStart(file, SNIFF_BYTES))) throw new Failure("bad_input", t("preview.binary"));
  if (part.source) return { kind: "text", ...(await startOfText(file, choice)) };

  const wholeText = async (): Promise<string> => (await decodeText(load(file), choice)).text;
  if (isNotebook(file.real)) return { kind: "markdown", ...clipped(notebookMarkdown(await wholeText())) };
  switch (extname(file.real).toLowerCase()) {
    case ".csv":
    case ".tsv":
      return { kind: "sheet", ...(await csvCells(await wholeText(), { from: part.from, count: PREVIEW_ROWS })) };
    case ".svg":
      return { kind: "image", url: dataUrl(load(file), "image/svg+xml") };
    case ".htm":
    case ".html":
      return { kind: "html", text: await wholeText() };
    case ".md":
    case ".markdown":
      return { kind: "markdown", ...(await startOfText(file, choice)) };
    default:
      return { kind: "text", ...(await startOfText(file, choice)) };
  }
}

async function previewDocument(
  file: ExistingFile,
  kind: DocumentKind,
  { page = 1, sheet, from }: PreviewPart,
  read: Reader,
): Promise<FilePreview> {
  refuseHuge(file);
  if (kind === "pdf") {
    const {
      text,
      images = [],
      pages = page,
    } = await read(file.path, { kind, bytes: load(file), pictures: [page], isPreview: true });
    return { kind: "page", url: dataUrl(Buffer.concat(images)), text, pages };
  }
  if (kind === "xlsx") {
    const { cells } = await read(file.path, { kind, bytes: load(file), range: { sheet, from, count: PREVIEW_ROWS } });
    return { kind: "sheet", ...(cells as SheetCells) };
  }
  if (kind === "docx") {
    const { blocks = [], isStart } = await read(file.path, { kind, bytes: load(file), drawn: MAX_DOCUMENT_CHARS });
    return { kind, blocks, isStart };
  }
  return { kind: "document", ...clipped((await readDocument(file, kind, read, MAX_DOCUMENT_CHARS)).text) };
}

async function previewImage(file: ExistingFile, read: Reader): Promise<FilePreview> {
  const bytes = load(file);
  if (!NEEDS_CONVERTING.test(bytes.toString("latin1", 0, 16))) return { kind: "image", url: dataUrl(bytes) };
  const { images: [first = bytes] = [] } = await read(file.path, { kind: "image", bytes });
  return { kind: "image", url: dataUrl(Buffer.from(first)) };
}

async function startOfText(file: ExistingFile, choice: EncodingChoice): Promise<{ text: string; isStart: boolean }> {
  const encoding = await encodingOfStart(file, choice);
  const { text } = await decodeText(readStart(file, MAX_TEXT_BYTES), { encoding });
  return { text: text.replace(/\r\n?/g, "\n"), isStart: file.stats.size > MAX_TEXT_BYTES };
}

function clipped(text: string): { text: string; isStart: boolean } {
  return { text: text.slice(0, MAX_DOCUMENT_CHARS), isStart: text.length > MAX_DOCUMENT_CHARS };
}

function refuseHuge({ stats: { size } }: ExistingFile): void {
  if (size <= MAX_DOCUMENT_BYTES) return;
  const sizes = { size: describeSize(size), limit: describeSize(MAX_DOCUMENT_BYTES) };
  throw new Failure("too_large", t("preview.too_large", sizes));
}

function load(file: ExistingFile): Buffer {
  refuseHuge(file);
  return readFileSync(file.real);
}

/** A browser tells the kinds of raster image apart by itself. */
function dataUrl(bytes: Buffer, type = "image/png"): string {
  return `data:${type};base64,${bytes.toString("base64")}`;
}
