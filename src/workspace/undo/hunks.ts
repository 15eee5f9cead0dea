import { hash } from "node:crypto";
import { Failure, type LineSpan, t } from "../../protocol/index.ts";
import { decodeText, type EncodingChoice, encodeText } from "../../system/index.ts";
import { type Hunk, unifiedDiff } from "../files/diff.ts";
import { linesOf, usualLineEnd } from "../files/line-ends.ts";
import { isUnicode } from "../snapshots/merge.ts";
import { shown } from "../snapshots/names.ts";
import { type Objects, readObject, saveBytes } from "../snapshots/objects.ts";
import type { Site } from "../snapshots/observe.ts";
import { objectsOfState, parseState, type State, type Transition } from "../snapshots/state.ts";
import { createDiskView } from "./disk-view.ts";
import type { Journal, UndoneHunk } from "./journal.ts";
import { netChanges } from "./net-change.ts";
import { revert } from "./revert.ts";

// Taking back one hunk of a file's diff, and nothing else.

/** `targets` are the turns that made the hunk. It is `partial` if some of their changes to the file remain. */
export type HunkUndo = { move: Transition; hunk: UndoneHunk; targets: Journal[]; partial: boolean };

/** Names a hunk by its place and its lines, so that a diff which has changed since it was shown no longer has it. */
export function idOfHunk(hunk: Hunk): string {
  return hash("sha256", JSON.stringify(hunk)).slice(0, 16);
}

/** `change` is the file as the diff shows it, and `hunks` are that diff's. Later edits to other lines are kept. */
export async function planHunk(
  site: Site,
  journals: Journal[],
  { change, hunks = [] }: { change: Transition; hunks?: Hunk[] },
  { id, ...choice }: { id: string } & EncodingChoice,
): Promise<HunkUndo> {
  const { objects } = site;
  const { key, to } = change;
  const path = shown(key);
  const hunk = hunks.find((each) => idOfHunk(each) === id);
  const after = parseState(to);
  if (!hunk || after.kind !== "file") throw new Failure("stale_file", t("undo.hunk_outdated", { path }));

  const bytes = await withoutHunk(bytesOf(objects, change.from), bytesOf(objects, to), hunk, choice);
  if (!bytes) throw new Failure("encoding", t("undo.hunk_encoding", { path }));
  const now = await createDiskView(site).stateOf(key);
  const from: State = `file ${after.mode} ${saveBytes(objects, bytes)}`;
  const { state, stuck } = await revert(objects, [{ key, from, to }], now, false);
  if (stuck) throw new Failure("stale_file", t("undo.hunk_changed", { path }));
  if (state === now) throw new Failure("stale_file", t("undo.hunk_gone", { path }));

  const move = { key, from: now, to: state };
  return { move, hunk: { id, lines: spanOf(hunk) }, ...(await authorsOf(objects, journals, move)) };
}

function bytesOf(objects: Objects, state: State): Buffer {
  return Buffer.concat(objectsOfState(state).map((id) => readObject(objects, id)));
}

/** The lines that it changes, in the newer text. If it only removes some, the line that follows them. */
function spanOf({ next, lines }: Hunk): LineSpan {
  const isChanged = (line: string): boolean => !line.startsWith(" ");
  const first = next + lines.findIndex(isChanged) + 1;
  const upToLast = lines.slice(0, lines.findLastIndex(isChanged) + 1);
  return [first, Math.max(first, next + upToLast.filter((line) => !line.startsWith("-")).length)];
}

/** Undefined if the file's encoding cannot hold the old lines, or if other bytes would change. */
async function withoutHunk(
  before: Buffer,
  after: Buffer,
  hunk: Hunk,
  choice: EncodingChoice,
): Promise<Buffer | undefined> {
  // An older encoding is only guessed, so its lines go back as the bytes that they were.
  if (![before, after].some((bytes) => isUnicode(bytes) && bytes.some((byte) => byte > 0x7f))) {
    return Buffer.from(putBack(before.toString("latin1"), after.toString("latin1"), hunk), "latin1");
  }
  const [old, next] = await Promise.all([decodeText(before, choice), decodeText(after, choice)]);
  const text = putBack(old.text, next.text, hunk);
  const bytes = Buffer.from(await encodeText({ ...next, text }));
  const readBack = await decodeText(bytes, { encoding: next.encoding });
  const areExact = before.equals(await encodeText(old)) && after.equals(await encodeText(next));
  return areExact && readBack.text === text ? bytes : undefined;
}

/** Each line keeps its own end, unless the whole file's were converted. */
function putBack(before: string, after: string, hunk: Hunk): string {
  const [old, next] = [linesOf(before), linesOf(after)];
  const end = usualLineEnd(after);
  const isConverted = after.includes("\n") && usualLineEnd(before) !== end;
  let [oldAt, nextAt] = [hunk.old, hunk.next];
  const lines = hunk.lines.map(([sign]) => {
    const [was = "", is = ""] = [sign === "+" ? "" : old[oldAt++], sign === "-" ? "" : next[nextAt++]];
    return sign === " " ? is : isConverted ? was.replace(/\r?\n$/, end) : was;
  });
  return [...next.slice(0, hunk.next), ...lines, ...next.slice(nextAt)].join("");
}

/** A turn had a part in the hunk if the move changes how much of that turn is left to undo. */
async function authorsOf(
  objects: Objects,
  journals: Journal[],
  move: Transition,
): Promise<Pick<HunkUndo, "targets" | "partial">> {
  const targets: Journal[] = [];
  let partial = false;
  for (const journal of journals) {
    const runs = netChanges([journal]).find(({ key }) => key === move.key)?.runs ?? [];
    const left = await linesLeft(objects, runs, move.to);
    if (left === (await linesLeft(objects, runs, move.from))) continue;
    targets.push(journal);
    partial ||= left !== 0;
  }
  return targets.length > 0 ? { targets, partial } : { targets: journals.slice(-1), partial: true };
}

/** How many lines undoing these changes would alter. Undefined if they cannot be undone. */
async function linesLeft(objects: Objects, runs: Transition[], now: State): Promise<number | undefined> {
  const { state, stuck } = await revert(objects, runs, now, false);
  if (stuck) return undefined;
  const textOf = (each: State): string => bytesOf(objects, each).toString("latin1");
  const { added, removed } = await unifiedDiff(textOf(state), textOf(now));
  return added + removed;
}
