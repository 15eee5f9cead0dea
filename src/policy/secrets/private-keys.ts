import { looksRandom, type Span } from "./values.ts";

const NAME = "PRIVATE_KEY";
const FRAME = /-----(BEGIN|END) ([A-Z\d ]{3,40})-----/g;
/** The first branch steps over the escaped line ends of a string. */
const BASE64 = /\\[nr]|([A-Za-z\d+/]{40,}=*)/g;
const LAST_LINE = /(?<![\\A-Za-z\d+/])(?:\\[nr])*([A-Za-z\d+/]{2,}=*)(?:\\[nr]|["' +,;\r])*(?:\n.*)?$/d;
/** A line as wide as OpenSSL or OpenSSH write them, after whatever a search or a diff puts before it. */
const BARE_LINE = /(?<=^[-+ \t]*|^\S+:|\d[-\t])(?<!sha384-)(?:[A-Za-z\d+/]{70}|[A-Za-z\d+/]{64})$/gm;
/** Room between two lines of a key for a path and a line number, or for the headers of an encrypted one. */
const MAX_GAP = 400;

/** Finds the lines of private keys, also where a page, a search or `tail` shows only some of them. */
export function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  let from = 0;
  let opened: string | undefined;
  for (const frame of [...text.matchAll(FRAME), undefined]) {
    const closed = frame?.[1] === "END" ? frame[2] : undefined;
    const part = text.slice(from, frame?.index);
    const label = opened ?? closed;
    const found = label?.includes("PRIVATE KEY") ? bodyOf(part, opened !== undefined, closed !== undefined) : [];
    for (const [start, end] of label ? found : bareLines(part))
      spans.push({ start: from + start, end: from + end, name: NAME });
    if (frame) from = frame.index + frame[0].length;
    opened = frame?.[1] === "BEGIN" ? frame[2] : undefined;
  }
  return spans;
}

type Range = [start: number, end: number];

/** The lines that follow one another from a frame on. Code that only names the frame has none. */
function bodyOf(part: string, isOpened: boolean, isClosed: boolean): Range[] {
  let body: Range[] = [];
  let end = 0;
  for (const { 1: line, index } of part.matchAll(BASE64)) {
    if (!line || !isEncoded(line)) continue;
    if (index - end > MAX_GAP) {
      if (isOpened) break;
      body = [];
    }
    end = index + line.length;
    body.push([index, end]);
  }
  if (!isClosed) return body;
  if (part.length - end > MAX_GAP) return isOpened ? body : [];
  const last = body.length > 0 || !isOpened ? LAST_LINE.exec(part.slice(end))?.indices?.[1] : undefined;
  const isOfKey = last && (body.length > 0 || (last[1] - last[0] >= 16 && isEncoded(part.slice(...last))));
  return isOfKey ? [...body, [end + last[0], end + last[1]]] : body;
}

function bareLines(part: string): Range[] {
  return [...part.matchAll(/(?<![A-Za-z\d+/])[A-Za-z\d+/]{64,71}$/gm)].flatMap(({ 0: run, index }): Range[] => {
    const before = part.slice(Math.max(0, index - MAX_GAP), index);
    const line = (before.slice(before.lastIndexOf("\n") + 1) + run).match(BARE_LINE)?.[0];
    return line && isEncoded(line) ? [[index + run.length - line.length, index + run.length]] : [];
  });
}

/** Neither a path nor a hash in hexadecimal. */
function isEncoded(line: string): boolean {
  return /[a-z]/.test(line) && /[A-Z]/.test(line) && looksRandom(line);
}
