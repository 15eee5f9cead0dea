import { Failure } from "../../protocol/index.ts";
import { digestOf, type ExistingFile, type FilePath } from "../../workspace/index.ts";
import type { ToolContext } from "./tool.ts";

type Seen = Record<string, string>;

/** Follows a digest when the model has read only a range of this version of the file: enough to edit, not to replace. */
const IN_PART = " in part";

/** When each of a conversation's commands ran, from and to. After a restart none is known. */
const commandTimes = new WeakMap<ToolContext["seen"], [number, number][]>();
/** A file's times come from a clock that is coarser than ours. */
const CLOCK_SLACK_MS = 20;

export function seenAfterRead({ real }: FilePath, bytes: Uint8Array, isRange: boolean, { seen }: ToolContext): Seen {
  const digest = digestOf(bytes);
  const isInPart = isRange && seen.get(real) !== digest;
  return { [real]: isInPart ? digest + IN_PART : digest };
}

export function seenAfterChange(
  change: { place: FilePath; old?: { bytes: Uint8Array }; bytes: Uint8Array },
  { seen }: ToolContext,
): Seen {
  const { real } = change.place;
  const staysInPart = change.old && seen.has(real) && seen.get(real) !== digestOf(change.old.bytes);
  return { [real]: digestOf(change.bytes) + (staysInPart ? IN_PART : "") };
}

/** No reading shows all of a document, so only one that the model wrote counts as wholly seen. */
export function seenAfterReadingDocument(file: FilePath, bytes: Uint8Array, context: ToolContext): Seen {
  return isOwnDocument(file, bytes, context) ? {} : { [file.real]: digestOf(bytes) + IN_PART };
}

export function seenAfterWriting({ place, bytes }: { place: FilePath; bytes: Uint8Array }): Seen {
  return { [place.real]: digestOf(bytes) };
}

export function isOwnDocument({ real }: FilePath, bytes: Uint8Array, { seen }: ToolContext): boolean {
  return seen.get(real) === digestOf(bytes);
}

export function refuseStale({ path, real }: FilePath, bytes: Uint8Array, { seen }: ToolContext): void {
  if (!seen.has(real) || seen.get(real)?.startsWith(digestOf(bytes))) return;
  throw new Failure("stale_file", `${path} has changed since you last saw it. Read it again first.`);
}

export function noteCommand(startedAt: number, { seen }: ToolContext): void {
  const times = commandTimes.get(seen) ?? [];
  times.push([startedAt - CLOCK_SLACK_MS, Date.now() + 1]);
  commandTimes.set(seen, times);
}

/** What the model's own formatter or `sed` changed is no surprise to it, and an edit touches only the text that it quotes. */
export function refuseStaleEdit(file: ExistingFile & { bytes: Uint8Array }, context: ToolContext): void {
  const changedAt = file.stats.ctimeMs;
  const byCommand = commandTimes.get(context.seen)?.some(([from, to]) => from <= changedAt && changedAt <= to);
  if (!byCommand) refuseStale(file, file.bytes, context);
}

/** Replacing a whole file loses whatever the model has not seen of it. */
export function refuseUnread({ path, real }: FilePath, { seen }: ToolContext): void {
  if (!seen.has(real)) throw new Failure("stale_file", `${path} already exists. Read it before you replace it.`);
  if (!seen.get(real)?.endsWith(IN_PART)) return;
  throw new Failure(
    "stale_file",
    `${path} exists, and you have read only part of it as it now is. Read it with no offset or limit, or use edit_file.`,
  );
}
