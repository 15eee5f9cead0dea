// Streams of the Messages and Responses APIs, in the shapes that services and compatible hosts send.
import { describe, expect, test } from "vitest";
import { wireOf } from "../../src/model/wires.ts";
import { fails, raw, says, startModel } from "../support/model.ts";
import { askOn, replayed } from "../support/wires.ts";
import { gathered, sse } from "./support.ts";

async function outcomeOn(api, reply) {
  await using model = await startModel([reply]);
  const shown = { text: "", reasoning: "" };
  const onDelta = (kind, text) => (shown[kind] += text);
  return await askOn(api, model.url, onDelta).then(
    (whole) => ({ ...gathered(whole), shown, replayed: replayed(api, whole.blocks) }),
    (failure) => failure,
  );
}

describe("Messages", () => {
  const start = (message = {}) => ({
    type: "message_start",
    message: { id: "a", usage: { input_tokens: 9 }, ...message },
  });
  const block = (index, content_block, ...deltas) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  ];
  const text = (index, words) => block(index, { type: "text", text: "" }, { type: "text_delta", text: words });
  const use = (index, id, ...json) =>
    block(index, { type: "tool_use", id, name: "read", input: {} }, ...json.map((partial_json) => ({ partial_json })));
  const end = (stop_reason, usage = {}, more = {}) => [
    { type: "message_delta", delta: { stop_reason, ...more }, usage },
    { type: "message_stop" },
  ];
  const outcome = (...events) => outcomeOn("anthropic", raw(sse(...events.flat())));

  test("every block goes back unchanged and in its place, even empty thinking", async () => {
    const search = { type: "server_tool_use", id: "s", name: "search", input: {} };
    const reply = await outcome(
      start(),
      block(0, { type: "thinking", thinking: "" }, { thinking: "H" }, { thinking: "m" }, { signature: "one" }),
      text(1, "First. "),
      block(2, { type: "redacted_thinking", data: "two" }),
      use(3, "x", "", '{"a"', ":1}"),
      block(4, { type: "thinking", thinking: "", signature: "" }, { signature: "three" }),
      block(5, search, { partial_json: '{"q":1}' }),
      text(6, "Second."),
      text(7, "\n"),
      use(8, "y"),
      end("tool_use"),
    );
    expect(reply.shown).toEqual({ reasoning: "Hm", text: "First. Second.\n" });
    expect(reply.replayed[0].content).toEqual([
      { type: "thinking", thinking: "Hm", signature: "one" },
      { type: "text", text: "First. " },
      { type: "redacted_thinking", data: "two" },
      { type: "tool_use", id: "x", name: "read", input: { a: 1 } },
      { type: "thinking", thinking: "", signature: "three" },
      { ...search, input: { q: 1 } },
      { type: "text", text: "Second." },
      { type: "tool_use", id: "y", name: "read", input: {} },
    ]);
  });

  test("the input counts what was read from the cache and written to it, and later counts are totals", async () => {
    const usage = { input_tokens: 5, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 1 };
    const later = { input_tokens: 7, cache_read_input_tokens: null, output_tokens: 30 };
    const reply = await outcome(start({ usage }), start({ usage }), text(0, "Hi"), end("end_turn", later));
    expect(reply.usage).toEqual({ input: 127, cached: 100, written: 20, output: 30 });
  });

  test("a call may come whole, in the start of a message or in a reply that is not streamed", async () => {
    const whole = { content: [{ type: "tool_use", id: "x", name: "read", input: { a: 1 } }], stop_reason: "tool_use" };
    const plain = raw(JSON.stringify({ type: "message", ...whole }), "application/json");
    for (const reply of [await outcome(start(whole), { type: "message_stop" }), await outcomeOn("anthropic", plain)])
      expect(reply.calls).toEqual([{ id: "x", name: "read", arguments: '{"a":1}' }]);
  });

  test.for([
    ["end_turn", { finish: "end_turn" }],
    ["stop_sequence", { finish: "stop_sequence" }],
    ["pause_turn", { finish: "pause_turn" }],
    ["max_tokens", { finish: "length" }],
    ["model_context_window_exceeded", { code: "overflow" }],
    ["refusal", { code: "content_filter", retry: "never", message: expect.stringContaining("Not that") }],
    ["schema_enforcement_failed", { code: "provider", message: expect.stringContaining("schema_enforcement_failed") }],
    [null, { retry: "few_times" }],
  ])("the stop reason %s", async ([reason, expected]) => {
    const details = { stop_details: { explanation: "Not that" } };
    expect(await outcome(start(), text(0, "Hi"), end(reason, {}, details))).toMatchObject(expected);
  });

  test.for([
    ["a call at the output limit", [use(0, "x", "{}"), end("max_tokens")], { code: "cut_off" }],
    ["no message_stop", [text(0, "Hi"), end("end_turn")[0]], { code: "network" }],
    ["another reply spliced in", [use(0, "x", "{"), start({ id: "b" }), end("tool_use")], { retry: "few_times" }],
    ["nothing", [end("end_turn")], { retry: "few_times" }],
    ...[
      ["overloaded_error", "unavailable"],
      ["api_error", "unavailable"],
      ["rate_limit_error", "rate_limited"],
      ["permission_error", "bad_key"],
      ["invalid_request_error", "provider"],
    ].map(([type, code]) => [type, [text(0, "Hi"), { type: "error", error: { type, message: "No" } }], { code }]),
  ])("a stream is not accepted with %s", async ([, events, failure]) => {
    expect(await outcome(start(), ...events)).toMatchObject(failure);
  });

  test.for([
    [529, "Overloaded", "unavailable"],
    [400, "prompt is too long: 201000 tokens > 200000 maximum", "overflow"],
    [400, "input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000", "overflow"],
    [413, "Request exceeds the maximum size", "overflow"],
    [400, "Your credit balance is too low to access the API.", "quota"],
    [400, "messages.1.content.0: Invalid `signature` in `thinking` block", "reasoning_void"],
  ])("HTTP %s, %s", async ([status, message, code]) => {
    expect(await outcomeOn("anthropic", fails(status, { message }))).toMatchObject({ code });
  });
});

