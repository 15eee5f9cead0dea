import { randomBytes } from "node:crypto";
import { Transformer } from "@napi-rs/image";
import { GifWriter } from "omggif";
import { expect, test } from "vitest";
import { auditSession } from "../../src/session/ledger/audit.ts";
import { forkSession } from "../../src/session/ledger/fork.ts";
import { openSession } from "../../src/session/session.ts";
import { imageForModel } from "../../src/workspace/documents/image.ts";
import { batch, calls, fails, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const [RED, BLUE] = [Buffer.of(255, 0, 0, 255), Buffer.of(0, 0, 255, 255)];

/** Red above and blue below. */
function picture(width, height) {
  const half = (colour) => Buffer.alloc(width * height * 2, colour);
  return Transformer.fromRgbaPixels(Buffer.concat([half(RED), half(BLUE)]), width, height);
}

function look(bytes) {
  const { width, height, format } = new Transformer(bytes).metadataSync();
  const [red, , blue] = new Transformer(bytes).rawPixelsSync();
  return { width, height, format, corner: red > 200 && blue > 200 ? "white" : red > blue ? "red" : "blue" };
}

const fit = (bytes) => imageForModel(bytes, new AbortController().signal);
const CHART = picture(40, 20).pngSync();
const asSent = `data:image/png;base64,${CHART.toString("base64")}`;

test("an image that is read reaches the model as it is, whatever its name, and rebuilds after a restart", async () => {
  const files = { "chart.png": CHART, "saved.pdf": CHART, "error.png": "Not found", "cut.png": CHART.subarray(0, 50) };
  const app = await startSession([batch(...Object.keys(files).map((path) => ["read_file", { path }]))], { files });
  await app.turn("Look.");
  await app.restart();
  await app.turn("Sure?");

  expect(app.results()).toMatchObject([
    { content: "[Image of 40×20 pixels.]", is_error: false, images: [expect.stringMatching(/\.png$/)] },
    { images: app.results()[0].images },
    { content: "Not found", images: undefined },
    { content: expect.stringContaining("is damaged"), is_error: true, images: undefined },
  ]);
  expect(app.model.bodies[2].split(asSent)).toHaveLength(3);
  app.expectAccounted();
});

test("a model that cannot see is told so", async () => {
  const app = await startSession([calls("read_file", { path: "chart.png" })], { files: { "chart.png": CHART } });
  app.settings.model.images = false;
  await app.turn("Look.");

  expect(app.model.requests[1].messages.at(-1).content).toBe("[The image is not shown: this model cannot see images.]");
});

test("a model that refuses the image is told so, and the turn goes on", async () => {
  const app = await startSession(
    (request) => {
      if (JSON.stringify(request).includes(asSent)) return fails(400, { message: "No vision" });
      return request.messages.length > 2 ? says("Blind.") : calls("read_file", { path: "chart.png" });
    },
    { files: { "chart.png": CHART } },
  );

  expect(await app.turn("Look.")).toMatchObject({ reason: "completed" });
  expect(app.model.requests.at(-1).messages.at(-1).content).toMatch(/cannot see images|does not take images/);
  app.expectAccounted();
});

test("a fork keeps the images that were read", async () => {
  const app = await startSession([calls("read_file", { path: "chart.png" })], { files: { "chart.png": CHART } });
  await app.turn("Look.");
  const { workspace, home, settings } = app;
  const id = await forkSession({ workspace, home, id: app.session.id }, "m4");
  const fork = await openSession({ workspace, home, id });
  fork.send("Again.");
  await fork.run({ settings }).finally(fork.close);

  expect(app.model.bodies[2]).toContain(asSent);
  expect(auditSession(fork.folder).faults).toEqual([]);
});

test("a photo is turned upright, and its EXIF data stays behind", async () => {
  const jpeg = picture(40, 20).jpegSync();
  // Orientation 6: the camera was turned a quarter.
  const exif = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  const { text, images } = await fit(Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]));

  expect(text).toBe("[Image of 20×40 pixels.]");
  expect(images.map(look)).toEqual([{ width: 20, height: 40, format: "jpeg", corner: "blue" }]);
  expect(images[0].includes("Exif")).toBe(false);
});

test("a photo that is cut short is mended, since a service would refuse it", async () => {
  const jpeg = picture(400, 400).jpegSync();
  const { text, images } = await fit(jpeg.subarray(0, jpeg.length - 500));

  expect(text).toContain("cut short");
  expect(images[0].subarray(-2).toString("hex")).toBe("ffd9");
});

test("a large image is scaled, and a very tall one is cut into parts that can be read", async () => {
  const [wide, tall] = await Promise.all([fit(picture(4000, 200).pngSync()), fit(picture(100, 4000).pngSync())]);

  expect(wide.text).toBe("[Image of 4000×200 pixels, scaled to 2000×100.]");
  expect(wide.images.map(look)).toMatchObject([{ width: 2000, height: 100 }]);
  expect(tall.text).toContain("in 2 parts");
  expect(tall.images.map(look)).toMatchObject([
    { width: 100, height: 2000, corner: "red" },
    { width: 100, height: 2000, corner: "blue" },
  ]);
});

test("a heavy image is compressed, with white where it was clear", async () => {
  const noise = randomBytes(700 * 700 * 4).fill(0, 0, 700 * 40 * 4);
  const { images } = await fit(Transformer.fromRgbaPixels(noise, 700, 700).pngSync());

  expect(images[0].length).toBeLessThan(2 ** 20);
  expect(look(images[0])).toEqual({ width: 700, height: 700, format: "jpeg", corner: "white" });
});

test("other formats become PNG, and an animation its first frame", async () => {
  const bytes = Buffer.alloc(1000);
  const gif = new GifWriter(bytes, 2, 2, { palette: [0xff0000, 0x0000ff] });
  for (const colour of [0, 1]) gif.addFrame(0, 0, 2, 2, Array(4).fill(colour));
  const given = [bytes.subarray(0, gif.end()), picture(2, 2).webpLosslessSync(), picture(2, 2).bmpSync()];
  const fitted = await Promise.all(given.map(fit));

  for (const { images } of fitted)
    expect(images.map(look)).toEqual([{ width: 2, height: 2, format: "png", corner: "red" }]);
  expect(fitted.map(({ text }) => text.includes("first frame"))).toEqual([true, false, false]);
});
