import { Failure } from "../../protocol/index.ts";
import { digestOf, type FilePath } from "../../workspace/index.ts";
import type { ToolContext } from "./tool.ts";

type Seen = Record<string, string>;

/** Follows a digest when the file changed and the model has read only a range of it since: enough to edit, not to replace. */
const IN_PART = " in part";

export function seenAfterRead({ real }: FilePath, bytes: Uint8Array, isRange: boolean, { seen }: ToolContext): Seen {
  const digest = digestOf(bytes);
  const mayMissChange = isRange && seen.has(real) && seen.get(real) !== digest;
  return { [real]: mayMissChange ? digest + IN_PART : digest };
}

export function seenAfterChange(
  change: { place: FilePath; old?: object; bytes: Uint8Array },
  { seen }: ToolContext,
): Seen {
  const { real } = change.place;
  const staysInPart = change.old && seen.get(real)?.endsWith(IN_PART);
  return { [real]: digestOf(change.bytes) + (staysInPart ? IN_PART : "") };
}

export function refuseStale({ path, real }: FilePath, bytes: Uint8Array, { seen }: ToolContext): void {
  if (!seen.has(real) || seen.get(real)?.startsWith(digestOf(bytes))) return;
  throw new Failure("stale_file", `${path} has changed since you last saw it. Read it again first.`);
}

/** Replacing a whole file loses whatever the model has not seen of it. */
export function refuseUnread({ path, real }: FilePath, { seen }: ToolContext): void {
  if (!seen.has(real)) throw new Failure("stale_file", `${path} already exists. Read it before you replace it.`);
  if (!seen.get(real)?.endsWith(IN_PART)) return;
  throw new Failure(
    "stale_file",
    `${path} changed, and you have read only part of it since. Read it with no offset or limit, or use edit_file.`,
  );
}
