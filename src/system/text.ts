import { isUtf8 } from "node:buffer";
import type { Iconv } from "iconv-lite";
import { Failure, t } from "../protocol/index.ts";

/** `text` never starts with the byte order mark. `encoding` is "utf-8" for UTF-8, and always a name that `encodeText` takes. */
export type DecodedText = { text: string; encoding: string; bom: boolean };

/** `encoding` overrides everything. `legacyEncoding` is for bytes that are not Unicode. */
export type EncodingChoice = { encoding?: string; legacyEncoding?: string };

export const UTF8 = "utf-8";

const BOM = "\uFEFF";
const GUESS_BYTES = 65_536;

const BYTE_ORDER_MARKS = [
  ["efbbbf", UTF8],
  ["fffe0000", "utf-32le"],
  ["0000feff", "utf-32be"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
] as const;

export async function decodeText(bytes: Uint8Array, choice: EncodingChoice = {}): Promise<DecodedText> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const encoding = await encodingOf(buffer, choice);
  const text =
    encoding === UTF8 ? buffer.toString() : (await iconvFor(encoding)).decode(buffer, encoding, { stripBOM: false });
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

/** What the encoding cannot hold comes out as "?": decode the result to be sure of it. */
export async function encodeText({ text, encoding, bom }: DecodedText): Promise<Uint8Array> {
  const whole = bom ? BOM + text : text;
  return encoding === UTF8 ? Buffer.from(whole) : (await iconvFor(encoding)).encode(whole, encoding, { addBOM: false });
}

/** The encoding that a byte order mark declares. */
export function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 4);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
}

/** The setting, or else on Windows the system code page. */
export async function legacyEncodingOf(choice: EncodingChoice): Promise<string | undefined> {
  if (choice.legacyEncoding || process.platform !== "win32") return choice.legacyEncoding;
  codePage ??= readCodePage();
  return codePage;
}

async function encodingOf(bytes: Buffer, choice: EncodingChoice): Promise<string> {
  if (choice.encoding) return /^utf-?8$/i.test(choice.encoding) ? UTF8 : choice.encoding;
  const unicode = markedEncoding(bytes) ?? (isUtf8(bytes) ? UTF8 : undefined);
  return unicode ?? (await legacyEncodingOf(choice)) ?? (await guessEncoding(bytes));
}

/** Chardet takes seconds over megabytes, so it gets a sample, from just before the first byte that is not ASCII. */
async function guessEncoding(bytes: Buffer): Promise<string> {
  const { detect } = await import("chardet");
  const firstHigh = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(0, firstHigh - 1024);
  return detect(bytes.subarray(start, start + GUESS_BYTES)) ?? UTF8;
}

export async function iconvFor(encoding: string): Promise<Iconv> {
  const { default: iconv } = await import("iconv-lite");
  if (iconv.encodingExists(encoding)) return iconv;
  throw new Failure("encoding", t("file.unknown_encoding", { name: encoding }));
}

let codePage: Promise<string | undefined> | undefined;

async function readCodePage(): Promise<string | undefined> {
  const { spawnSync } = await import("node:child_process");
  const reg = `${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\reg.exe`;
  const query = ["query", "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage", "/v", "ACP"];
  const { stdout } = spawnSync(reg, query, { encoding: "latin1", windowsHide: true });
  const page = /REG_SZ\s+(\d+)/.exec(stdout ?? "")?.[1];
  // 65001 is UTF-8, which says nothing about older files.
  return page && page !== "65001" ? `cp${page}` : undefined;
}
