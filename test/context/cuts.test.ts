import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { defineTool } from "../../src/session/tools/tool.ts";
import { batch, calls, fails, says, thinking } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const filler = (label: string, chars: number) => `<${label}>`.padEnd(chars - 6, " lorem ipsum").concat(" <end>");

/** Gives `chars` characters that start with `label`. */
const fill = defineTool({
  name: "fill",
  description: "Fill",
  input: z.object({ label: z.string(), chars: z.number() }),
  effect: () => ({ class: "read" }),
  run: ({ label, chars }) => ({ text: filler(label, chars) }),
});
const fills = (label: string | number, chars: number) => calls("fill", { label: `${label}`, chars });
const withFill = { tools: [fill], allowWrites: true };
const historyChars = (request) => request.messages.slice(1).reduce((sum, message) => sum + message.content.length, 0);

test("lost-instruction: every request of a long turn holds an early instruction and the turn's own", async () => {
  const instruction = `${"背景说明。".repeat(117)}不要改 legacy/ 目录`;
  const app = await startSession((_, index) => {
    if (index < 58) return index % 2 === 0 ? fills(index, 3000) : says(`Finished request ${(index + 1) / 2}.`);
    return index < 103 ? fills(index, 15_000) : says("All done.");
  });

  for (let turn = 1; turn <= 29; turn++) await app.turn(turn === 6 ? instruction : `Request ${turn}`, withFill);
  expect(await app.turn("Request 30, the long one", withFill)).toMatchObject({ reason: "completed", steps: 45 });

  for (const request of app.model.requests.slice(58)) {
    const asked = request.messages.filter((message) => message.role === "user").map((message) => message.content);
    expect(asked).toContain(instruction);
    expect(asked.at(-1)).toBe("Request 30, the long one");
    expect(historyChars(request)).toBeLessThanOrEqual(100_000);
    // A finished request is always followed by the work on it.
    expect(request.messages.map((message) => message.role).join()).not.toContain("user,user");
  }
  expect(app.model.bodies.at(-1)).toContain("Finished request 1.");
  app.expectAccounted();
});

test("cache-miss: across the budget and a restart, nine in ten requests extend the last", async () => {
  const app = await startSession((_, index) => (index === 30 || index === 61 ? says("Done.") : fills(index, 4000)));

  await app.turn("first half", withFill);
  await app.restart();
  await app.turn("second half", withFill);

  const { bodies } = app.model;
  const extended = bodies.slice(1).map((body, index) => body.startsWith(bodies[index].slice(0, -2)));
  expect(extended).toContain(false);
  expect(extended[30]).toBe(true);
  expect(extended.filter(Boolean).length / extended.length).toBeGreaterThanOrEqual(0.9);
  app.expectAccounted();
});

test("a cut keeps about half the budget, with the latest results whole and the model's prose before older output", async () => {
  const app = await startSession((_, index) =>
    index < 30 ? { ...fills(index, 4000), text: `Finding ${index}.` } : says("Done."),
  );
  // `historyChars` counts only text. On the other APIs, reasoning takes some of the budget.
  app.settings.model.api = "chat";

  await app.turn("go", withFill);

  const cut = app.model.requests.findIndex(
    (request, index, all) => index > 0 && historyChars(request) < historyChars(all[index - 1]),
  );
  expect(historyChars(app.model.requests[cut])).toBeGreaterThan(40_000);
  expect(historyChars(app.model.requests[cut])).toBeLessThan(52_000);
  for (let back = 1; back <= 8; back++) expect(app.model.bodies[cut]).toContain(filler(`${cut - back}`, 4000));
  for (let index = 0; index < cut; index++) expect(app.model.bodies[cut]).toContain(`Finding ${index}.`);
});

test("overflow: the request shrinks with no model call, says how to reread, and recall gives the rest", async () => {
  const eight = batch(
    ...Array.from({ length: 8 }, (_, n): [string, object] => ["fill", { label: `${n}`, chars: 20_000 }]),
  );
  const replies = [eight, calls("recall", { query: "m3" }), says("Done.")];
  const app = await startSession((request) =>
    historyChars(request) > 45_000 ? fails(400, { code: "context_length_exceeded" }) : replies.shift(),
  );

  expect(await app.turn("go", withFill)).toMatchObject({ reason: "completed", steps: 2 });

  const accepted = app.model.requests.slice(1).find((request) => historyChars(request) <= 45_000);
  expect(accepted.messages[3].content).toMatch(/^<0>.*characters left out; recall "m3".*<end>$/s);
  expect(app.results().at(-1).content).toContain(filler("0", 20_000).slice(0, 19_000));
  app.expectAccounted();
});

