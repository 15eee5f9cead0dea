import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { decodeText, encodeText, markedEncoding } from "../../system/text.ts";
import { DIFF_TIMEOUT_MS, usualLineEnd } from "../workspace/line-ends.ts";

/** A file `before` and `after` the agent's change, and as it is `now`. */
export type Versions<Content> = { before: Content; after: Content; now: Content };

/** Where someone changed the same lines as the agent: give up, put the old lines back, or keep that person's. */
export type OnOverlap = "fail" | "restore" | "keep";

/** Lines `start` to `end` of the agent's version, and what stands in their place in another. */
type Hunk = { side: "before" | "now"; start: number; end: number; lines: string[] };

const LINES = /[^\n]*\n|[^\n]+/g;
const LINE_END = /\r?\n$/;

/** Takes the agent's change out of a text file, and keeps the others. Undefined if that cannot be done. */
export async function takeOut(versions: Versions<Buffer>, onOverlap: OnOverlap): Promise<Buffer | undefined> {
  const all = [versions.before, versions.after, versions.now];
  if (all.some((bytes) => bytes.includes(0) && !markedEncoding(bytes))) return undefined;
  if (all.every(isUnicode)) return takeOutOfUnicode(versions, onOverlap);
  // Lines of any older encoding are merged as bytes, unless the file has been converted to or from Unicode.
  if (all.some((bytes) => isUnicode(bytes) && bytes.some((byte) => byte > 0x7f))) return undefined;
  const [before = "", after = "", now = ""] = all.map((bytes) => bytes.toString("latin1"));
  const text = takeOutOfText({ before, after, now }, onOverlap);
  return text === undefined ? undefined : Buffer.from(text, "latin1");
}

function isUnicode(bytes: Buffer): boolean {
  return markedEncoding(bytes) !== undefined || isUtf8(bytes);
}

async function takeOutOfUnicode(versions: Versions<Buffer>, onOverlap: OnOverlap): Promise<Buffer | undefined> {
  const [before, after, now] = await Promise.all([
    decodeText(versions.before),
    decodeText(versions.after),
    decodeText(versions.now),
  ]);
  const isExact = versions.now.equals(await encodeText(now)) && versions.before.equals(await encodeText(before));
  const text = isExact
    ? takeOutOfText({ before: before.text, after: after.text, now: now.text }, onOverlap)
    : undefined;
  const form = now.encoding === after.encoding && now.bom === after.bom ? before : now;
  return text === undefined ? undefined : Buffer.from(await encodeText({ ...form, text }));
}

function takeOutOfText(texts: Versions<string>, onOverlap: OnOverlap): string | undefined {
  const [before = [], after = [], now = []] = [texts.before, texts.after, texts.now].map(
    (text) => text.match(LINES) ?? [],
  );
  const [undoing, since] = [hunksOf("before", after, before), hunksOf("now", after, now)];
  if (!undoing || !since) return undefined;

  const groups = overlapping([...undoing, ...since]);
  // With none of the other changes to keep, the old file itself is the exact result.
  if (onOverlap === "restore" && !groups.some((group) => group.every(({ side }) => side === "now"))) return undefined;

  const merged: string[][] = [];
  // How many lines further down a line of the agent's version lies in each of the others.
  const shift = { before: 0, now: 0 };
  let done = 0;
  for (const group of groups) {
    const [start, end] = [group[0]?.start ?? 0, Math.max(...group.map((hunk) => hunk.end))];
    merged.push(now.slice(done + shift.now, start + shift.now));
    const from = { before: start + shift.before, now: start + shift.now };
    for (const hunk of group) shift[hunk.side] += hunk.lines.length - (hunk.end - hunk.start);
    const lines = settle(
      group,
      before.slice(from.before, end + shift.before),
      now.slice(from.now, end + shift.now),
      onOverlap,
    );
    if (!lines) return undefined;
    merged.push(lines);
    done = end;
  }
  return joinLines([...merged, now.slice(done + shift.now)].flat(), texts);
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

function settle(group: Hunk[], before: string[], now: string[], onOverlap: OnOverlap): string[] | undefined {
  const theirs = group.filter(({ side }) => side === "now");
  if (theirs.length === 0) return before;
  if (theirs.length === group.length || before.map(bare).join("\n") === now.map(bare).join("\n")) return now;
  if (onOverlap !== "keep") return onOverlap === "restore" ? before : undefined;
  const isRewritten = (hunk: Hunk): boolean => theirs.some(({ start, end }) => start <= hunk.start && hunk.end <= end);
  return group.filter((hunk) => hunk.side === "now" || !isRewritten(hunk)).flatMap(({ lines }) => lines);
}

/** Each line keeps its end, unless the file was converted. The last one's is undone like any other change. */
function joinLines(lines: string[], { before, after, now }: Versions<string>): string {
  const [first, second, third] = [before, after, now].map((text) =>
    text.includes("\n") ? usualLineEnd(text) : undefined,
  );
  const usual = (third === second ? (first ?? third) : (third ?? first)) ?? "\n";
  const isConverted = new Set([first, second, third].filter(Boolean)).size > 1;
  const text = lines.map((line) => (isConverted || !line.endsWith("\n") ? bare(line) + usual : line)).join("");
  const isOpen = (version: string): boolean => version !== "" && !version.endsWith("\n");
  return isOpen(isOpen(now) === isOpen(after) && before !== "" ? before : now) ? bare(text) : text;
}

function bare(line: string): string {
  return line.replace(LINE_END, "");
}
