import modules, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Canvas } from "@napi-rs/canvas";
import type { PageViewport, PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import { Failure } from "../../../../protocol/index.ts";
import { type Converted, SCANNED_PAGE } from "../job.ts";
import { by, lines, note } from "../marks.ts";
import { type Piece, pageText } from "./layout.ts";

const PICTURE_SIDE = 1600;
/** A scan may have a stamp or a page number as text. */
const FEW_CHARACTERS = 80;
const MANY_PAGES = 10;

/** What is used of PDF.js's annotations, which it does not type. */
type Annotation = {
  subtype: string;
  rect: [number, number, number, number];
  hidden?: boolean;
  url?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  overlaidText?: string;
  fieldType?: string;
  fieldName?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
};

const library = (): Promise<typeof import("pdfjs-dist")> => import("pdfjs-dist/legacy/build/pdf.mjs");

/** Node 20 has neither. */
const compiled = modules as { enableCompileCache?(folder: string): void; flushCompileCache?(): void };

/** The compiled code is kept beside the program, since a sandboxed command can write to the usual folder. */
export async function loadPdfLibraries(): Promise<void> {
  compiled.enableCompileCache?.(join(import.meta.dirname, "cache"));
  const [{ PDFWorker }] = await Promise.all([library(), import("@napi-rs/image")]);
  const worker = new PDFWorker();
  await worker.promise;
  worker.destroy();
  compiled.flushCompileCache?.();
}

export async function* pdfText(bytes: Buffer): AsyncGenerator<string> {
  const pdf = await open(bytes);
  try {
    const attached = Object.values<{ filename: string }>((await pdf.getAttachments()) ?? {});
    const { info } = await pdf.getMetadata();
    const head = lines([
      pdf.numPages >= MANY_PAGES && `[${pdf.numPages} pages]`,
      note("Attached files left out", attached.map(({ filename }) => filename).join(", ")),
      "IsXFAPresent" in info && info.IsXFAPresent === true && "[An XFA form: what only its XFA part holds is left out]",
    ]);
    if (head) yield `${head}\n`;
    for (let number = 1; number <= pdf.numPages; number++) {
      yield (number > 1 ? "\n" : "") + (await textOf(await pdf.getPage(number)));
    }
  } finally {
    await pdf.destroy();
  }
}

/** The pages as PNG pictures, and their text. */
export async function pdfPictures(bytes: Buffer, numbers: number[], isPreview = false): Promise<Converted> {
  const [pdf, { createCanvas }] = await Promise.all([open(bytes), import("@napi-rs/canvas")]);
  const texts: string[] = [];
  const images: Uint8Array[] = [];
  for (const number of numbers) {
    if (number > pdf.numPages && !isPreview)
      throw new Failure("bad_input", `has no page ${number}. Its last is ${pdf.numPages}.`);
    const page = await pdf.getPage(Math.min(number, pdf.numPages));
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: PICTURE_SIDE / Math.max(width, height) });
    const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
    await page.render({ canvas: canvas as never, viewport }).promise;
    const [image, text] = await Promise.all([isPreview ? quickPng(canvas) : canvas.encode("png"), textOf(page)]);
    images.push(image);
    texts.push(text);
  }
  const pages = pdf.numPages;
  await pdf.destroy();
  return { text: texts.join("\n"), images, pages };
}

/** Takes an eighth of the time of the canvas's own encoder, and two or three times the bytes. */
async function quickPng(canvas: Canvas): Promise<Buffer> {
  const { Transformer, CompressionType, FilterType } = await import("@napi-rs/image");
  const pixels = Transformer.fromRgbaPixels(canvas.data(), canvas.width, canvas.height);
  return pixels.png({ compressionType: CompressionType.Fast, filterType: FilterType.Up });
}

