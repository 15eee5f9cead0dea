import { Failure, reportOf } from "../../../protocol/index.ts";
import { firstFrame } from "../reader/image.ts";
import type { Picture } from "./blocks.ts";

const MAX_SIDE = 2400;
const POINTS_PER_PIXEL = 0.75;

/** Encoded anew: upright, no larger than print needs, and without the place where a photo was taken. */
export async function pictureOf(name: string, given: Buffer): Promise<Picture> {
  try {
    const start = given.toString("utf8", 0, 2048);
    const isSvg = /^\s*</.test(start) && start.includes("<svg");
    const drawn = isSvg ? await (await import("./svg.ts")).drawSvg(given.toString()) : undefined;
    const { Transformer, ResizeFit } = await import("@napi-rs/image");
    const source = new Transformer(drawn?.png ?? (start.startsWith("GIF8") ? await firstFrame(given) : given));
    const { format, orientation = 1, ...stored } = await source.metadata(true);
    const [width, height] = orientation < 5 ? [stored.width, stored.height] : [stored.height, stored.width];
    const scale = MAX_SIDE / Math.max(width, height);
    source.rotate();
    if (scale < 1)
      source.resize({ width: Math.ceil(width * scale), height: Math.ceil(height * scale), fit: ResizeFit.Fill });
    const points = (drawn?.width ?? width) * POINTS_PER_PIXEL;
    const size = { width: points, height: (points * height) / width };
    if (format === "jpeg") return { type: "jpg", data: await source.jpeg(90), ...size };
    return { type: "png", data: await source.png(), ...size };
  } catch (error) {
    const cause = error instanceof Failure ? "" : "is damaged, or is not a PNG, JPEG, GIF, WebP or SVG: ";
    throw new Failure("bad_input", `the image ${name} ${cause}${reportOf(error).message}`);
  }
}
