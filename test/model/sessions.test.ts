// Whole sessions on each API. The scripted model refuses reasoning that a change has voided.
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { defineTool } from "../../src/session/tools/tool.ts";
import { batch, calls, fails, says, thinking } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { delta, stream } from "./support.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEUAoAAJfYEzAAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC";
const files = { "a.txt": "alpha\n", "b.png": Buffer.from(PNG, "base64") };
const read = (path = "a.txt") => calls("read_file", { path });
const fill = defineTool({
  name: "fill",
  description: "Fills.",
  input: z.object({ n: z.number() }),
  effect: () => ({ class: "read" }),
  run: ({ n }) => ({ text: `${n} `.repeat(1500) }),
});

async function startOn(api, script, config = {}) {
  const app = await startSession(script, { files, config });
  app.settings.model.api = api;
  /** The reasoning that the last request sent back as reasoning. */
  const thoughts = () => app.model.requests.at(-1).messages.flatMap((message) => message.reasoning_content ?? []);
  return Object.assign(app, { thoughts, last: () => JSON.parse(app.model.bodies.at(-1)) });
}

describe.each(["anthropic", "responses"])("%s", (api) => {
  test("reasoning lasts over steps and a restart, and each request extends the last and is cached", async () => {
    const app = await startOn(api, [thinking("one", read()), thinking("two", says("Read."))]);
    const first = await app.turn("Go");
    await app.restart();
    await app.turn("More");

    expect(app.thoughts()).toEqual(["one", "two"]);
    const { bodies } = app.model;
    for (const at of [1, 2]) expect(bodies[at].startsWith(bodies[at - 1].slice(0, -2))).toBe(true);
    expect(first.usage.cached).toBeGreaterThan(0);
    expect(first.usage.cached + first.usage.written).toBe(first.usage.input);
    app.expectAccounted();
  });

  test("new tools and cuts drop the reasoning that they void, and no other", async () => {
    const step = (_, n) => thinking(`t${n}`, [1, 2, 14].includes(n) ? says("Done.") : calls("fill", { n }));
    const app = await startOn(api, step, { contextCharLimit: 20_000 });
    await app.turn("Go");
    await app.turn("Again", { tools: [fill] });
    expect(app.thoughts()).toEqual(api === "anthropic" ? [] : ["t0", "t1"]);

    await app.restart();
    expect((await app.turn("Fill", { tools: [fill] })).reason).toBe("completed");
    const { bodies, requests } = app.model;
    const cuts = requests.filter((_, at) => at > 3 && !bodies[at].startsWith(bodies[at - 1].slice(0, -2)));
    expect(cuts.length).toBeGreaterThan(0);
    for (const { messages } of cuts) expect(messages.some((one) => one.reasoning_content)).toBe(api === "responses");
    app.expectAccounted();
  });

  test("reasoning that the service refuses is dropped, and stays so after a restart and a cut", async () => {
    const refusal = fails(400, { message: "The encrypted content for item rs_1 could not be verified." });
    const app = await startOn(api, [thinking("old", says("One.")), refusal, thinking("new", says("Two."))]);
    await app.turn("one");
    expect((await app.turn("two")).reason).toBe("completed");
    await app.restart();
    await app.turn("three", { tools: [fill] });
    expect(app.thoughts()).toEqual(api === "anthropic" ? [] : ["new"]);
    app.expectAccounted();
  });
});

