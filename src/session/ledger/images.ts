import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { Failure, IMAGE_LIMITS, t } from "../../protocol/index.ts";
import { sha256, writeAtomically } from "../../system/index.ts";
import type { LoadImage } from "../context/view.ts";

/** The kinds that models take, by how their files begin. */
const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };
const IMAGE_NAME = /^[0-9a-f]{32}\.(png|jpeg|gif|webp)$/;

/** Refuses a kind that a model would not take. */
export function imageKind(bytes: Buffer): string {
  const start = bytes.toString("latin1", 0, 12);
  const [kind] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!kind) throw new Failure("bad_input", t("image.unknown_format"));
  return kind;
}

/** Keeps an image beside the ledgers, which hold only the name that this returns. */
export function saveImage(folder: string, bytes: Buffer, maxBytes = IMAGE_LIMITS.bytes): string {
  if (bytes.length > maxBytes) throw new Failure("too_large", t("image.too_large", { size: maxBytes / 2 ** 20 }));
  const name = `${sha256(bytes).slice(0, 32)}.${imageKind(bytes)}`;
  mkdirSync(join(folder, "images"), { recursive: true });
  writeAtomically(join(folder, "images", name), bytes, 0o600);
  return name;
}

export function savedImage(folder: string, name: string): Buffer | undefined {
  const path = join(folder, "images", name);
  return IMAGE_NAME.test(name) && existsSync(path) ? readFileSync(path) : undefined;
}

export function imageLoader(folder: string): LoadImage {
  return (name) => {
    const bytes = savedImage(folder, name);
    return bytes && { type: "image", mediaType: `image/${extname(name).slice(1)}`, base64: bytes.toString("base64") };
  };
}
