import type { Transformer } from "@napi-rs/image";

/** Services refuse a longer side once a request holds many images, and scale one down in any case. */
const MAX_SIDE = 2000;
/** Each later request sends the image again. */
const MAX_BYTES = 1024 * 1024;
const JPEG_QUALITIES = [85, 60, 30, 10];
/** A whole web page, scaled to fit, could not be read. It is cut into parts that are at least this tall for their width. */
const PART_SHAPE = 1.5;
const MAX_PARTS = 6;
/** The EXIF orientations from this one on lay an image on its side. */
const SIDEWAYS = 5;
const MAX_GIF_PIXELS = 100_000_000;
/** EXIF and XMP data can hold where a photo was taken, and is never passed on. */
const METADATA = ["Exif\0", "eXIf", "<x:xmpmeta"];
const [JPEG_SCAN, JPEG_END] = [Buffer.of(0xff, 0xda), Buffer.of(0xff, 0xd9)];

type Size = { width: number; height: number };

/** An image as any model takes it: upright, small enough, and PNG or JPEG. `text` says what it was and what was done to it. */
export async function fitImage(given: Buffer): Promise<{ text: string; images: Uint8Array[] }> {
  const { Transformer, ResizeFit } = await import("@napi-rs/image");
  const isGif = given.toString("latin1", 0, 4) === "GIF8";
  const bytes = isGif ? await firstFrame(given) : given;
  const source = new Transformer(bytes);
  const { format, orientation = 1, ...stored } = await source.metadata(true);
  // This decoder fills in what is missing, where a service would refuse the whole request.
  const isCutShort = format === "jpeg" && bytes.lastIndexOf(JPEG_END) < bytes.lastIndexOf(JPEG_SCAN);
  const size: Size = orientation < SIDEWAYS ? stored : { width: stored.height, height: stored.width };

  const parts = partsOf(size);
  const scale = Math.min(1, MAX_SIDE / size.width, (MAX_SIDE * parts) / size.height);
  const [width, height] = [Math.max(1, Math.round(size.width * scale)), Math.max(1, Math.round(size.height * scale))];
  const facts = [
    `Image of ${size.width}×${size.height} pixels`,
    scale < 1 && `scaled to ${width}×${height}`,
    parts > 1 && `in ${parts} parts from top to bottom`,
    (await isAnimated(given)) && "animated, of which this is the first frame",
    isCutShort && "from a file that is cut short, so part of it is missing",
  ];
  const text = `[${facts.filter(Boolean).join(", ")}.]`;

  const isPlain = ["png", "jpeg"].includes(format) && !isCutShort && !METADATA.some((mark) => bytes.includes(mark));
  if (isPlain && scale === 1 && parts === 1 && bytes.length <= MAX_BYTES && !isAnimatedPng(bytes))
    return { text, images: [bytes] };

  const whole = await source.rotate().resize({ width, height, fit: ResizeFit.Fill }).png();
  const images: Uint8Array[] = [];
  for (let part = 0; part < parts; part++) {
    const top = Math.round((height * part) / parts);
    const partSize = { width, height: Math.round((height * (part + 1)) / parts) - top };
    const png = parts === 1 ? whole : await new Transformer(whole).crop(0, top, width, partSize.height).png();
    images.push(format !== "jpeg" && png.length <= MAX_BYTES ? png : await smallJpeg(await onWhite(png, partSize)));
  }
  return { text, images };
}

function partsOf({ width, height }: Size): number {
  const wanted = Math.min(Math.ceil(height / MAX_SIDE), Math.floor(height / width / PART_SHAPE), MAX_PARTS);
  return Math.max(1, wanted);
}

/** JPEG has no transparency, and dark text on a clear ground would vanish into black. */
async function onWhite(png: Buffer, { width, height }: Size): Promise<Transformer> {
  const { Transformer } = await import("@napi-rs/image");
  const white = Transformer.fromRgbaPixels(Buffer.alloc(width * height * 4, 0xff), width, height);
  return new Transformer(await white.overlay(png, 0, 0).png());
}

async function smallJpeg(image: Transformer): Promise<Buffer> {
  for (const quality of JPEG_QUALITIES) {
    const jpeg = await image.jpeg(quality);
    if (jpeg.length <= MAX_BYTES) return jpeg;
  }
  return image.jpeg(1);
}

/** As a PNG. The other library does not read GIF. */
export async function firstFrame(gif: Buffer): Promise<Buffer> {
  const [{ GifReader }, { Transformer }] = await Promise.all([gifLibrary(), import("@napi-rs/image")]);
  const reader = new GifReader(gif);
  if (reader.width * reader.height > MAX_GIF_PIXELS) throw new Error("it has too many pixels");
  const pixels = Buffer.alloc(reader.width * reader.height * 4);
  reader.decodeAndBlitFrameRGBA(0, pixels);
  return Transformer.fromRgbaPixels(pixels, reader.width, reader.height).png();
}

async function gifLibrary(): Promise<typeof import("omggif")> {
  return (await import("omggif")).default;
}

async function isAnimated(bytes: Buffer): Promise<boolean> {
  const start = bytes.toString("latin1", 0, 64);
  if (start.startsWith("GIF8")) return new (await gifLibrary()).GifReader(bytes).numFrames() > 1;
  return /^RIFF.{4}WEBP.*ANIM/s.test(start) || isAnimatedPng(bytes);
}

function isAnimatedPng(bytes: Buffer): boolean {
  return bytes.subarray(0, Math.max(0, bytes.indexOf("IDAT"))).includes("\0\0\0\x08acTL");
}
