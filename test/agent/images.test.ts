import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { Transformer } from "@napi-rs/image";
import { expect, test } from "vitest";
import { fails, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const BASE64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const images = [Buffer.from(BASE64, "base64")];

test("an image reaches the model and the audit, and stays out of the ledgers' lines", async () => {
  const app = await startSession([]);

  app.session.send("What is this?", { images });
  await app.session.run({ settings: app.settings });
  await app.restart();
  await app.turn("Sure?");

  expect(app.model.requests[1].messages[1].content).toEqual([
    { type: "text", text: "What is this?" },
    { type: "image_url", image_url: { url: `data:image/png;base64,${BASE64}` } },
  ]);
  for (const name of ["messages", "context", "inbox"])
    expect(readFileSync(app.ledger(name), "utf8")).not.toContain(BASE64);
  app.expectAccounted();
});

test("a model that refuses images gets the words alone, and the person is told", async () => {
  const app = await startSession(({ messages }) =>
    Array.isArray(messages[1].content) ? fails(400, { message: "No vision" }) : says("Blind."),
  );

  app.session.send("What is this?", { images });

  expect(await app.session.run({ settings: app.settings })).toMatchObject({ reason: "completed" });
  expect(app.warnings()).toEqual([expect.stringContaining("No vision")]);
  app.expectAccounted();
});

test("what is no image, or too large, is refused before anything is queued", async () => {
  const app = await startSession([]);
  expect(() => app.session.send("a", { images: [Buffer.from("<svg/>")] })).toThrow("not a PNG");
  expect(() => app.session.send("a", { images: [Buffer.alloc(53_000_000)] })).toThrow("50 MB");
  expect(app.session.pending()).toEqual([]);
});

test("a photo over 5 MB is scaled down, and a damaged one does not hold the message up", async () => {
  const photo = await Transformer.fromRgbaPixels(randomBytes(2400 * 600 * 4), 2400, 600).png();
  const app = await startSession([says("Noise.")]);
  app.session.send("Look.", { images: [photo, Buffer.from(photo).fill(0, 8)] });
  await app.session.run({ settings: app.settings });

  const [words, ...sent] = app.model.requests[0].messages[1].content;
  expect([words.text, sent.length, app.warnings().length]).toEqual([
    expect.stringContaining("could not be read"),
    1,
    1,
  ]);
  const bytes = Buffer.from(sent[0].image_url.url.split(",")[1], "base64");
  expect((await new Transformer(bytes).metadata()).width).toBe(2000);
  app.expectAccounted();
});
