import { createHash, randomUUID } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../protocol/failure.ts";
import { renamePatiently } from "../../system/rename.ts";
import { isTired, rest } from "./pace.ts";

/** Content, each piece in a file named by its SHA-256. */
export type Objects = {
  folder: string;
  /** How many bytes were added through this handle. */
  added: number;
};

const CHUNK_BYTES = 1024 * 1024;

// Shared by all copies: each is done with a chunk before it rests.
const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

export function objectsOf(store: string): Objects {
  return { folder: join(store, "objects"), added: 0 };
}

export function createObjects(store: string): Objects {
  const objects = objectsOf(store);
  mkdirSync(objects.folder, { recursive: true, mode: 0o700 });
  return objects;
}

export function objectPath({ folder }: Objects, id: string): string {
  return join(folder, id);
}

export function saveBytes(objects: Objects, bytes: string | Buffer): string {
  const id = createHash("sha256").update(bytes).digest("hex");
  if (existsSync(objectPath(objects, id))) return id;
  const draft = objectPath(objects, randomUUID());
  try {
    writeFileSync(draft, bytes, { mode: 0o600 });
    renamePatiently(draft, objectPath(objects, id));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  objects.added += bytes.length;
  return id;
}

/** Saves what an open file holds, a chunk at a time. */
export async function saveFile(objects: Objects, file: number): Promise<string> {
  const length = readSync(file, chunk, 0, CHUNK_BYTES, 0);
  if (length < CHUNK_BYTES) return saveBytes(objects, chunk.subarray(0, length));
  const draft = objectPath(objects, randomUUID());
  try {
    const { id, size } = await copy(file, draft);
    if (!existsSync(objectPath(objects, id))) objects.added += size;
    renamePatiently(draft, objectPath(objects, id));
    return id;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function readObject(objects: Objects, id: string): Buffer {
  return readFileSync(objectPath(objects, id));
}

/** Copies an object to a new file, and fails unless the bytes are those that were saved. */
export async function extract(objects: Objects, id: string, target: string | Buffer): Promise<void> {
  const file = openSync(objectPath(objects, id), "r");
  try {
    if ((await copy(file, target)).id !== id) throw new Failure("disk", "Its saved copy is damaged.");
  } finally {
    closeSync(file);
  }
}

async function copy(source: number, path: string | Buffer): Promise<{ id: string; size: number }> {
  const hash = createHash("sha256");
  const target = openSync(path, "wx", 0o600);
  try {
    for (let size = 0; ; ) {
      const bytes = chunk.subarray(0, readSync(source, chunk, 0, CHUNK_BYTES, size));
      if (bytes.length === 0) return { id: hash.digest("hex"), size };
      hash.update(bytes);
      writeFileSync(target, bytes);
      size += bytes.length;
      if (isTired()) await rest();
    }
  } finally {
    closeSync(target);
  }
}
