import { expect, test } from "vitest";
import { fails, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const WINDOW = 30_000;
const sizeOf = (request) => JSON.stringify(request.messages.slice(1)).length;

/** A service that takes `service.window` characters, and answers each request with 6,000. */
async function startCramped() {
  const service = { window: WINDOW, refused: 0 };
  const app = await startSession((request, index) => {
    if (sizeOf(request) <= service.window) return says(`Answer ${index}. ${"word ".repeat(1200)}`);
    service.refused++;
    return fails(400, { code: "context_length_exceeded" });
  });
  /** Gives the size of the largest request. */
  async function talk(turns, settings = app.settings) {
    const first = app.model.requests.length;
    for (let turn = 0; turn < turns; turn++) expect((await app.turn("more", { settings })).reason).toBe("completed");
    return Math.max(...app.model.requests.slice(first).map(sizeOf));
  }
  return { app, service, talk };
}

test("the budget that a refusal taught lasts for later turns, and over a restart", async () => {
  const { app, service, talk } = await startCramped();

  await talk(14);
  expect(service.refused).toBe(1);
  for (let restarts = 0; restarts < 8; restarts++) {
    await app.restart();
    const [before] = app.model.bodies.slice(-1);
    await talk(1);
    const [after] = app.model.bodies.slice(-1);
    // It extends the last request, or else it is a cut.
    expect(after.startsWith(before.slice(0, -2)) || after.length < before.length).toBe(true);
  }

  expect(service.refused).toBe(1);
  expect(app.messages().at(-1).budget).toEqual({ configured: 100_000, learned: expect.closeTo(21_300, -3) });
  app.expectAccounted();
});

test.each([
  ["model", ({ config, model }) => ({ config, model: { ...model, model: "other" } })],
  ["configured budget", ({ config, model }) => ({ config: { ...config, contextCharLimit: 90_000 }, model })],
])("another %s starts afresh", async (_, change) => {
  const { app, service, talk } = await startCramped();
  await talk(7);
  service.window = Number.POSITIVE_INFINITY;

  expect(await talk(7)).toBeLessThan(WINDOW);
  expect(await talk(6, change(app.settings))).toBeGreaterThan(WINDOW);
  expect(app.messages().at(-1).budget).toBeUndefined();
  app.expectAccounted();
});

test("a budget that the service never accepted is not kept", async () => {
  const { app, service, talk } = await startCramped();
  await talk(4);
  service.window = 0;
  expect(await app.turn("more")).toMatchObject({ failure: { code: "overflow" } });
  service.window = Number.POSITIVE_INFINITY;

  expect(await talk(7)).toBeGreaterThan(WINDOW);
});

test("a long message that leaves little room does not leave later turns with as little", async () => {
  const { app, service, talk } = await startCramped();
  await talk(4);
  expect((await app.turn("long ".repeat(5600))).reason).toBe("completed");
  service.window = Number.POSITIVE_INFINITY;

  expect(await talk(8)).toBeGreaterThan(20_000);
});

test("a refusal that an image may have caused shrinks only that turn", async () => {
  const { app, service, talk } = await startCramped();
  const image = Buffer.concat([Buffer.from("GIF8"), Buffer.alloc(20_000)]);
  app.session.send("What is this?", { images: [image] });
  await app.session.run({ settings: app.settings });
  await talk(1);
  expect(service.refused).toBeGreaterThan(0);
  service.window = Number.POSITIVE_INFINITY;

  expect(await talk(7)).toBeGreaterThan(WINDOW);
});
