import { isUtf8 } from "node:buffer";
import type { EncodingChoice } from "../../system/index.ts";
import { decodeText, legacyEncodingOf, UTF8 } from "../../system/index.ts";
import { filePathOf, requireFile } from "./file.ts";
import type { Walk } from "./ripgrep.ts";
import { printedPath, ripgrep } from "./ripgrep.ts";
import { encodingOfStart, isWide } from "./text-file.ts";

type Query = {
  pattern: string;
  /** Relative to the walk's folder: one file, or "" for all of it. */
  target: string;
  flags: string[];
  isWanted: (path: string) => boolean;
  choice: EncodingChoice;
  max: number;
};

/** A line that matches, or one that is shown around it. */
type Line = { path: string; line: number; isMatch: boolean };

type Hit = Line & { bytes: Buffer };

export type Found = Line & { text: string };

const MAX_LINE_COLUMNS = 300;
const FORMAT = [
  "--with-filename",
  "--line-number",
  "--crlf",
  `--max-columns=${MAX_LINE_COLUMNS}`,
  "--max-columns-preview",
];
const RECORD = /^([^\0]*)\0(\d+)([:-])(.*?)\r?$/s;

/** Ripgrep knows these Windows code pages by other names. */
const RIPGREP_NAMES: Record<string, string> = {
  cp874: "windows-874",
  cp932: "shift_jis",
  cp936: "gbk",
  cp949: "euc-kr",
  cp950: "big5",
};

/** Whether the bytes that `pattern` stands for depend on a file's encoding. */
export function goesBeyondAscii(pattern: string): boolean {
  return /\P{ASCII}|\\[pux]/u.test(pattern);
}

/** At most `max` matching lines, with those that `flags` ask for around them, in order of path and line. */
export async function searchFiles(query: Query, walk: Walk): Promise<Found[]> {
  const { choice, pattern, max } = query;
  const legacy = choice.encoding || (goesBeyondAscii(pattern) ? await legacyEncodingOf(choice) : undefined);
  const targets = await targetsOf(query, legacy, walk);
  if (targets.length === 0) return [];
  const encodingOf = encodingsIn(walk.folder, choice);
  const found = new Map<string, Found>();
  const matches = new Set<string>();

  async function collect(flags: string[], accepts: (path: string) => boolean | Promise<boolean>): Promise<void> {
    for await (const { path, line, isMatch, bytes } of hits(query, flags, targets, walk)) {
      if (!(await accepts(path))) continue;
      // One line is too little to guess an encoding from, so the whole file's is used.
      const encoding = isUtf8(bytes) ? UTF8 : await encodingOf(path);
      const { text } = await decodeText(bytes, { encoding });
      const place = `${path}:${line}`;
      if (isMatch) matches.add(place);
      found.set(place, { path, line, isMatch: matches.has(place), text: withoutCutWord(text) });
      if (matches.size >= max) return;
    }
  }

  await collect([], () => true);
  // Ripgrep takes every file without a byte order mark for one encoding, so a second one needs its own pass.
  if (legacy && matches.size < max) {
    const flag = `--encoding=${RIPGREP_NAMES[legacy.toLowerCase()] ?? legacy}`;
    await collect([flag], async (path) => (await encodingOf(path)) === legacy);
  }
  return [...found.values()].sort(byPlace);
}

/** Ripgrep cuts a long line anywhere, and half a secret could not be recognised. */
function withoutCutWord(text: string): string {
  return text.replace(/(?<![\w+/.-])[\w+/.-]{8,200}(?= \[\.\.\. [^\]]+\]$)/, "");
}

/** A wide encoding looks binary, and would not be listed. A bad pattern is left for the search itself to explain. */
async function targetsOf({ pattern, flags, target }: Query, legacy: string | undefined, walk: Walk): Promise<string[]> {
  if (target || !legacy || isWide(legacy)) return [target];
  return (await shortlist(pattern, flags, walk).catch(() => undefined)) ?? [target];
}

export function byPlace(a: Line, b: Line): number {
  if (a.path === b.path) return a.line - b.line;
  return a.path < b.path ? -1 : 1;
}

async function* hits(query: Query, flags: string[], targets: string[], walk: Walk): AsyncGenerator<Hit> {
  const paths = targets.map((target) => `./${target}`);
  const args = [...FORMAT, ...query.flags, ...flags, `--regexp=${query.pattern}`, ...paths];
  for await (const records of ripgrep(args, "\n", walk)) {
    for (const record of records) {
      const [, printed, line, mark, bytes = ""] = RECORD.exec(record) ?? [];
      // What has no line number is a remark, such as that a binary file matches.
      if (printed === undefined) continue;
      const path = printedPath(printed);
      if (query.isWanted(path))
        yield { path, line: Number(line), isMatch: mark === ":", bytes: Buffer.from(bytes, "latin1") };
    }
  }
}

/** Looks at each file once. The `encoding` of a search is only for the files that are not Unicode. */
function encodingsIn(folder: string, choice: EncodingChoice): (path: string) => Promise<string> {
  const legacyEncoding = choice.encoding || choice.legacyEncoding;
  const known = new Map<string, string>();
  return async (path) => {
    try {
      const encoding =
        known.get(path) ?? (await encodingOfStart(requireFile(filePathOf(folder, path)), { legacyEncoding }));
      known.set(path, encoding);
      return encoding;
    } catch {
      // One file that has gone, or is binary, should not cost the whole search.
      return legacyEncoding ?? UTF8;
    }
  };
}

/** Windows allows a command line of 32,767 characters. */
const MAX_CHARS = 16_000;
const CHARS_AROUND_A_PATH = 5;

const TAIL = String.raw`[\x80-\xBF]`;
const NO_TAIL = String.raw`(?:[^\x80-\xBF]|$)`;

/** The ways in which bytes fail to be UTF-8. */
const NOT_UTF8 = [
  String.raw`[\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`,
  // A character that ends too soon, or goes on too long.
  String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${TAIL}|[\xF0-\xF4]${TAIL}{2})${NO_TAIL}`,
  String.raw`(?:^|[\x00-\x7F]|[\xC2-\xDF]${TAIL}|[\xE0-\xEF]${TAIL}{2}|[\xF0-\xF4]${TAIL}{3})${TAIL}`,
].join("|");

/**
 * The files that match as UTF-8 or are not UTF-8, so that a search in two encodings reads the rest only once.
 * Gives nothing, as soon as that is clear, if they cannot all be named on a command line.
 */
async function shortlist(pattern: string, flags: string[], walk: Walk): Promise<string[] | undefined> {
  const patterns = [`--regexp=${pattern}`, `--regexp=(?-u:${NOT_UTF8})`];
  const paths: string[] = [];
  let chars = 0;
  for await (const records of ripgrep(["--files-with-matches", "--crlf", ...flags, ...patterns, "./"], "\0", walk)) {
    for (const path of records.map(printedPath)) {
      chars += path.length + CHARS_AROUND_A_PATH;
      if (chars > MAX_CHARS || path.includes("\uFFFD")) return undefined;
      paths.push(path);
    }
  }
  return paths;
}