test("a session changes its model and API between turns, and no reasoning comes back after a change", async () => {
  const odd = (n) => [
    { id: `functions.read:${n}`, name: "read_file", args: '{"path":"a.txt","note":"\\ud83d \\ud83d\\ude00"}' },
    { id: `functions_read_${n}`, name: "made.up", args: {} },
  ];
  const app = await startOn("chat", (_, n) =>
    thinking(`t${n}`, n % 2 ? says("Done.") : says(" \n", { calls: odd(n) })),
  );
  const changes = ["anthropic", "responses", "chat", "responses", "anthropic"].map((api) => ({ api }));
  for (const [turn, change] of [
    { model: "first" },
    { model: "m", api: "anthropic" },
    ...changes.slice(1),
    { model: "n" },
    { model: "m" },
  ].entries()) {
    Object.assign(app.settings.model, change);
    expect((await app.turn(`Turn ${turn}`)).reason).toBe("completed");
    expect(app.thoughts()).toEqual([`t${turn * 2}`]);
  }
  expect(
    app
      .last()
      .messages.find(({ role }) => role === "assistant")
      .content.at(-2).input.note,
  ).toBe("\ufffd 😀");
  app.expectAccounted();
});

test.for([
  [
    "chat",
    ({ messages }) => messages.slice(-4),
    [
      { role: "tool" },
      { role: "tool" },
      { role: "tool" },
      { role: "user", content: [{ type: "text" }, { type: "image_url" }] },
    ],
  ],
  [
    "anthropic",
    ({ messages }) => messages.at(-1).content,
    [{ content: [{ type: "text" }, { type: "image", source: { media_type: "image/png" } }] }, { is_error: true }, {}],
  ],
  [
    "responses",
    ({ input }) => input.slice(-3),
    [{ output: [{ type: "input_text" }, { type: "input_image" }] }, {}, { output: expect.stringContaining("alpha") }],
  ],
])("on %s a result's image reaches the model, and nothing parts the results", async ([api, resultsIn, expected]) => {
  const app = await startOn(api, [batch(...["b.png", "missing", "a.txt"].map((path) => ["read_file", { path }]))]);
  await app.turn("Look");
  expect(resultsIn(app.last())).toMatchObject(expected);
  app.expectAccounted();
});

test.for(["chat", "anthropic", "responses"])("on %s a reply that is cut off in a call is paid for", async (api) => {
  const usage = { prompt_tokens: 1000, completion_tokens: 500 };
  const app = await startOn(api, [{ ...read(), finish: "length", usage }, says("Done.", { usage })]);
  expect(await app.turn("Go")).toMatchObject({ steps: 0, usage: { input: 2000, output: 1000 } });
  app.expectAccounted();
});

test("a paused reply goes on", async () => {
  const app = await startOn("anthropic", [thinking("one", says("Half", { finish: "pause_turn" })), says("Whole.")]);
  expect((await app.turn("Go")).reason).toBe("completed");
  expect([app.messages().at(-1).content, app.thoughts()]).toEqual(["Whole.", ["one"]]);
  app.expectAccounted();
});

test("a tool whose schema branches at its top is offered on the Messages API", async () => {
  const app = await startOn("anthropic", []);
  await app.turn("Go", { tools: [{ ...fill, parameters: { anyOf: [{ required: ["n"] }] } }] });
  expect(app.last().tools.at(-1).description).toContain('"required":["n"]');
  app.expectAccounted();
});

test("Gemini gets a stand-in for the signature of another model's calls, and its own back", async () => {
  const signed = (thought_signature) => ({ google: { thought_signature } });
  const own = { index: 0, id: "g", type: "function", function: { name: "list_dir", arguments: "{}" } };
  const app = await startSession([
    batch(["list_dir", {}], ["glob", { pattern: "*" }]),
    says("Seen."),
    stream(delta({ tool_calls: [{ ...own, extra_content: signed("c2ln") }] }), delta({}, "tool_calls")),
    says("Seen again."),
  ]);
  app.settings.model.api = "chat";
  await app.turn("Look.");
  app.settings.model.model = "gemini-3.8-flash";
  await app.turn("Again.");

  expect(app.model.bodies[1]).not.toContain("thought_signature");
  const sent = JSON.parse(app.model.bodies[3]).messages.flatMap(({ tool_calls = [] }) => tool_calls);
  expect(sent.map((call) => call.extra_content)).toEqual([
    signed("skip_thought_signature_validator"),
    undefined,
    signed("c2ln"),
  ]);
  app.expectAccounted();
});
