import { createRequire } from "node:module";
import { Failure, type FailureReport, reportOf, t } from "../../../protocol/index.ts";
import { htmlToMarkdown } from "./html.ts";
import { fitImage } from "./image.ts";
import { type Answer, CUT_SHORT, type DocumentKind, type Job, MAX_TEXT_CHARS } from "./job.ts";

const OLE_SIGNATURE = "d0cf11e0";
const HAS_PASSWORD: FailureReport = {
  code: "bad_input",
  message: "is protected by a password. Ask the user for a copy without one.",
  i18n: t("preview.password"),
};
const OLD_FORMAT: FailureReport = {
  code: "bad_input",
  message: "is in an older Office format, despite its name. Ask the user to save it in today's, with no password.",
  i18n: t("preview.old_format"),
};

const READERS: Record<DocumentKind, () => Promise<(bytes: Buffer) => AsyncIterable<string>>> = {
  pdf: async () => (await import("./pdf/pdf.ts")).pdfText,
  docx: async () => (await import("./office/word.ts")).wordText,
  xlsx: async () => (await import("./office/sheets.ts")).sheetsText,
  pptx: async () => (await import("./office/slides.ts")).slidesText,
};

/** A bundle of its own, so that reading does not wait for it to load. */
const writer = (): typeof import("../writer/main.ts") => createRequire(import.meta.filename)("./document-writer.cjs");

export async function convert(job: Job): Promise<Answer> {
  try {
    return await run(job);
  } catch (error) {
    if (error instanceof Failure) return reportOf(error);
    if (error instanceof Error && error.name === "PasswordException") return HAS_PASSWORD;
    const cause = reportOf(error).message.slice(0, 200);
    const doubt = job.kind === "image" ? "is of a kind that cannot be read here" : `is not really a ${job.kind} file`;
    return { code: "bad_input", message: `is damaged, or ${doubt}: ${cause}` };
  }
}

async function run(job: Job): Promise<Answer> {
  if (job.kind === "load") {
    await (job.of === "pdf" ? (await import("./pdf/pdf.ts")).loadPdfLibraries() : READERS[job.of]());
    return { text: "" };
  }
  if (job.kind === "html") {
    const text = await htmlToMarkdown(job.html, job.url);
    if (text.trim()) return { text };
    throw new Failure("bad_input", "holds no text. It may need JavaScript to show any.");
  }
  if (job.kind === "writer") return writer().runWriter(job);
  const bytes = Buffer.from(job.bytes);
  if (job.kind === "image") return fitImage(bytes);
  if (bytes.length === 0) throw new Failure("bad_input", "is an empty file, of 0 bytes.");
  // Office wraps an encrypted document in the container of its older formats.
  if (bytes.toString("hex", 0, 4) === OLE_SIGNATURE)
    return bytes.includes("EncryptedPackage", 0, "utf16le") ? HAS_PASSWORD : OLD_FORMAT;
  if ("pictures" in job) return (await import("./pdf/pdf.ts")).pdfPictures(bytes, job.pictures, job.isPreview);
  if ("drawn" in job)
    return { text: "", ...(await (await import("./office/word-view.ts")).wordView(bytes, job.drawn)) };
  if ("range" in job)
    return { text: "", cells: await (await import("./office/sheets.ts")).cellsInRange(bytes, job.range) };

  let text = "";
  for await (const piece of (await READERS[job.kind]())(bytes)) {
    if (job.enough && text.length > job.enough) return { text, isStart: true };
    text += piece;
    if (text.length > MAX_TEXT_CHARS) return { text: `${text.slice(0, MAX_TEXT_CHARS)}\n${CUT_SHORT}` };
  }
  return { text: text || "[The document is empty.]" };
}
