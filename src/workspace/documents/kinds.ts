import { extname } from "node:path";
import { Failure } from "../../protocol/index.ts";
import { type ExistingFile, readStart } from "../files/file.ts";
import type { DocumentKind } from "./reader/job.ts";

const READABLE: Record<DocumentKind, string[]> = {
  pdf: ["pdf"],
  docx: ["docx", "docm", "dotx", "dotm"],
  xlsx: ["xlsx", "xlsm", "xltx", "xltm"],
  pptx: ["pptx", "pptm", "ppsx", "potx"],
};

const UNREADABLE: Record<string, string[]> = {
  "an older binary Office format": ["doc", "dot", "xls", "xlt", "ppt", "pps"],
  "Excel's binary format": ["xlsb"],
  "an OpenDocument format": ["odt", "ods", "odp", "odg"],
  "a format of WPS Office": ["wps", "et", "dps"],
  "a format of Apple's iWork": ["pages", "numbers"],
};

/** Of every file that a person would call a document, whether it can be read or not. */
export const DOCUMENT_EXTENSIONS = [...Object.values(READABLE), ...Object.values(UNREADABLE), "ipynb"].flat();

function listedUnder<Key extends string>(table: Record<Key, string[]>, path: string): Key | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return (Object.keys(table) as Key[]).find((key) => table[key].includes(extension));
}

export function documentKind(path: string): DocumentKind | undefined {
  return listedUnder(READABLE, path);
}

export function isNotebook(path: string): boolean {
  return extname(path).toLowerCase() === ".ipynb";
}

/** Goes by content too: many an exported `.xls` is HTML or CSV, and a `.dot` may be a graph. */
export function refuseOtherFormats(file: ExistingFile): void {
  const format = listedUnder(UNREADABLE, file.real);
  if (!format || !/^(d0cf11e0|504b0304)/.test(readStart(file, 4).toString("hex"))) return;
  const advice = "Convert it to docx, xlsx, pptx or PDF, with LibreOffice if it is installed, or ask the user to.";
  throw new Failure("bad_input", `${file.path} is in ${format}, which cannot be read. ${advice}`);
}
