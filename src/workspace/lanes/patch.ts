import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { SnapshotChange } from "../../protocol/index.ts";
import { unifiedDiff } from "../files/diff.ts";
import { foldersAbove, KEY_ENCODING, type Key, keyFrom, shown } from "../snapshots/names.ts";
import { type Objects, readObject, sizeOf } from "../snapshots/objects.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import type { Snapshot } from "../snapshots/snapshot.ts";
import { isFileOrLink, objectsOfState, parseState, type State, type Transition } from "../snapshots/state.ts";
import { diffWhole, type SnapshotId } from "../snapshots/whole.ts";
import { ignoredIn } from "./ignored.ts";
import { newNames } from "./merge.ts";
import { objectsIn } from "./store.ts";

// Text here has one character for each byte, as keys do, so a patch is exact in any encoding and with any line ends.

/** A file's change. `oldKey` differs from `key` if it was renamed. */
type FileChange = Transition & { oldKey: Key; ignored: boolean };

const LARGEST_TEXT = 8 * 1024 ** 2;
/** A patch names a larger file, and does not hold it. */
const LARGEST_PATCHED = 100 * 1024 ** 2;
const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_A_LINE = 52;

async function fileChanges(scope: Scope, from: SnapshotId, to: SnapshotId): Promise<FileChange[]> {
  const objects = objectsIn(storeOf(scope));
  const asFile = (state: State): State => (isFileOrLink(state) ? state : "absent");
  const all = (await diffWhole(objects, from, to))
    .map((change) => ({ key: change.key, from: asFile(change.from), to: asFile(change.to) }))
    .filter((change) => change.from !== change.to);
  const ignored = await ignoredIn(
    scope,
    to,
    all.map(({ key }) => key),
  );
  const renamed = newNames(
    objects,
    all.filter(({ key }) => !ignored.has(key)),
  );
  const sources = new Map(all.filter(({ key }) => renamed.has(key)).map((old) => [renamed.get(old.key), old]));
  return all
    .filter(({ key }) => !renamed.has(key))
    .map((change) => {
      const old = sources.get(change.key) ?? change;
      return { ...change, from: old.from, oldKey: old.key, ignored: ignored.has(change.key) };
    });
}

export async function changesBetween(scope: Scope, from: SnapshotId, to: SnapshotId): Promise<SnapshotChange[]> {
  const objects = objectsIn(storeOf(scope));
  const changes: SnapshotChange[] = [];
  for (const change of await fileChanges(scope, from, to)) {
    const { key, oldKey, ignored } = change;
    const texts = ignored ? undefined : textsOf(objects, change);
    const { added, removed } = texts ? await unifiedDiff(...texts) : { added: 0, removed: 0 };
    const kind = change.from === "absent" ? "added" : change.to === "absent" ? "deleted" : "edited";
    const what = oldKey === key ? ({ change: kind } as const) : ({ change: "renamed", from: shown(oldKey) } as const);
    changes.push({ path: shown(key), ...what, ignored, binary: !texts && !ignored, added, removed });
  }
  return changes;
}

/** For `git apply`, without the files that git ignores. `paths` narrows it to some files or folders. */
export async function patchBetween(
  scope: Scope,
  from: SnapshotId,
  to: SnapshotId,
  { paths }: { paths?: string[] } = {},
): Promise<Buffer> {
  const objects = objectsIn(storeOf(scope));
  const chosen = paths && new Set(paths.map(keyFrom));
  const isChosen = (key: Key): boolean => !chosen || [key, ...foldersAbove(key)].some((each) => chosen.has(each));
  const parts: Buffer[] = [];
  for (const change of await fileChanges(scope, from, to)) {
    if (change.ignored || !isChosen(change.key)) continue;
    for (const part of splitByKind(change)) parts.push(Buffer.from(await patchOf(objects, part), KEY_ENCODING));
  }
  return Buffer.concat(parts);
}

/** The new and changed files whose contents a patch does not hold: those that git ignores, and the very large. */
export async function leftOutOfPatch(scope: Scope, from: SnapshotId, to: SnapshotId): Promise<Snapshot> {
  const objects = objectsIn(storeOf(scope));
  const left = (await fileChanges(scope, from, to)).filter(
    (change) => change.to !== "absent" && (change.ignored || largestOf(objects, change) > LARGEST_PATCHED),
  );
  return new Map(left.map((change) => [change.key, change.to]));
}

