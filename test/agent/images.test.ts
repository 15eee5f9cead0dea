import { readFileSync } from "node:fs";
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
  expect(() => app.session.send("a", { images: [Buffer.alloc(6_000_000)] })).toThrow("5 MB");
  expect(app.session.pending()).toEqual([]);
});
