import { isUtf8 } from "node:buffer";
import { decodeText, type EncodingChoice, legacyEncodingOf, UTF8 } from "../../system/text.ts";
import { placeOf, requireFile } from "./file.ts";
import { printedPath, ripgrep, type Walk } from "./ripgrep.ts";
import { encodingOfStart } from "./text-file.ts";

export type Query = {
  pattern: string;
  /** Relative to the walk's folder: one file, or "" for all of it. */
  target: string;
  flags: string[];
  isWanted: (path: string) => boolean;
  choice: EncodingChoice;
  max: number;
};

export type Match = { path: string; line: number; text: string };

const MAX_LINE_COLUMNS = 300;
const FORMAT = [
  "--with-filename",
  "--line-number",
  "--crlf",
  `--max-columns=${MAX_LINE_COLUMNS}`,
  "--max-columns-preview",
];
const RECORD = /^([^\0]*)\0(\d+):(.*?)\r?$/s;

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

/** At most `max` matching lines, in order of path and line. */
export async function searchFiles(query: Query, walk: Walk): Promise<Match[]> {
  const matches = await collect(query, walk);
  const legacy = query.choice.encoding || (await legacyEncodingOf(query.choice));
  if (legacy && matches.length < query.max && (query.choice.encoding || goesBeyondAscii(query.pattern))) {
    const known = new Set(matches.map(placeKey));
    const more = await searchLegacyFiles(query, legacy, walk);
    matches.push(...more.filter((match) => !known.has(placeKey(match))));
  }
  return matches.slice(0, query.max).sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

/** Ripgrep decodes what has a byte order mark, and takes all else for one encoding, so a second one needs its own pass. */
function searchLegacyFiles(query: Query, encoding: string, walk: Walk): Promise<Match[]> {
  const flags = [...query.flags, `--encoding=${RIPGREP_NAMES[encoding.toLowerCase()] ?? encoding}`];
  return collect({ ...query, flags }, walk);
}

async function collect(query: Query, walk: Walk): Promise<Match[]> {
  const args = [...FORMAT, ...query.flags, `--regexp=${query.pattern}`, `./${query.target}`];
  const matches: Match[] = [];
  for await (const records of ripgrep(args, "\n", walk)) {
    for (const record of records) {
      const [, printed, line, bytes = ""] = RECORD.exec(record) ?? [];
      // What has no line number is a remark, such as that a binary file matches.
      if (printed === undefined) continue;
      const path = printedPath(printed);
      if (!query.isWanted(path)) continue;
      const text = await decodeLine(Buffer.from(bytes, "latin1"), path, query.choice, walk);
      if (matches.push({ path, line: Number(line), text }) >= query.max) return matches;
    }
  }
  return matches;
}

/** One line is too little to guess from, so the file is asked, as when it is read. */
async function decodeLine(bytes: Buffer, path: string, choice: EncodingChoice, walk: Walk): Promise<string> {
  if (isUtf8(bytes)) return bytes.toString();
  try {
    const encoding = await encodingOfStart(requireFile(placeOf(walk.folder, path)), choice);
    return (await decodeText(bytes, { encoding })).text;
  } catch {
    // One file that has gone, or cannot be decoded, should not cost the whole search.
    return bytes.toString(UTF8);
  }
}

function placeKey({ path, line }: Match): string {
  return `${path}:${line}`;
}