/** Git takes a file that became a link as one that went and one that came. */
function splitByKind(change: FileChange): FileChange[] {
  const kinds = [change.from, change.to].map((state) => parseState(state).kind);
  if (!kinds.includes("file") || !kinds.includes("link")) return [change];
  return [
    { ...change, key: change.oldKey, to: "absent" },
    { ...change, oldKey: change.key, from: "absent" },
  ];
}

async function patchOf(objects: Objects, change: FileChange): Promise<string> {
  const { key, oldKey, from, to } = change;
  const [before, after] = [quoted(`a/${oldKey}`), quoted(`b/${key}`)];
  const header = [
    ...modeLines(gitMode(from), gitMode(to)),
    ...(oldKey === key ? [] : [`rename from ${quoted(oldKey)}`, `rename to ${quoted(key)}`]),
  ];
  const body = await bodyOf(objects, change, [
    from === "absent" ? "/dev/null" : before,
    to === "absent" ? "/dev/null" : after,
  ]);
  return header.length > 0 || body ? [`diff --git ${before} ${after}`, ...header, body].join("\n") : "";
}

async function bodyOf(objects: Objects, change: FileChange, names: [string, string]): Promise<string> {
  const [oldObject, newObject] = [change.from, change.to].flatMap(objectsOfState);
  if (oldObject !== undefined && oldObject === newObject) return "";
  const texts = textsOf(objects, change);
  if (texts) {
    const { hunks } = await unifiedDiff(...texts);
    const [before, after] = names.map((name) => (name.includes(" ") ? `${name}\t` : name));
    return hunks && `--- ${before}\n+++ ${after}\n${hunks}`;
  }
  if (largestOf(objects, change) > LARGEST_PATCHED) return `Binary files ${names.join(" and ")} differ\n`;
  const [before, after] = [bytesOf(objects, change.from), bytesOf(objects, change.to)];
  const ids = `${blobId(change.from, before)}..${blobId(change.to, after)}`;
  return `index ${ids}\nGIT binary patch\nliteral ${after.length}\n${base85(deflateSync(after))}\n`;
}

function gitMode(state: State): string | undefined {
  const parsed = parseState(state);
  if (parsed.kind === "file") return Number.parseInt(parsed.mode, 8) & 0o100 ? "100755" : "100644";
  return parsed.kind === "link" ? "120000" : undefined;
}

function modeLines(before?: string, after?: string): string[] {
  if (!before) return [`new file mode ${after}`];
  if (!after) return [`deleted file mode ${before}`];
  return before === after ? [] : [`old mode ${before}`, `new mode ${after}`];
}

function largestOf(objects: Objects, { from, to }: Transition): number {
  return Math.max(...[from, to].flatMap(objectsOfState).map((id) => sizeOf(objects, id) ?? 0));
}

function bytesOf(objects: Objects, state: State): Buffer {
  const parsed = parseState(state);
  if (parsed.kind === "file") return readObject(objects, parsed.object);
  return Buffer.from(parsed.kind === "link" ? parsed.target : "", KEY_ENCODING);
}

/** Undefined unless both sides are text. */
function textsOf(objects: Objects, change: Transition): [string, string] | undefined {
  if (largestOf(objects, change) > LARGEST_TEXT) return undefined;
  const [before, after] = [bytesOf(objects, change.from), bytesOf(objects, change.to)];
  if (before.includes(0) || after.includes(0)) return undefined;
  return [before.toString(KEY_ENCODING), after.toString(KEY_ENCODING)];
}

function blobId(state: State, bytes: Buffer): string {
  return state === "absent"
    ? "0".repeat(40)
    : createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Each line starts with a letter that says how many bytes it holds. */
function base85(bytes: Buffer): string {
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; start += BYTES_A_LINE) {
    const line = bytes.subarray(start, start + BYTES_A_LINE);
    const padded = Buffer.concat([line], Math.ceil(line.length / 4) * 4);
    let text = BASE_85.charAt(9 + line.length);
    for (let at = 0; at < padded.length; at += 4) {
      for (const power of [4, 3, 2, 1, 0])
        text += BASE_85.charAt(Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85);
    }
    lines.push(`${text}\n`);
  }
  return lines.join("");
}

function quoted(name: string): string {
  const escaped = name.replace(
    /["\\]|[^ -~\x80-\xff]/g,
    (sign) => `\\${sign.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}