describe("Responses", () => {
  const event = (type, fields) => ({ type: `response.${type}`, ...fields });
  const done = (...items) => items.map((item, output_index) => event("output_item.done", { output_index, item }));
  const completed = (response = {}) => event("completed", { response });
  const thought = { type: "reasoning", id: "r", summary: [{ type: "summary_text", text: "Hm" }] };
  const sealed = { ...thought, encrypted_content: "whole" };
  const call = { type: "function_call", id: "f", call_id: "c", name: "read", arguments: '{"a":1}' };
  const message = (id, text, phase) => {
    const content = [{ type: "output_text", text, annotations: [] }];
    return { type: "message", id, role: "assistant", status: "completed", content, ...(phase && { phase }) };
  };
  const outcome = (...events) => outcomeOn("responses", raw(sse(...events.flat())));

  test("every item goes back in order, each message with its phase", async () => {
    const items = [sealed, message("a", "Looking.", "commentary"), call, message("b", "Found.", "final_answer")];
    const reply = await outcome(
      event("output_item.added", { output_index: 0, item: { ...thought, encrypted_content: "wh" } }),
      done(...items).slice(0, 1),
      event("output_text.delta", { output_index: 1, delta: "Looking." }),
      done(...items).slice(1, 3),
      event("output_text.delta", { output_index: 3, delta: "Found." }),
      done(...items).slice(3),
      completed({ output: items.with(0, { ...thought, encrypted_content: "again" }) }),
    );
    expect(reply.replayed).toEqual(items);
    expect(reply.shown).toEqual({ reasoning: "Hm", text: "Looking.\n\nFound." });
    expect(reply.text).toBe(reply.shown.text);
  });

  test.for([
    ["only in the final response", [done(thought, call), completed({ output: [sealed, call] })], [sealed, call]],
    ["in a response with no other events", [completed({ output: [sealed, call] })], [sealed, call]],
    ["missing", [done(thought, call), completed()], [{ ...call, id: undefined }]],
    ["followed by nothing", [done(call, sealed), completed()], [call]],
  ])("encrypted reasoning that is %s", async ([, events, items]) => {
    expect((await outcome(...events)).replayed).toEqual(items);
  });

  test("a local server's plain reasoning is shown and sent back", async () => {
    const plain = { type: "reasoning", id: "r", summary: [], content: [{ type: "reasoning_text", text: "Hm" }] };
    const reply = await outcome(done(plain, call), completed());
    expect([reply.shown.reasoning, reply.replayed]).toEqual(["Hm", [plain, call]]);
  });

  test("an item that is never done has what was streamed, and a reply need not be streamed", async () => {
    const streamed = await outcome(
      event("output_item.added", { output_index: 0, item: { ...call, arguments: "" } }),
      ['{"a"', ":1}"].map((delta) => event("function_call_arguments.delta", { output_index: 0, delta })),
      completed(),
    );
    const body = JSON.stringify({ object: "response", status: "completed", error: null, output: [call] });
    expect(streamed.replayed).toEqual([call]);
    expect((await outcomeOn("responses", raw(body, "application/json"))).replayed).toEqual([call]);
  });

  test("cache reads and writes are parts of the input", async () => {
    const usage = {
      input_tokens: 90,
      input_tokens_details: { cached_tokens: 60, cache_write_tokens: 20 },
      output_tokens: 5,
    };
    const reply = await outcome(done(call), completed({ usage }));
    expect(reply.usage).toEqual({ input: 90, cached: 60, written: 20, output: 5 });
  });

  const incomplete = (reason) => event("incomplete", { response: { incomplete_details: { reason } } });
  const failed = (code) => event("failed", { response: { error: { code, message: "No" } } });
  test.for([
    ["text at the output limit", [done(message("a", "Hi")), incomplete("max_output_tokens")], { finish: "length" }],
    ["a call at the output limit", [done(call), incomplete("max_output_tokens")], { code: "cut_off" }],
    ["a filter", [done(call), incomplete("content_filter")], { code: "content_filter" }],
    ["a deadline", [done(call), incomplete("reasoning_deadline_exceeded")], { retry: "few_times" }],
    ["a server's fault", [failed("server_error")], { code: "unavailable", retry: "until_back" }],
    ["a bad prompt", [failed("invalid_prompt")], { code: "provider", retry: "never" }],
    ["too long a prompt", [failed("context_length_exceeded")], { code: "overflow" }],
    ["a flat error", [{ type: "error", code: "rate_limit_exceeded", message: "Slow" }], { code: "rate_limited" }],
    ["a nested error", [{ type: "error", error: { code: "insufficient_quota" } }], { code: "quota" }],
    ["no last event", [done(call)], { code: "network" }],
    ["only reasoning", [done(sealed), completed()], { retry: "few_times" }],
  ])("a stream that ends with %s", async ([, events, expected]) => {
    expect(await outcome(...events)).toMatchObject(expected);
  });
});

test.for([
  ["anthropic", "/v1/messages", { "x-api-key": "key-1", "anthropic-version": "2023-06-01" }],
  ["responses", "/v1/responses", { authorization: "Bearer key-1" }],
])("%s takes an address with or without its path, and estimates missing usage", async ([api, path, headers]) => {
  await using model = await startModel([says("Hi", { usage: null })]);
  expect((await askOn(api, model.url)).usage.estimated).toBe(true);
  expect(model.headers[0]).toMatchObject(headers);
  expect(["/v1", "/v1/", path, `${path}/`].map(wireOf(api).path)).toEqual(Array(4).fill(path));
});
