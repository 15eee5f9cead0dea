import { printedPath, ripgrep, type Walk } from "./ripgrep.ts";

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
export async function shortlist(pattern: string, flags: string[], walk: Walk): Promise<string[] | undefined> {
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
