import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { decodeText, encodeText, markedEncoding } from "../../system/index.ts";
import { DIFF_TIMEOUT_MS, linesOf, usualLineEnd } from "../files/line-ends.ts";

/** A file as it was in common, and as each of two sides has changed it. */
export type Versions<Content> = { base: Content; ours: Content; theirs: Content };

/** Where both sides changed the same lines: give up, let one side win, or show both between markers with these labels. */
export type OnOverlap = "fail" | "theirs" | "ours" | Labels;

export type Labels = { ours: string; theirs: string };

/** Lines `start` to `end` of the base, and what one side has in their place. */
type Hunk = { side: "theirs" | "ours"; start: number; end: number; lines: string[] };

const LINE_END = /\r?\n$/;

/**
 * Merges three versions of a text file by lines, keeping its encoding and line ends. Undefined if that cannot be done,
 * or if `theirs` wins over every change of ours, since that version is then itself the exact result.
 */
export async function mergeText(versions: Versions<Buffer>, onOverlap: OnOverlap): Promise<Buffer | undefined> {
  const all = [versions.theirs, versions.base, versions.ours];
  if (all.some((bytes) => bytes.includes(0) && !markedEncoding(bytes))) return undefined;
  if (all.every(isUnicode)) return mergeUnicode(versions, onOverlap);
  // Lines of any older encoding are merged as bytes, unless the file has been converted to or from Unicode.
  if (all.some((bytes) => isUnicode(bytes) && bytes.some((byte) => byte > 0x7f))) return undefined;
  const [theirs = "", base = "", ours = ""] = all.map((bytes) => bytes.toString("latin1"));
  const text = mergeLines({ theirs, base, ours }, onOverlap);
  return text === undefined ? undefined : Buffer.from(text, "latin1");
}

export function isUnicode(bytes: Buffer): boolean {
  return markedEncoding(bytes) !== undefined || isUtf8(bytes);
}

async function mergeUnicode(versions: Versions<Buffer>, onOverlap: OnOverlap): Promise<Buffer | undefined> {
  const [theirs, base, ours] = await Promise.all([
    decodeText(versions.theirs),
    decodeText(versions.base),
    decodeText(versions.ours),
  ]);
  const isExact = versions.ours.equals(await encodeText(ours)) && versions.theirs.equals(await encodeText(theirs));
  const text = isExact ? mergeLines({ theirs: theirs.text, base: base.text, ours: ours.text }, onOverlap) : undefined;
  const form = ours.encoding === base.encoding && ours.bom === base.bom ? theirs : ours;
  return text === undefined ? undefined : Buffer.from(await encodeText({ ...form, text }));
}

function mergeLines(texts: Versions<string>, onOverlap: OnOverlap): string | undefined {
  const [theirs = [], base = [], ours = []] = [texts.theirs, texts.base, texts.ours].map(linesOf);
  const [incoming, own] = [hunksOf("theirs", base, theirs), hunksOf("ours", base, ours)];
  if (!incoming || !own) return undefined;

  const groups = overlapping([...incoming, ...own]);
  if (onOverlap === "theirs" && !groups.some((group) => group.every(({ side }) => side === "ours"))) return undefined;

  const merged: string[][] = [];
  // How many lines further down a line of the base lies on each side.
  const shift = { theirs: 0, ours: 0 };
  let done = 0;
  for (const group of groups) {
    const [start, end] = [group[0]?.start ?? 0, Math.max(...group.map((hunk) => hunk.end))];
    merged.push(ours.slice(done + shift.ours, start + shift.ours));
    const from = { theirs: start + shift.theirs, ours: start + shift.ours };
    for (const hunk of group) shift[hunk.side] += hunk.lines.length - (hunk.end - hunk.start);
    const lines = settle(
      group,
      theirs.slice(from.theirs, end + shift.theirs),
      ours.slice(from.ours, end + shift.ours),
      onOverlap,
    );
    if (!lines) return undefined;
    merged.push(lines);
    done = end;
  }
  return joinLines([...merged, ours.slice(done + shift.ours)].flat(), texts);
}

function hunksOf(side: Hunk["side"], base: string[], other: string[]): Hunk[] | undefined {
  const changes = diffArrays(base.map(bare), other.map(bare), { timeout: DIFF_TIMEOUT_MS * 4 });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let [line, otherLine] = [0, 0];
  for (const { added, removed, count } of changes) {
    const start = line;
    const lines = added ? other.slice(otherLine, otherLine + count) : [];
    if (!added) line += count;
    if (!removed) otherLine += count;
    const last = hunks.at(-1);
    if (!added && !removed) continue;
    if (last?.end === start) Object.assign(last, { end: line, lines: last.lines.concat(lines) });
    else hunks.push({ side, start, end: line, lines });
  }
  return hunks;
}

/** Hunks that only touch do not overlap, unless both add lines at one place. */
function overlapping(hunks: Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  let reach = -1;
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const group = groups.at(-1);
    const samePlace = group?.some(({ start, end }) => start === hunk.start && end === hunk.end);
    if (group && (hunk.start < reach || samePlace)) group.push(hunk);
    else groups.push([hunk]);
    reach = Math.max(reach, hunk.end);
  }
  return groups;
}

function settle(group: Hunk[], theirs: string[], ours: string[], onOverlap: OnOverlap): string[] | undefined {
  const own = group.filter(({ side }) => side === "ours");
  if (own.length === 0) return theirs;
  if (own.length === group.length || theirs.map(bare).join("\n") === ours.map(bare).join("\n")) return ours;
  if (typeof onOverlap === "object") {
    return [`<<<<<<< ${onOverlap.ours}`, ...ours, "=======", ...theirs, `>>>>>>> ${onOverlap.theirs}`];
  }
  if (onOverlap !== "ours") return onOverlap === "theirs" ? theirs : undefined;
  const isRewritten = (hunk: Hunk): boolean => own.some(({ start, end }) => start <= hunk.start && hunk.end <= end);
  return group.filter((hunk) => hunk.side === "ours" || !isRewritten(hunk)).flatMap(({ lines }) => lines);
}

/** Each line keeps its end, unless the file was converted. The last one's is merged like any other change. */
function joinLines(lines: string[], { theirs, base, ours }: Versions<string>): string {
  const [first, second, third] = [theirs, base, ours].map((text) =>
    text.includes("\n") ? usualLineEnd(text) : undefined,
  );
  const usual = (third === second ? (first ?? third) : (third ?? first)) ?? "\n";
  const isConverted = new Set([first, second, third].filter(Boolean)).size > 1;
  const text = lines.map((line) => (isConverted || !line.endsWith("\n") ? bare(line) + usual : line)).join("");
  const isOpen = (version: string): boolean => version !== "" && !version.endsWith("\n");
  return isOpen(isOpen(ours) === isOpen(base) && theirs !== "" ? theirs : ours) ? bare(text) : text;
}

function bare(line: string): string {
  return line.replace(LINE_END, "");
}
