import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Failure } from "../../protocol/index.ts";
import { describeSize, type ExistingFile, MEGABYTE } from "../files/file.ts";
import { pageOfStream, pageOfText, type Range } from "../files/page.ts";
import { type Reader, runReader, withReader } from "./process.ts";
import { type Converted, type DocumentKind, type Job, SCANNED_PAGE } from "./reader/job.ts";

export const MAX_DOCUMENT_BYTES = 50 * MEGABYTE;
const MAX_REMEMBERED_CHARS = 40_000_000;
const MAX_SCANS_AT_ONCE = 4;
const PDF_NOTE = "[Pictures and drawn lines, even through words, are left out. To see a page, pass page.]";

/** Recent texts, oldest first, so that paging through a document or searching it again converts it once. */
const remembered = new Map<string, string>();

export function loadDocument({ path, real, stats }: ExistingFile): Buffer {
  if (stats.size <= MAX_DOCUMENT_BYTES) return readFileSync(real);
  const limit = describeSize(MAX_DOCUMENT_BYTES);
  throw new Failure("too_large", `${path} is ${describeSize(stats.size)}, over the limit of ${limit} for a document.`);
}

/** All of the text, or if `enough` is given, perhaps only a start that is longer than that. */
export async function readDocument(
  file: ExistingFile,
  kind: DocumentKind,
  read: Reader,
  enough?: number,
): Promise<Converted> {
  const { size, mtimeMs, ctimeMs } = file.stats;
  const version = [file.real, size, mtimeMs, ctimeMs].join();
  const text = remembered.get(version);
  if (text !== undefined) return { text };
  const converted = await read(file.path, { kind, bytes: loadDocument(file), enough });
  if (!converted.isStart) remember(version, converted.text);
  return converted;
}

/** The text of a saved version, which is on no disk under its name. */
export async function textOfVersion(path: string, kind: DocumentKind, bytes: Buffer): Promise<string> {
  const version = `${kind} ${hash("sha256", bytes)}`;
  const text = remembered.get(version) ?? (await convertToText(path, { kind, bytes }, new AbortController().signal));
  remember(version, text);
  return text;
}

function remember(version: string, text: string): void {
  remembered.set(version, text);
  let chars = [...remembered.values()].reduce((sum, each) => sum + each.length, 0);
  for (const [oldest, { length }] of remembered) {
    if (chars <= MAX_REMEMBERED_CHARS) return;
    remembered.delete(oldest);
    chars -= length;
  }
}

/** Part of a document for a model, in `room` characters. The first part does not wait for the rest. Scans come as pictures. */
export function documentPart(
  file: ExistingFile,
  kind: DocumentKind,
  range: Range,
  room: number,
  signal: AbortSignal,
): Promise<{ text: string; images?: Buffer[] }> {
  return withReader(signal, async (read) => {
    const isFirst = (range.offset ?? 1) === 1 && !range.column;
    const { text, isStart } = await readDocument(file, kind, read, isFirst ? room : undefined);
    const textRoom = kind === "pdf" ? room - 2 * PDF_NOTE.length : room;
    const part = await (isStart ? pageOfStream([text], range, textRoom) : pageOfText(text, range, textRoom));
    if (kind !== "pdf") return { text: part };

    const scans = [...part.matchAll(/^\[Page (\d+)\]\n(.*)/gm)].filter(([, , next]) => next === SCANNED_PAGE);
    const pictures = scans.slice(0, MAX_SCANS_AT_ONCE).map(([, number]) => Number(number));
    if (pictures.length === 0) return { text: `${part.trimEnd()}\n${PDF_NOTE}` };
    const { images = [] } = await read(file.path, { kind, bytes: loadDocument(file), pictures });
    return {
      text: `${part.trimEnd()}\n[Shown as pictures: page ${pictures.join(", ")}. To see any other, pass page.]`,
      images: images.map((image) => Buffer.from(image)),
    };
  });
}

export async function documentText(file: ExistingFile, kind: DocumentKind, signal: AbortSignal): Promise<string> {
  return (await withReader(signal, (read) => readDocument(file, kind, read))).text;
}

export async function convertToText(name: string, job: Job, signal: AbortSignal): Promise<string> {
  return (await runReader(name, job, signal)).text;
}

/** One page of a PDF as a PNG, with its text. `pages` is how many there are. */
export async function pagePicture(
  file: ExistingFile,
  page: number,
  signal: AbortSignal,
): Promise<{ text: string; image: Buffer; pages: number }> {
  const job: Job = { kind: "pdf", bytes: loadDocument(file), pictures: [page] };
  const { text, images = [], pages = page } = await runReader(file.path, job, signal);
  return { text, image: Buffer.concat(images), pages };
}
