import { basename } from "node:path";
import { reportOf } from "../../protocol/index.ts";
import { filePathOf, requireFile } from "../files/file.ts";
import { printedPath, ripgrep, type Walk } from "../files/ripgrep.ts";
import type { Found } from "../files/search.ts";
import { loadDocument, readDocument } from "./document.ts";
import { DOCUMENT_EXTENSIONS, documentKind, isNotebook, refuseOtherFormats } from "./kinds.ts";
import { notebookText } from "./notebook.ts";
import { type Reader, withReader } from "./process.ts";
import { CUT_SHORT, SCANNED_PAGE } from "./reader/job.ts";

/** `target` is one file, or "" for all of the walk's folder. */
type Query = { pattern: string; target: string; context: number; max: number; isWanted: (path: string) => boolean };

type Text = { path: string; text: string };

const READERS_AT_ONCE = 2;
const READING_SECONDS = 20;
const EXCERPT_BYTES = 400;
const BYTES_BEFORE_MATCH = 120;

/** Matches in the text that `read_file` gives for documents. `unsearched` has a sentence for each that was not searched whole. */
export async function searchDocuments(query: Query, walk: Walk): Promise<{ found: Found[]; unsearched: string[] }> {
  const waiting = (query.target ? [query.target] : await listDocuments(walk)).filter(query.isWanted).sort();
  const texts: Text[] = [];
  const unsearched: string[] = [];
  const deadline = Date.now() + READING_SECONDS * 1000;

  async function work(read: Reader): Promise<void> {
    while (Date.now() < deadline) {
      const path = waiting.shift();
      if (path === undefined) return;
      try {
        const text = await textOf(path, walk, read);
        if (text) texts.push({ path, text });
        if (text?.endsWith(CUT_SHORT)) unsearched.push(`The end of ${path}, which is too long.`);
        if (documentKind(path) === "pdf" && text?.includes(SCANNED_PAGE))
          unsearched.push(`Pages of ${path} that are pictures.`);
      } catch (error) {
        walk.signal.throwIfAborted();
        if (query.target) throw error;
        unsearched.push(reportOf(error).message);
      }
    }
  }
  if (waiting.length > 0)
    await Promise.all(Array.from({ length: READERS_AT_ONCE }, () => withReader(walk.signal, work)));
  unsearched.sort();
  if (waiting.length > 0)
    unsearched.unshift(`${waiting.length} documents, for lack of time. Search again, or narrow the path.`);
  texts.sort((a, b) => (a.path < b.path ? -1 : 1));
  return { found: texts.length > 0 ? await matchesIn(texts, query, walk) : [], unsearched };
}

/** Without the lock files that Office keeps beside an open document. */
async function listDocuments(walk: Walk): Promise<string[]> {
  const anyCase = DOCUMENT_EXTENSIONS.map((each) =>
    each.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`),
  );
  const args = ["--files", `--type-add=documents:*.{${anyCase.join()}}`, "--type=documents", "./"];
  const paths: string[] = [];
  for await (const records of ripgrep(args, "\0", walk)) paths.push(...records.map(printedPath));
  return paths.filter((path) => !basename(path).startsWith("~$"));
}

async function textOf(path: string, { folder }: Walk, read: Reader): Promise<string | undefined> {
  const file = requireFile(filePathOf(folder, path));
  refuseOtherFormats(file);
  if (isNotebook(path)) return notebookText(loadDocument(file).toString());
  const kind = documentKind(path);
  return kind && (await readDocument(file, kind, read)).text;
}

/** One ripgrep reads all of the texts, so that a pattern means the same as in other files. Blank lines keep contexts apart. */
async function matchesIn(texts: Text[], { pattern, context, max }: Query, walk: Walk): Promise<Found[]> {
  let next = 1;
  const places = texts.map(({ path, text }) => {
    const place = { path, first: next, count: text.split("\n").length };
    next += place.count + context;
    return place;
  });
  const input = texts.map(({ text }) => text).join("\n".repeat(context + 1));
  const args = [
    "--line-number",
    "--column",
    "--text",
    "--crlf",
    `--context=${context}`,
    `--max-count=${max}`,
    `--regexp=${pattern}`,
    "-",
  ];
  const found: Found[] = [];
  for await (const records of ripgrep(args, "\n", walk, input)) {
    for (const record of records) {
      const [, number, column, bytes = ""] = /^(\d+)(?::(\d+):|-)(.*?)\r?$/s.exec(record) ?? [];
      const place = places.findLast(({ first }) => first <= Number(number));
      const line = Number(number) - (place?.first ?? 0) + 1;
      if (!place || line > place.count) continue;
      found.push({ path: place.path, line, isMatch: column !== undefined, text: excerpt(bytes, Number(column ?? 1)) });
    }
  }
  return found;
}

/** A paragraph is one line, so the part around the match is shown. Cut words go, since half a secret could not be recognised. */
function excerpt(bytes: string, column: number): string {
  const start = bytes.length > EXCERPT_BYTES ? Math.max(0, column - BYTES_BEFORE_MATCH) : 0;
  let text = Buffer.from(bytes.slice(start, start + EXCERPT_BYTES), "latin1").toString();
  if (start > 0) text = text.replace(/^[\uFFFD\w+/.-]*/, "[...] ");
  return start + EXCERPT_BYTES < bytes.length ? text.replace(/[\uFFFD\w+/.-]*$/, " [...]") : text;
}