test("a request that cannot be made small enough fails the turn and says so", async () => {
  const app = await startSession(() => fails(400, { code: "context_length_exceeded" }));
  expect(await app.turn("x".repeat(300_000))).toMatchObject({ reason: "failed", failure: { code: "overflow" } });
  expect(app.model.requests.length).toBeLessThanOrEqual(3);
});

test("copied-placeholder: an elided write that is written back is refused", async () => {
  const original = filler("file", 3000);
  let copied = false;
  const app = await startSession(
    ({ messages }, index) => {
      if (index === 0) return fills("before", 15_000);
      if (index === 1) return calls("write_file", { path: "a.txt", content: original });
      // The read supersedes the write.
      if (index === 2) return calls("read_file", { path: "a.txt" });
      const written = messages
        .flatMap((message) => message.tool_calls ?? [])
        .find((call) => call.function.name === "write_file");
      if (copied) return says("Done.");
      copied = JSON.parse(written.function.arguments).content !== original;
      return copied ? calls("write_file", written.function.arguments) : fills(index, 4000);
    },
    { config: { contextCharLimit: 30_000 } },
  );

  await app.turn("go", withFill);

  expect(app.results().at(-1)).toMatchObject({ is_error: true, content: expect.stringContaining("placeholder") });
  expect(app.read("a.txt")).toBe(original);
  app.expectAccounted();
});

test("rejected-history: reasoning is sent back after a restart and after a cut, but not to another model", async () => {
  const app = await startSession((_, index) =>
    index % 20 === 19 || index > 39 ? says("Done.") : thinking(`thought ${index}`, fills(index, 9000)),
  );
  app.settings.model.api = "chat";

  await app.turn("one", withFill);
  await app.restart();
  await app.turn("two", withFill);
  expect(app.model.bodies.at(-1)).toContain('"reasoning_content":"thought 38"');
  app.expectAccounted();

  await app.turn("three", {
    ...withFill,
    settings: { ...app.settings, model: { ...app.settings.model, model: "other" } },
  });
  expect(app.model.bodies.at(-1)).not.toContain("thought 38");
});

test("rejected-history: a service that insists on reasoning gets an empty one where there was none", async () => {
  const replies = [fills("a", 10), fills("b", 10), says("Done.")];
  const lacksReasoning = (message) => message.tool_calls && message.reasoning_content === undefined;
  const refusal = fails(400, { message: "reasoning_content is missing in assistant tool call message" });
  const app = await startSession(({ messages }) => (messages.some(lacksReasoning) ? refusal : replies.shift()));
  app.settings.model.api = "chat";

  expect(await app.turn("go", withFill)).toMatchObject({ reason: "completed", steps: 2 });
  expect(app.model.requests).toHaveLength(4);
  app.expectAccounted();
});

test("long output keeps its start and end, and recall finds its middle", async () => {
  const app = await startSession([
    calls("shell", { command: "seq 1 50000" }),
    calls("recall", { query: "25000 25001" }),
  ]);

  await app.turn("go", withFill);

  const [output, recalled] = app.results();
  expect(output.content.length).toBeLessThanOrEqual(20_000);
  expect(output.content).toMatch(/^1\n2\n.*characters left out; recall "m3".*\n50000\s*$/s);
  expect(recalled.content).toMatch(/^m3 \(tool, offset \d+.*\n24999\n25000\n25001\n/s);
});

test("log-growth: 500 requests near the budget take under 5 MB, and each rebuilds exactly", async () => {
  const app = await startSession((_, index) => (index < 499 ? fills(index, 1000) : says("Done.")), {
    config: { maxSteps: 500 },
  });

  await app.turn("go", withFill);

  const sizes = readdirSync(app.session.folder).map((name) => statSync(join(app.session.folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5_000_000);
  expect(app.model.bodies).toHaveLength(500);
  app.expectAccounted();
});

test("a service that counts far fewer tokens than it was sent is pointed out, once", async () => {
  const usage = { prompt_tokens: 4096, completion_tokens: 1 };
  const app = await startSession((_, index) => (index < 5 ? { ...fills(index, 15_000), usage } : says("Done.")));

  await app.turn("go", withFill);

  expect(app.warnings()).toEqual([expect.stringContaining("context window")]);
});

test("a skill's body stays through its own turn's cuts and goes at the first cut after it, and a bad skill is named", async () => {
  const files = {
    ".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nSort the imports.",
    ".agents/skills/broken/SKILL.md": "no front matter",
  };
  const app = await startSession((_, index) => (index % 11 === 10 ? says("Done.") : fills(index, 15_000)), { files });

  await app.turn("/tidy src", withFill);
  for (const body of app.model.bodies) expect(body).toContain("Sort the imports.");
  await app.turn("next", withFill);

  expect(app.model.requests.at(-1).messages[1].content).toBe("/tidy src");
  expect(app.warnings()).toContainEqual(expect.stringContaining("skill broken"));
  app.expectAccounted();
});
