import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";

const MAX_UNPACKED_MEGABYTES = 200;
const MAX_TEXT_CHARS = 10_000_000;
const OLE_SIGNATURE = "d0cf11e0";
const ENCRYPTED = "is protected by a password. Ask the user for a copy without one.";

/** @typedef {{ text: string } | { code: string, message: string }} Answer */

const converters = { pdf: readPdf, docx: readDocx, xlsx: readXlsx };

parentPort.postMessage(await convert(workerData.kind, readFileSync(workerData.path)));

/** @type {(kind: keyof typeof converters, bytes: Buffer) => Promise<Answer>} */
async function convert(kind, bytes) {
  try {
    const refusal = kind === "pdf" ? undefined : await checkArchive(bytes);
    if (refusal) return refusal;
    const text = await converters[kind](bytes);
    if (text.trim() === "")
      return { code: "bad_input", message: "holds no text. If it is a scan, it needs OCR first." };
    if (text.length <= MAX_TEXT_CHARS) return { text };
    return { code: "too_large", message: `holds over ${MAX_TEXT_CHARS} characters, which is the limit.` };
  } catch (error) {
    if (error.name === "PasswordException") return { code: "bad_input", message: ENCRYPTED };
    return {
      code: "bad_input",
      message: `is damaged, or is not really a ${kind} file: ${error.message.slice(0, 200)}`,
    };
  }
}

/**
 * Goes by the sizes that the archive declares. One that lies meets the memory limit instead.
 * @type {(bytes: Buffer) => Promise<Answer | undefined>}
 */
async function checkArchive(bytes) {
  if (bytes.toString("hex", 0, 4) === OLE_SIGNATURE) {
    const message = "has a password, or is in the older Office format. Ask the user to save a plain copy.";
    return { code: "bad_input", message };
  }
  const { unzipSync } = await import("fflate");
  let unpacked = 0;
  unzipSync(bytes, {
    filter(entry) {
      unpacked += entry.originalSize;
      return false;
    },
  });
  if (unpacked <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return undefined;
  return { code: "too_large", message: `unpacks to over ${MAX_UNPACKED_MEGABYTES} MB, which is the limit.` };
}

/**
 * Chinese in a font that is not embedded needs the character maps of pdfjs-dist, which unpdf finds by itself.
 * @type {(bytes: Buffer) => Promise<string>}
 */
async function readPdf(bytes) {
  const { definePDFJSModule, extractText } = await import("unpdf");
  // The build that comes with unpdf does not load on Node 20.
  await definePDFJSModule(() => import("pdfjs-dist/legacy/build/pdf.mjs"));
  const { text: pages } = await extractText(new Uint8Array(bytes));
  if (pages.every((page) => page.trim() === "")) return "";
  return pages
    .map((page, index) => `[Page ${index + 1}]\n${page.trim() || "[No text: blank or scanned]"}\n`)
    .join("\n");
}

/**
 * Unlike a web page, a document has no clutter to drop, so all of its HTML is converted.
 * @type {(bytes: Buffer) => Promise<string>}
 */
async function readDocx(buffer) {
  const [{ default: mammoth }, { default: Turndown }] = await Promise.all([import("mammoth"), import("turndown")]);
  const { value: html } = await mammoth.convertToHtml(
    { buffer },
    { convertImage: mammoth.images.imgElement(() => ({})) },
  );
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-" });
  turndown.escape = (text) => text;
  turndown.addRule("cell", {
    filter: ["td", "th"],
    replacement: (text, cell) => ` ${text.trim().replace(/\n+/g, " ")} ${"|".repeat(cell.colSpan)}`,
  });
  turndown.addRule("row", { filter: "tr", replacement: (cells) => `|${cells}\n` });
  return turndown.turndown(html);
}

/** @type {(bytes: Buffer) => Promise<string>} */
async function readXlsx(bytes) {
  const { default: readSheets } = await import("read-excel-file/node");
  // Numbers stay as they are stored, so that a long one keeps its digits.
  const sheets = await readSheets(bytes, { parseNumber: (digits) => digits });
  return sheets
    .map(({ sheet, data }) => `[Sheet ${sheet}]\n${data.map((row) => `${row.map(csvCell).join(",")}\n`).join("")}`)
    .join("\n");
}

/** @type {(value: string | boolean | Date | null) => string} */
function csvCell(value) {
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
  const text = String(value ?? "");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