async function open(bytes: Buffer): Promise<PDFDocumentProxy> {
  const folder = dirname(createRequire(import.meta.filename).resolve("pdfjs-dist/package.json"));
  return (await library()).getDocument({
    data: new Uint8Array(bytes),
    standardFontDataUrl: `${join(folder, "standard_fonts")}/`,
    // Chinese in a font that is not embedded cannot be read without these character maps.
    cMapUrl: `${join(folder, "cmaps")}/`,
    // The decoders of the formats that scanners use.
    wasmUrl: `${join(folder, "wasm")}/`,
    isEvalSupported: false,
  }).promise;
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const viewport = page.getViewport({ scale: 1 });
  const annotations: Annotation[] = (await page.getAnnotations()).filter(({ hidden }) => !hidden);
  const fields = annotations.filter(({ fieldType }) => fieldType).map((field) => fieldPiece(field, viewport));
  const text = pageText(
    await piecesOf(page, viewport),
    fields.filter((field) => field.text),
  );
  const isScan = !text || (text.length < FEW_CHARACTERS && (await hasPicture(page)));
  const remarks = new Set(annotations.map(remarkOf));
  return `${lines([`[Page ${page.pageNumber}]`, isScan && SCANNED_PAGE, text, ...remarks])}\n`;
}

/** Text that is turned is measured along its own direction. */
async function piecesOf(page: PDFPageProxy, viewport: PageViewport): Promise<Piece[]> {
  const [{ Util }, { items }] = await Promise.all([library(), page.getTextContent()]);
  return items.flatMap((item) => {
    if (!("str" in item) || !item.str.trim()) return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = Util.transform(viewport.transform, item.transform);
    const angle = Math.atan2(b, a);
    const left = x * Math.cos(angle) + y * Math.sin(angle);
    const baseline = y * Math.cos(angle) - x * Math.sin(angle);
    // Browsers print many Chinese characters as the radicals that look the same, which no search would match.
    const text = item.str.replace(/[\u2f00-\u2fd5]/g, (radical) => radical.normalize("NFKC"));
    return { text, left, right: left + Math.abs(item.width), y: baseline, size: Math.hypot(c, d) || 1 };
  });
}

async function hasPicture(page: PDFPageProxy): Promise<boolean> {
  const [{ OPS }, { fnArray }] = await Promise.all([library(), page.getOperatorList()]);
  page.cleanup();
  return [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject].some((op) =>
    fnArray.includes(op),
  );
}

function fieldPiece(field: Annotation, viewport: PageViewport): Piece {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = viewport.convertToViewportRectangle(field.rect);
  const text = note(`Field ${field.fieldName}`, fieldText(field));
  return {
    text,
    left: Math.min(x1, x2),
    right: Math.max(x1, x2),
    y: (y1 + y2) / 2 + 3,
    size: Math.abs(y2 - y1) / 2 + 3,
  };
}

function fieldText({
  fieldType,
  fieldValue,
  checkBox,
  radioButton,
  exportValue,
  buttonValue,
  options,
}: Annotation): string {
  if (checkBox) return fieldValue === exportValue && fieldValue !== "Off" ? "checked" : "not checked";
  if (radioButton) return `${buttonValue}, ${fieldValue === buttonValue ? "chosen" : "not chosen"}`;
  if (fieldType === "Btn") return "";
  if (fieldType === "Sig") return "for a signature, which is not checked";
  const values = [fieldValue ?? []].flat();
  return (
    values.map((value) => options?.find((each) => each.exportValue === value)?.displayValue ?? value).join(", ") ||
    "empty"
  );
}

function remarkOf({ subtype, url, titleObj, contentsObj, overlaidText }: Annotation): string {
  if (subtype === "Link") return note("Link", url && `${overlaidText ?? ""} ${url}`);
  if (subtype === "Widget" || subtype === "Popup") return "";
  const label =
    by(subtype === "Text" ? "comment" : `${subtype} annotation`, titleObj?.str) +
    (overlaidText ? ` on "${overlaidText}"` : "");
  return note(label, contentsObj?.str) || `[${label}]`;
}
