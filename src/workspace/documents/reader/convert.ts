import { Failure, reportOf } from "../../../protocol/index.ts";
import { htmlToMarkdown } from "./html.ts";
import { fitImage } from "./image.ts";
import type { Answer, Job } from "./job.ts";
import { pdfPages } from "./pdf.ts";

const MAX_UNPACKED_MEGABYTES = 200;
const MAX_TEXT_CHARS = 10_000_000;
const OLE_SIGNATURE = "d0cf11e0";

const READERS = { pdf: readPdf, docx: readDocx, xlsx: readXlsx };

export async function convert(job: Job): Promise<Answer> {
  try {
    if (job.kind === "image") return await fitImage(Buffer.from(job.bytes));
    const text = await textOf(job);
    if (text.length > MAX_TEXT_CHARS) {
      return { code: "too_large", message: `holds over ${MAX_TEXT_CHARS} characters, which is the limit.` };
    }
    if (text.trim() !== "") return { text };
    const hint = job.kind === "html" ? "It may need JavaScript to show any." : "If it is a scan, it needs OCR first.";
    return { code: "bad_input", message: `holds no text. ${hint}` };
  } catch (error) {
    if (error instanceof Failure) return reportOf(error);
    if (error instanceof Error && error.name === "PasswordException") {
      return { code: "bad_input", message: "is protected by a password. Ask the user for a copy without one." };
    }
    const cause = reportOf(error).message.slice(0, 200);
    const doubt = job.kind === "image" ? "is of a kind that cannot be read here" : `is not really a ${job.kind} file`;
    return { code: "bad_input", message: `is damaged, or ${doubt}: ${cause}` };
  }
}

async function textOf(job: Exclude<Job, { kind: "image" }>): Promise<string> {
  if (job.kind === "html") return htmlToMarkdown(job.html, job.url);
  const bytes = Buffer.from(job.bytes);
  if (job.kind !== "pdf") await checkArchive(bytes);
  return READERS[job.kind](bytes);
}

/** Goes by the sizes that the archive declares. One that lies meets the memory limit instead. */
async function checkArchive(bytes: Buffer): Promise<void> {
  if (bytes.toString("hex", 0, 4) === OLE_SIGNATURE) {
    throw new Failure(
      "bad_input",
      "has a password, or is in the older Office format. Ask the user to save a plain copy.",
    );
  }
  const { unzipSync } = await import("fflate");
  let unpacked = 0;
  unzipSync(bytes, {
    filter(entry) {
      unpacked += entry.originalSize;
      return false;
    },
  });
  if (unpacked <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return;
  throw new Failure("too_large", `unpacks to over ${MAX_UNPACKED_MEGABYTES} MB, which is the limit.`);
}

async function readPdf(bytes: Buffer): Promise<string> {
  const pages = await pdfPages(bytes);
  if (pages.every((page) => page.trim() === "")) return "";
  return pages
    .map((page, index) => `[Page ${index + 1}]\n${page.trim() || "[No text: blank or scanned]"}\n`)
    .join("\n");
}

async function readDocx(buffer: Buffer): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  const convertImage = mammoth.images.imgElement(async () => ({ src: "" }));
  const { value: html } = await mammoth.convertToHtml({ buffer }, { convertImage });
  return htmlToMarkdown(html);
}

async function readXlsx(bytes: Buffer): Promise<string> {
  const { default: readSheets } = await import("read-excel-file/node");
  // Numbers stay as they are stored, so that a long one keeps its digits.
  const sheets = await readSheets(bytes, { parseNumber: (digits) => digits });
  return sheets.map(({ sheet, data }) => `[Sheet ${sheet}]\n${data.map(csvRow).join("")}`).join("\n");
}

function csvRow(cells: unknown[]): string {
  return `${cells.map(csvCell).join(",")}\n`;
}

function csvCell(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
  const text = String(value ?? "");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
