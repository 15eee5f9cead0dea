import { readFileSync } from "node:fs";
import { Failure, IMAGE_LIMITS } from "../../protocol/index.ts";
import { describeSize, type ExistingFile, readStart } from "../files/file.ts";
import { runReader } from "./process.ts";

const SNIFF_BYTES = 512;

/** How PNG, JPEG, GIF, WebP, BMP, TIFF, AVIF and HEIC files begin. */
const SIGNATURE =
  /^(\x89PNG|\xff\xd8\xff|GIF8[79]a.*\0|RIFF.{4}WEBP|BM.{4}\0{4}.{2}\0\0|II\*\0|MM\0\*|\0.{3}ftyp(avi[fs]|hei[cx]|mif1))/s;

/** Goes by content, since downloads are often misnamed. Text under an image's name, such as an error page, is text. */
export function isImage(file: ExistingFile): boolean {
  return hasImageSignature(readStart(file, SNIFF_BYTES));
}

export function hasImageSignature(bytes: Buffer): boolean {
  return SIGNATURE.test(bytes.toString("latin1", 0, SNIFF_BYTES));
}

export function loadImage({ path, real, stats }: ExistingFile): Buffer {
  if (stats.size <= IMAGE_LIMITS.scalableBytes) return readFileSync(real);
  const limit = describeSize(IMAGE_LIMITS.scalableBytes);
  throw new Failure("too_large", `${path} is ${describeSize(stats.size)}, over the limit of ${limit} for an image.`);
}

/** What to send a model for an image: one, or several for a very tall one, and a line that describes them. */
export async function imageForModel(bytes: Buffer, signal: AbortSignal): Promise<{ text: string; images: Buffer[] }> {
  const { text, images = [] } = await runReader("The image", { kind: "image", bytes }, signal);
  return { text, images: images.map((image) => Buffer.from(image)) };
}
