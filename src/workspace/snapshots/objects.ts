import { createHash, hash, randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import { renameWithRetry } from "../../system/index.ts";
import { shouldYield, yieldToEventLoop } from "./pace.ts";
import { contentsOf, type Packed, packOf, packsIn, readPacked } from "./packs.ts";

/** Content by its SHA-256. Each piece is in a file of that name, or in a pack with others that were saved with it. */
export type Objects = {
  folder: string;
  packs: string;
  /** How many bytes were added through this handle. */
  added: number;
  /** Read when it is first needed. */
  packed?: Map<string, Packed>;
  /** The packs whose tables are in `packed`. */
  read?: Set<string>;
  /** Small files that wait to be written together. Without it each is written at once. */
  batch?: { contents: Map<string, Buffer>; bytes: number };
};

const CHUNK_BYTES = 1024 * 1024;
const PACK_BYTES = 4 * 1024 * 1024;
/** Fewer are not worth reading the tables of the other packs. */
const FEWEST_IN_A_PACK = 100;

// Shared by all copies: each is done with a chunk before it yields.
const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

export function objectsOf(store: string): Objects {
  return { folder: join(store, "objects"), packs: join(store, "packs"), added: 0 };
}

export function createObjects(store: string): Objects {
  const objects = objectsOf(store);
  mkdirSync(objects.folder, { recursive: true, mode: 0o700 });
  return objects;
}

export function saveBytes(objects: Objects, bytes: string | Buffer, id = hash("sha256", bytes)): string {
  if (hasGoodCopy(objects, id, bytes)) return id;
  writeWhole(objects, pathOfObject(objects, id), bytes);
  objects.added += bytes.length;
  return id;
}

/** Saves what an open file holds, a chunk at a time. */
export async function saveFile(objects: Objects, file: number): Promise<string> {
  const length = readSync(file, chunk, 0, CHUNK_BYTES, 0);
  if (length < CHUNK_BYTES) return saveSmall(objects, chunk.subarray(0, length));
  const draft = pathOfObject(objects, randomUUID());
  try {
    const { id, size } = (await clone(file, draft)) ?? (await copy(file, draft));
    if (!existsSync(pathOfObject(objects, id))) objects.added += size;
    renameWithRetry(draft, pathOfObject(objects, id));
    return id;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The id that `saveFile` would give. */
export async function hashFile(file: number): Promise<string> {
  const length = readSync(file, chunk, 0, CHUNK_BYTES, 0);
  return length < CHUNK_BYTES ? hash("sha256", chunk.subarray(0, length)) : (await readChunks(file)).id;
}

/** The files that `work` saves are sure to be on disk only once this resolves. After a failure the next call writes them. */
export async function saveTogether<Result>(objects: Objects, work: () => Promise<Result>): Promise<Result> {
  objects.batch ??= { contents: new Map(), bytes: 0 };
  const result = await work();
  writeBatch(objects);
  objects.batch = undefined;
  return result;
}

/** Undefined if it is lost. */
export function sizeOf(objects: Objects, id: string): number | undefined {
  const waiting = objects.batch?.contents.get(id);
  return (
    waiting?.length ??
    packedIn(objects).get(id)?.size ??
    statSync(pathOfObject(objects, id), { throwIfNoEntry: false })?.size ??
    readNewPacks(objects).get(id)?.size
  );
}

export function readObject(objects: Objects, id: string): Buffer {
  const waiting = objects.batch?.contents.get(id);
  if (waiting) return waiting;
  const packed = onlyPacked(objects, id);
  return packed ? readPacked(packed) : readFileSync(pathOfObject(objects, id));
}

/** Copies an object to a new file, and fails unless the bytes are those that were saved. */
export async function extract(objects: Objects, id: string, target: string | Buffer): Promise<void> {
  const packed = onlyPacked(objects, id);
  const copied = packed ? unpack(packed, target) : await copyFile(pathOfObject(objects, id), target);
  if (copied !== id) throw new Failure("disk", t("undo.copy_damaged"));
}

/** Removes every other object, and the drafts that a crash left. */
export async function keepOnly(objects: Objects, kept: ReadonlySet<string>): Promise<void> {
  // Before, in case of a kill, and after, for whoever read the packs' tables meanwhile.
  markCleaning(objects);
  for (const name of existsSync(objects.folder) ? readdirSync(objects.folder) : []) {
    if (!kept.has(name)) rmSync(pathOfObject(objects, name), { force: true });
    if (shouldYield()) await yieldToEventLoop();
  }
  for (const pack of packsIn(objects.packs)) {
    const contents = contentsOf(pack);
    const needed = [...contents].filter(([id]) => kept.has(id));
    if (needed.length > 0 && needed.length === contents.size) continue;
    const moved = new Map(needed.map(([id, packed]) => [id, readPacked(packed)]));
    // Flushed, or a power cut could take copies that had long been safe.
    if (moved.size > 0) writePack(objects, moved, { flush: true });
    rmSync(pack);
    await yieldToEventLoop();
  }
  objects.packed = undefined;
  markCleaning(objects);
}

function markCleaning({ folder }: Objects): void {
  if (existsSync(folder)) writeFileSync(join(folder, "../cleaned"), randomUUID(), { mode: 0o600 });
}

/** Changes whenever objects may have been removed. */
export function lastCleaning(store: string): string {
  const path = join(store, "cleaned");
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Of one that is not in a pack, as none is that `saveBytes` wrote. */
export function pathOfObject({ folder }: Objects, id: string): string {
  return join(folder, id);
}

/** A power cut can leave a copy's name without its bytes, and the file that it stands for may be about to go. */
function hasGoodCopy(objects: Objects, id: string, bytes: string | Buffer): boolean {
  const path = pathOfObject(objects, id);
  const packed = objects.packed?.get(id);
  try {
    const saved = existsSync(path) ? readFileSync(path) : packed && readPacked(packed);
    return saved?.equals(Buffer.from(bytes)) ?? false;
  } catch {
    return false;
  }
}

function packedIn(objects: Objects): Map<string, Packed> {
  return objects.packed ?? readNewPacks(objects);
}

/** Another handle may have written some since this one looked. */
function readNewPacks(objects: Objects): Map<string, Packed> {
  if (!objects.packed) objects.read = new Set();
  objects.packed ??= new Map();
  for (const pack of packsIn(objects.packs).filter((each) => !objects.read?.has(each))) {
    for (const [id, place] of contentsOf(pack)) objects.packed.set(id, place);
    objects.read?.add(pack);
  }
  return objects.packed;
}

function onlyPacked(objects: Objects, id: string): Packed | undefined {
  if (existsSync(pathOfObject(objects, id))) return undefined;
  // A diff holds no claim, so cleaning may have moved the object since the tables were read.
  const known = objects.packed?.get(id);
  if (known && !existsSync(known.pack)) objects.packed = undefined;
  return objects.packed?.get(id) ?? readNewPacks(objects).get(id);
}

/** Joins the batch, if there is one. */
export function saveSmall(objects: Objects, bytes: Buffer): string {
  const { batch } = objects;
  if (!batch) return saveBytes(objects, bytes);
  const id = hash("sha256", bytes);
  batch.contents.set(id, Buffer.from(bytes));
  batch.bytes += bytes.length;
  if (batch.bytes >= PACK_BYTES) writeBatch(objects);
  return id;
}

function writeBatch(objects: Objects): void {
  const contents = objects.batch?.contents ?? new Map<string, Buffer>();
  if (contents.size >= FEWEST_IN_A_PACK) {
    const packed = packedIn(objects);
    const loose = new Set(readdirSync(objects.folder));
    const fresh = new Map([...contents].filter(([id]) => !packed.has(id) && !loose.has(id)));
    for (const [id, place] of fresh.size > 0 ? contentsOf(writePack(objects, fresh)) : []) {
      packed.set(id, place);
      objects.added += place.size;
      contents.delete(id);
    }
  }
  for (const [id, bytes] of contents) saveBytes(objects, bytes, id);
  objects.batch = { contents: new Map(), bytes: 0 };
}

function writePack(objects: Objects, contents: ReadonlyMap<string, Buffer>, { flush } = { flush: false }): string {
  mkdirSync(objects.packs, { recursive: true, mode: 0o700 });
  const pack = join(objects.packs, randomUUID());
  writeWhole(objects, pack, packOf(contents), flush);
  return pack;
}

function writeWhole(objects: Objects, path: string, bytes: string | Buffer, flush = false): void {
  const draft = pathOfObject(objects, randomUUID());
  try {
    writeFileSync(draft, bytes, { mode: 0o600, flush });
    renameWithRetry(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function unpack(packed: Packed, target: string | Buffer): string {
  const bytes = readPacked(packed);
  writeFileSync(target, bytes, { flag: "wx", mode: 0o600 });
  return hash("sha256", bytes);
}

async function copyFile(source: string, target: string | Buffer): Promise<string> {
  const file = openSync(source, "r");
  try {
    return (await copy(file, target)).id;
  } finally {
    closeSync(file);
  }
}

/** Shares the file's blocks, as Btrfs and XFS can. Undefined where the disk cannot. */
async function clone(source: number, path: string): Promise<{ id: string; size: number } | undefined> {
  if (process.platform !== "linux") return undefined;
  try {
    copyFileSync(`/proc/self/fd/${source}`, path, constants.COPYFILE_FICLONE_FORCE);
    chmodSync(path, 0o600);
  } catch {
    rmSync(path, { force: true });
    return undefined;
  }
  const file = openSync(path, "r");
  return readChunks(file).finally(() => closeSync(file));
}

async function copy(source: number, path: string | Buffer): Promise<{ id: string; size: number }> {
  const target = openSync(path, "wx", 0o600);
  return readChunks(source, (bytes) => writeFileSync(target, bytes)).finally(() => closeSync(target));
}

async function readChunks(file: number, onChunk?: (bytes: Buffer) => void): Promise<{ id: string; size: number }> {
  const digest = createHash("sha256");
  for (let size = 0; ; ) {
    const bytes = chunk.subarray(0, readSync(file, chunk, 0, CHUNK_BYTES, size));
    if (bytes.length === 0) return { id: digest.digest("hex"), size };
    digest.update(bytes);
    onChunk?.(bytes);
    size += bytes.length;
    if (shouldYield()) await yieldToEventLoop();
  }
}
