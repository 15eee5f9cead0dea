import { Failure } from "../../protocol/index.ts";

/** Lines and columns count from 1. `column` is where to begin in the first line. */
export type Range = { offset?: number; limit?: number; column?: number };

type Chunks = Iterable<string> | AsyncIterable<string>;

/** Enough for the longest footer. */
const FOOTER_CHARS = 130;

/** Part of a text that is in memory, in at most `room` characters. All of a text that fits comes back bare. */
export async function pageOfText(text: string, range: Range, room: number): Promise<string> {
  const { offset = 1, column = 1, limit } = range;
  const fits = offset === 1 && column === 1 && text.length <= room;
  if (fits && (limit === undefined || countLines(text) <= limit)) return text;
  return pageOfStream([text], range, room, countLines(text));
}

/** Reads no further than the page needs. The footer says which lines these are and how to get the next. */
export async function pageOfStream(chunks: Chunks, range: Range, room: number, totalLines?: number): Promise<string> {
  const { offset = 1, column = 1, limit = Number.POSITIVE_INFINITY } = range;
  const bodyRoom = Math.max(2, room - FOOTER_CHARS);
  const ahead = await take(skipColumns(skipLines(chunks, offset), column), bodyRoom + 1);
  const body = ahead.slice(0, endOfPage(ahead, limit, bodyRoom));

  const ofTotal = totalLines === undefined ? "" : ` of ${totalLines}`;
  const lastLine = offset + countLines(body) - 1;
  const lines = `Lines ${offset}-${lastLine}${ofTotal}`;
  if (body.length === ahead.length) return withFooter(body, `${lines}. End of file.`);
  if (body.endsWith("\n")) return withFooter(body, `${lines}. Next: offset=${lastLine + 1}`);
  return withFooter(body, `Part of line ${offset}${ofTotal}. Next: offset=${offset}, column=${column + body.length}`);
}

function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function withFooter(body: string, footer: string): string {
  return `${body}${body.endsWith("\n") ? "" : "\n"}[${footer}]`;
}

async function* skipLines(chunks: Chunks, offset: number): AsyncGenerator<string> {
  let line = 1;
  let lastLine = 0;
  for await (const chunk of chunks) {
    let at = 0;
    while (line < offset && at < chunk.length) {
      lastLine = line;
      const end = chunk.indexOf("\n", at);
      at = end === -1 ? chunk.length : end + 1;
      if (end !== -1) line++;
    }
    if (at === chunk.length) continue;
    lastLine = line;
    yield chunk.slice(at);
  }
  if (lastLine < offset)
    throw new Failure("bad_input", `offset ${offset} is past the last line, which is ${lastLine}.`);
}

async function* skipColumns(chunks: Chunks, column: number): AsyncGenerator<string> {
  let left = column - 1;
  let arrived = false;
  for await (const chunk of chunks) {
    if (chunk.slice(0, left).includes("\n")) break;
    if (chunk.length > left) {
      arrived = true;
      yield chunk.slice(left);
    }
    left = Math.max(0, left - chunk.length);
  }
  if (!arrived) throw new Failure("bad_input", `column ${column} is past the end of the line.`);
}

async function take(chunks: Chunks, count: number): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length >= count) break;
  }
  return text.slice(0, count);
}

/** A page ends with a whole line, unless its first line alone is too long. */
function endOfPage(text: string, limit: number, room: number): number {
  let end = 0;
  for (let lines = 0; lines < limit && end < text.length; lines++) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (next > room) break;
    end = next;
  }
  if (end > 0) return end;
  // Ends at a word boundary, since a secret that is split over two pages could not be masked.
  const lastWord = /[\s"',;<>()][^\s"',;<>()]*$/.exec(text.slice(Math.ceil(room / 2), room))?.[0];
  if (lastWord) return room - lastWord.length + 1;
  const splitsCharacter = (text.codePointAt(room - 1) ?? 0) > 0xffff;
  return splitsCharacter ? room - 1 : room;
}
