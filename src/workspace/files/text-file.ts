import { createReadStream, readFileSync } from "node:fs";
import { Failure } from "../../protocol/index.ts";
import { type DecodedText, decodeText, type EncodingChoice, iconvFor, markedEncoding } from "../../system/index.ts";
import { describeSize, type ExistingFile, MEGABYTE, readStart } from "./file.ts";

/** A larger file is never held in memory: it can be read in ranges and searched, but not edited. */
export const MAX_TEXT_BYTES = 10 * MEGABYTE;

const SNIFF_BYTES = 8192;

/** With `crOnly`, every line ends in a lone CR, as in a "CSV (Macintosh)" from Excel, and `text` has LF in its place. */
export type TextFile = DecodedText & { bytes: Buffer; crOnly?: true };

export async function loadText(file: ExistingFile, choice: EncodingChoice): Promise<TextFile> {
  if (file.stats.size > MAX_TEXT_BYTES) {
    const sizes = `${describeSize(file.stats.size)}, over the limit of ${describeSize(MAX_TEXT_BYTES)}`;
    throw new Failure("too_large", `${file.path} is ${sizes}. Search it, or read a range with offset and limit.`);
  }
  const bytes = readFileSync(file.real);
  refuseBinary(file, bytes, choice);
  const decoded = await decodeText(bytes, choice);
  if (decoded.text.includes("\n") || !decoded.text.includes("\r")) return { ...decoded, bytes };
  return { ...decoded, text: decoded.text.replaceAll("\r", "\n"), bytes, crOnly: true };
}

/** The encoding of a file of any size, going by its first megabyte. */
export async function encodingOfStart(file: ExistingFile, choice: EncodingChoice): Promise<string> {
  const start = readStart(file, MEGABYTE);
  refuseBinary(file, start, choice);
  // A character cut in half would make UTF-8 look like something else.
  const end = start.length < MEGABYTE ? start.length : start.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
  return (await decodeText(start.subarray(0, end), choice)).encoding;
}

export async function* streamText(file: ExistingFile, encoding: string, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = (await iconvFor(encoding)).getDecoder(encoding);
  for await (const chunk of createReadStream(file.real, { signal })) yield decoder.write(chunk);
  yield decoder.end() ?? "";
}

export function isWide(encoding = ""): boolean {
  return /^utf-?(16|32)/i.test(encoding);
}

/** The same test as git's: a NUL near the start. UTF-16 and UTF-32 are full of them. */
export function isBinary(bytes: Buffer, encoding?: string): boolean {
  return bytes.subarray(0, SNIFF_BYTES).includes(0) && !isWide(encoding || markedEncoding(bytes));
}

function refuseBinary(file: ExistingFile, bytes: Buffer, { encoding }: EncodingChoice): void {
  if (!isBinary(bytes, encoding)) return;
  const fact = `${file.path} is a binary file (${describeSize(file.stats.size)}), not text.`;
  // Text in UTF-16 never has three NULs in a row, and most other binary files do.
  const mayBeWide = !bytes.subarray(0, SNIFF_BYTES).includes("\0\0\0");
  const advice = mayBeWide ? ' If it is UTF-16 without a byte order mark, pass encoding "utf-16le".' : "";
  throw new Failure("bad_input", fact + advice);
}
