import { isUtf8 } from "node:buffer";
import { decodeText } from "../../system/index.ts";
import { onScreen, withReturnsSettled } from "./screen.ts";

/** This much is kept of the start of a command's output, and as much of its end. */
const KEPT_BYTES = 1024 * 1024;

export type Printed = { text: string; dropped: number };

type Reading = { more: boolean; legacyEncoding: string | undefined };

/** What a command printed and nobody has read yet, in bounded memory. */
export class Output {
  #bytes = Buffer.alloc(0);
  #length = 0;
  #dropped = 0;
  #redrawn = 0;

  add(chunk: Buffer): void {
    if (this.#length > 3 * KEPT_BYTES) this.#shorten();
    const needed = this.#length + chunk.length;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], needed * 2);
    this.#length += chunk.copy(this.#bytes, this.#length);
  }

  /** Removes and returns the last line, if it starts with `prefix`. */
  takeTrailer(prefix: string): string | undefined {
    const end = this.#bytes.toString("latin1", Math.max(0, this.#length - 2 * prefix.length), this.#length);
    const start = end.lastIndexOf(prefix);
    if (start < 0 || !end.endsWith("\n")) return undefined;
    this.#length -= end.length - start;
    return end.slice(start + prefix.length, -1);
  }

  /** While `more` may come, a character or a token that has only partly arrived is left for the next call. */
  async take(options: Reading): Promise<Printed> {
    if (this.#length > 2 * KEPT_BYTES) this.#shorten();
    const all = this.#bytes.subarray(0, this.#length);
    const bytes = options.more ? withoutPartialToken(withoutPartialEnd(all)) : all;
    const dropped = this.#dropped;
    this.#bytes = Buffer.from(all.subarray(bytes.length));
    this.#length = this.#bytes.length;
    this.#dropped = 0;

    const read = async (part: Buffer): Promise<string> => this.#shown(await decoded(part, options.legacyEncoding));
    if (dropped === 0) return { text: this.#withNote(await read(bytes)), dropped };
    const kept = withoutPartialToken(withoutPartialEnd(bytes.subarray(0, KEPT_BYTES)));
    const start = await read(kept);
    const end = await read(withoutPartialStart(bytes.subarray(KEPT_BYTES)));
    return { text: this.#withNote(`${start}\n[${dropped} bytes of output were dropped here]\n${end}`), dropped };
  }

  /** The last `count` bytes of what `take` would give, which stay unread. */
  async peek(count: number, { more, legacyEncoding }: Reading): Promise<{ text: string; isWhole: boolean }> {
    const isWhole = this.#length <= count;
    const end = Buffer.from(this.#bytes.subarray(Math.max(0, this.#length - count), this.#length));
    const start = isWhole ? end : withoutPartialStart(end);
    const bytes = more ? withoutPartialToken(withoutPartialEnd(start)) : start;
    return { text: onScreen(withReturnsSettled(await decoded(bytes, legacyEncoding)).text), isWhole };
  }

  /** What looks like progress may be data. It is said first, since how a command ended comes last. */
  #withNote(text: string): string {
    const count = this.#redrawn;
    this.#redrawn = 0;
    return count > 0 ? `[Earlier states of progress lines, ended by CR, are left out: ${count}.]\n${text}` : text;
  }

  #shorten(): void {
    if (this.#dropped === 0) this.#dropRedrawn();
    if (this.#length > 2 * KEPT_BYTES) this.#dropMiddle();
  }

  /** A progress bar can print megabytes, which must not push out the warning in their middle. */
  #dropRedrawn(): void {
    const all = this.#bytes.subarray(0, this.#length);
    // The cursor is at the start of a line there, as it is after what replaces them.
    const settled = all.subarray(0, Math.max(0, all.lastIndexOf("\r"), all.lastIndexOf("\n") + 1));
    if (!isUtf8(settled)) return;
    const text = settled.toString();
    const shown = this.#shown(text);
    // A return at the start of the unfinished line is what marks it as progress.
    const mark = text[text.lastIndexOf("\n") + 1] === "\r" ? "\r" : "";
    const last = shown.lastIndexOf("\n") + 1;
    const kept = shown.slice(0, last) + mark + shown.slice(last);
    this.#bytes = Buffer.concat([Buffer.from(kept), all.subarray(settled.length)]);
    this.#length = this.#bytes.length;
  }

  #shown(output: string): string {
    const { text, redrawn } = withReturnsSettled(output);
    this.#redrawn += redrawn;
    return onScreen(text);
  }

  #dropMiddle(): void {
    this.#bytes.copyWithin(KEPT_BYTES, this.#length - KEPT_BYTES, this.#length);
    this.#dropped += this.#length - 2 * KEPT_BYTES;
    this.#length = 2 * KEPT_BYTES;
  }
}

/** Without a UTF-8 character that has only partly arrived, which a streaming decoder holds back. */
function withoutPartialEnd(bytes: Buffer): Buffer {
  const lineStart = bytes.lastIndexOf("\n") + 1;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    const complete = decoder.decode(bytes.subarray(lineStart), { stream: true });
    return bytes.subarray(0, lineStart + Buffer.byteLength(complete));
  } catch {
    // The line is in another encoding.
    return bytes;
  }
}

/**
 * Holds back a last word that may be the start of a secret, which could not be masked in halves. Plain words and
 * numbers are not held back, since a prompt ends in one.
 */
function withoutPartialToken(bytes: Buffer): Buffer {
  const lastWord = /(?<![\w+/-])[\w+/-]+$/.exec(bytes.toString("latin1", Math.max(0, bytes.length - 500)))?.[0] ?? "";
  return /[a-z][\d_-]|[a-z][A-Z]|[A-Z]\d/.test(lastWord) ? bytes.subarray(0, -lastWord.length) : bytes;
}

/** Without the last bytes of a UTF-8 character whose start was dropped. A line in another encoding is left whole. */
function withoutPartialStart(bytes: Buffer): Buffer {
  const firstLine = bytes.subarray(0, bytes.includes("\n") ? bytes.indexOf("\n") : bytes.length);
  const leftOver = /^[\x80-\xbf]{0,3}/.exec(firstLine.toString("latin1", 0, 3))?.[0].length ?? 0;
  return isUtf8(firstLine.subarray(leftOver)) ? bytes.subarray(leftOver) : bytes;
}

async function decoded(bytes: Buffer, legacyEncoding: string | undefined): Promise<string> {
  return isUtf8(bytes) ? bytes.toString() : decodeByLine(bytes, legacyEncoding);
}

/** The programs of one command may each print in their own encoding. The lines that are not UTF-8 are decoded together. */
async function decodeByLine(bytes: Buffer, legacyEncoding: string | undefined): Promise<string> {
  const lines = bytes
    .toString("latin1")
    .split(/(?<=\n)/)
    .map((line) => Buffer.from(line, "latin1"));
  const legacy = await decodeText(Buffer.concat(lines.filter((line) => !isUtf8(line))), { legacyEncoding });
  const decoded = legacy.text.split(/(?<=\n)/).values();
  return lines.map((line) => (isUtf8(line) ? line.toString() : decoded.next().value)).join("");
}
