import { type Comparison, reportOf } from "../../protocol/index.ts";
import { decodeText, type EncodingChoice, markedEncoding } from "../../system/index.ts";
import { differenceOf, type Hunk, hunksBetween } from "../files/diff.ts";
import { MEGABYTE } from "../files/file.ts";
import { withLf } from "../files/line-ends.ts";
import { textOfVersion } from "./document.ts";
import { hasImageSignature } from "./image.ts";
import { documentKind } from "./kinds.ts";
import { forPerson } from "./process.ts";

/** A file before and after a change. A side is undefined where the file does not exist. */
export type Sides<Content> = [before: Content | undefined, after: Content | undefined];

/** `hunks` are given only if they are lines of the file itself. */
export type Compared = Comparison & { hunks?: Hunk[] };

/** Larger files are not read in order to be compared. */
export const LARGEST_COMPARED = 50 * MEGABYTE;
export const NOT_COMPARED = { added: 0, removed: 0 };

const LARGEST_TEXT = 2 * MEGABYTE;
const LARGEST_IMAGE = 10 * MEGABYTE;

/** What a person can be shown of a change: text by its lines, a document by its text, and an image as it is. */
export async function compareVersions(path: string, sides: Sides<Buffer>, choice: EncodingChoice): Promise<Compared> {
  const kind = documentKind(path);
  if (kind) {
    try {
      const [before, after] = await Promise.all(sides.map((bytes) => bytes && textOfVersion(path, kind, bytes)));
      if ([before, after].some((text = "") => text.length > LARGEST_TEXT)) return NOT_COMPARED;
      return { ...(await compareTexts(path, [before, after])), hunks: undefined, document: true };
    } catch (error) {
      // Text under a document's name, such as a pointer of Git LFS, still has lines.
      const texts = await textsOf(sides, choice);
      return { ...(texts ? await compareTexts(path, texts) : NOT_COMPARED), unreadable: reportOf(forPerson(error)) };
    }
  }
  const texts = await textsOf(sides, choice);
  const [before, after] = sides.map((bytes) => bytes && imageAddress(path, bytes));
  const isImage = sides.every((bytes, side) => !bytes || [before, after][side]);
  return { ...(texts ? await compareTexts(path, texts) : NOT_COMPARED), ...(isImage && { images: { before, after } }) };
}

/** Undefined if either side is binary or very large. */
export async function textsOf(sides: Sides<Buffer>, choice?: EncodingChoice): Promise<Sides<string> | undefined> {
  if (sides.some((bytes) => bytes && (bytes.length > LARGEST_TEXT || (bytes.includes(0) && !markedEncoding(bytes))))) {
    return undefined;
  }
  const [before, after] = await Promise.all(
    sides.map(async (bytes) => bytes && (await decodeText(bytes, choice)).text),
  );
  return [before, after];
}

async function compareTexts(path: string, [before, after]: Sides<string>): Promise<Compared> {
  const hunks = await hunksBetween(withLf(before ?? ""), withLf(after ?? ""));
  return { ...differenceOf(path, hunks, before, after), text: before === undefined ? undefined : after, hunks };
}

/** A browser tells the kinds of image apart by their bytes, except for SVG. */
function imageAddress(path: string, bytes: Buffer): string | undefined {
  const type = hasImageSignature(bytes) ? "application/octet-stream" : /\.svg$/i.test(path) && "image/svg+xml";
  return type && bytes.length <= LARGEST_IMAGE ? `data:${type};base64,${bytes.toString("base64")}` : undefined;
}
