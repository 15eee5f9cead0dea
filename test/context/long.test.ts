import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf } from "../../src/model/body.ts";
import { nextView } from "../../src/session/context/view.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const move = fc.record({
  kind: fc.constantFrom("read", "read", "read", "edit", "edit", "shell", "shell", "shell", "turn"),
  file: fc.nat(40),
  chars: fc.constantFrom(30, 400, 3000),
  prose: fc.constantFrom("", "", "I note something. ".repeat(6)),
});

function messagesOf({ kind, file, chars, prose }, number: number) {
  const text = `${number} `.repeat(chars).slice(0, chars);
  if (kind === "turn") {
    return [
      { role: "assistant", content: text },
      { role: "user", author: "person", content: `Request ${number}` },
    ];
  }
  const path = `file${file}`;
  const [name, args, detail] = {
    read: ["read_file", { path }],
    edit: ["edit_file", { path, old_text: "old text", new_text: text }, { kind: "change", path, change: "edited" }],
    shell: ["shell", { command: `make ${number}` }, { kind: "command", exit_code: 0 }],
  }[kind];
  const call = { id: `call_${number}`, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", content: prose, tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content: kind === "edit" ? "Edited." : text, detail },
  ];
}

test("dropping the steps that no cut needs changes no request, and the history stops growing", () => {
  const wanted = { frame: { model: "m", options: {}, system: "s", tools: [] }, budget: 20_000, workdir: "/" };
  fc.assert(
    fc.property(fc.array(move, { minLength: 700, maxLength: 700 }), (moves) => {
      const whole = [{ id: "m1", turn_id: "t0", role: "user", author: "person", content: "Begin" }];
      let held = [...whole];
      let [fromWhole, fromHeld, turn] = [undefined, undefined, 0];
      for (const [number, next] of moves.entries()) {
        for (const body of messagesOf(next, number)) {
          if (body.role === "user") turn++;
          const message = { id: `m${whole.length + 1}`, turn_id: `t${turn}`, model: "m", ...body };
          whole.push(message);
          held.push(message);
        }
        [fromWhole] = nextView(fromWhole, whole, wanted);
        const [view, , needed = held] = nextView(fromHeld, held, wanted);
        [fromHeld, held] = [view, needed];
        if (!bodyOf(view.pieces).equals(bodyOf(fromWhole.pieces)))
          expect(JSON.parse(bodyOf(view.pieces))).toEqual(JSON.parse(bodyOf(fromWhole.pieces)));
      }
      expect(held.filter(({ role }) => role === "tool").length).toBeLessThan(220);
    }),
    { seed: 20270104, numRuns: 4, endOnFailure: true },
  );
});

const STEPS = 190;

/** A session that read `first.txt`, then so many other files that this step was dropped. `then` answers later turns. */
async function longSession(...then) {
  const others = Array.from({ length: STEPS }, (_, number) => [`f${number}.txt`, `${number} `.repeat(300)]);
  const script = [
    calls("read_file", { path: "first.txt" }),
    ...others.map(([path]) => calls("read_file", { path })),
    says("Done."),
    ...then,
  ];
  const app = await startSession((_, index) => script[index], {
    files: { "first.txt": "The password hint is walrus.\n", ...Object.fromEntries(others) },
    config: { contextCharLimit: 10_000, maxSteps: 1000 },
  });
  await app.turn("Read them all");
  return app;
}

const holdsFirstRead = (app) => app.session.ledgers.thread.history.some(({ content }) => content.includes("walrus"));

test("a long session opens without its dropped steps, extends its last request, and still knows all of them", async () => {
  const app = await longSession(
    calls("recall", { query: "password hint" }),
    calls("recall", { query: "m3" }),
    calls("edit_file", { path: "first.txt", old_text: "walrus", new_text: "seal" }),
    says("Done."),
  );
  const before = app.model.bodies.at(-1);
  await app.restart(() => appendFileSync(join(app.workspace, "first.txt"), "The person added this.\n"));
  expect(holdsFirstRead(app)).toBe(false);

  await app.turn("Go on", { allowWrites: true });
  expect(app.model.bodies[STEPS + 2].startsWith(before.slice(0, -2))).toBe(true);
  const [found, read, edited] = app.results().slice(-3);
  expect(found.content).toContain("walrus");
  expect(read.content).toContain("walrus");
  expect(edited.content).toContain("has changed since you last saw it");
  app.expectAccounted();
});

test("a larger budget brings dropped steps back, and a cache that does not fit the ledger is passed over", async () => {
  const app = await longSession(says("Done."));
  await app.restart();
  const model = { ...app.settings.model, model: "larger", contextCharLimit: 1_000_000 };
  await app.turn("Go on", { settings: { ...app.settings, model } });
  expect(app.model.bodies.at(-1)).toContain("walrus");

  await app.restart();
  expect(holdsFirstRead(app)).toBe(false);
  const ledger = app.ledger("messages");
  await app.restart(() => writeFileSync(ledger, readFileSync(ledger, "utf8").replaceAll("\n", "\r\n")));
  expect(holdsFirstRead(app)).toBe(true);
  expect(app.warnings()).toEqual([]);
  app.expectAccounted();
});
