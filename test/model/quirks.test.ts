import { expect, test } from "vitest";
import { serviceFailure } from "../../src/model/classify.ts";
import { calls, cuts, fails, raw, says } from "../support/model.ts";
import { BODY, delta, KEY, outcomeOf, sse, stream } from "./support.ts";

const hello = delta({ content: "Hi" }, "stop");
const fragment = (fields) => delta({ tool_calls: [fields] });
const readCall = (id, args) => ({ id, type: "function", function: { name: "read", arguments: args } });
const decoded = (id, args) => ({ id, name: "read", arguments: args });
const endCalls = delta({}, "tool_calls");
const usage = { prompt_tokens: 40, completion_tokens: 6 };
const counted = { usage: { input: 40, cached: 32, output: 6 } };
const signature = { extra_content: { google: { thought_signature: "c2ln" } } };
const completion = { choices: [{ message: { tool_calls: [readCall("a", "{}")] }, finish_reason: "stop" }] };

test.for([
  ["a missing id stays empty", stream(fragment(readCall(undefined, "")), endCalls), { calls: [decoded("", "{}")] }],
  ["arguments as an object", stream(fragment(readCall("a", { n: 1 })), endCalls), { calls: [decoded("a", '{"n":1}')] }],
  ["cut arguments are not repaired", calls("read", '{"pa'), { calls: [{ arguments: '{"pa' }] }],
  [
    "interleaved calls",
    stream(
      ...["a", "b"].map((id, index) => fragment({ index, ...readCall(id, `{"${id}"`) })),
      ...[0, 1].map((index) => fragment({ index, function: { arguments: ":1}" } })),
      endCalls,
    ),
    { calls: [decoded("a", '{"a":1}'), decoded("b", '{"b":1}')] },
  ],
  [
    "a late signature",
    stream(fragment(readCall("a", "{}")), fragment(signature), endCalls),
    { calls: [{ state: { wire: "chat", data: signature } }] },
  ],
  ["text that hit the limit", says("Half", { finish: "length" }), { text: "Half", finish: "length" }],
  ["a repeated finish, and no delta", stream(hello, { choices: [{ finish_reason: "stop" }] }), { text: "Hi" }],
  ["no [DONE] and no last line end", raw(sse(hello).trim()), { text: "Hi" }],
  ["a byte order mark and no space", raw(`\ufeffdata:${JSON.stringify(hello)}\r\n`), { text: "Hi" }],
  [
    "an event over several lines",
    raw(`${JSON.stringify(hello, null, 1).replace(/^/gm, "data: ")}\n\n`),
    { text: "Hi" },
  ],
  [
    "plain JSON after blank lines",
    raw(`\n\n${JSON.stringify(completion, null, 2)}`, "application/json"),
    { calls: [decoded("a", "{}")] },
  ],
  ["another model answers", stream({ ...hello, model: "auto" }), { servedBy: "auto" }],
  ["usage in the choice", stream({ choices: [{ usage: { ...usage, cached_tokens: 32 } }] }, hello), counted],
  ["DeepSeek's cache hits", stream(hello, { usage: { ...usage, prompt_cache_hit_tokens: 32 } }), counted],
  [
    "OpenAI's cache hits",
    stream(hello, { usage: { ...usage, prompt_tokens_details: { cached_tokens: 32 } } }),
    counted,
  ],
  ["another word for the limit", says("Half", { finish: "MAX_TOKENS" }), { finish: "length" }],
  ["another word for the end", says("Hi", { finish: "eos" }), { text: "Hi" }],
  ["reasoning counted apart", stream(hello, { usage: { ...usage, total_tokens: 146 } }), { usage: { output: 106 } }],
  [
    "cache writes",
    stream(hello, { usage: { ...usage, prompt_tokens_details: { cache_write_tokens: 30 } } }),
    { usage: { input: 40, written: 30 } },
  ],
  ["no usage", stream(hello), { usage: { input: Math.ceil(BODY.length / 4), cached: 0, output: 1, estimated: true } }],
])("accepts: %s", async ([, reply, expected]) => {
  expect(await outcomeOf(reply)).toMatchObject(expected);
});

const thought = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
const sealed = { type: "reasoning.encrypted", data: "x" };

test.for([
  [[{ reasoning: "a", reasoning_content: "" }, { reasoning: "b" }], { reasoning: "ab" }],
  [[{ reasoning: "a", reasoning_content: "a" }], { reasoning_content: "a" }],
  [[{ reasoning_content: "a" }, { encrypted_content: "z" }], { reasoning_content: "a", encrypted_content: "z" }],
  [
    [thought({ text: "a" }), thought({ text: "b", signature: "s" }), sealed].map((part) => ({
      reasoning_details: [part],
    })),
    { reasoning_details: [thought({ text: "ab", signature: "s" }), sealed] },
  ],
  [[{ reasoning_content: null }], undefined],
])("keeps reasoning under the service's own names: %j", async ([deltas, expected]) => {
  const reply = await outcomeOf(stream(...deltas.map((fields) => delta(fields)), hello));
  expect(reply).toMatchObject({ text: "Hi" });
  expect(reply.reasoning).toEqual(expected);
});

const endsWith = (finish) => says("Half", { finish });

test.for([
  ["length inside a call", { ...calls("read", "{"), finish: "length" }, "cut_off", "never"],
  ["length while thinking", says("", { reasoning: "Hm", finish: "length" }), "cut_off", "never"],
  ["a dropped connection", cuts(calls("read")), "network", "until_back"],
  ["[DONE] without a finish", stream(delta({ content: "Half" })), "provider", "few_times"],
  ["an empty reply", says(" "), "provider", "few_times"],
  ["an empty body", raw(""), "provider", "few_times"],
  ["a damaged event", raw(`data: {"choi\n\n${sse(hello)}`), "provider", "few_times"],
  ["a web page", raw("<html>Sign in</html>", "text/html"), "provider", "few_times"],
  ["a call without a name", stream(fragment({ function: { arguments: "{}" } }), endCalls), "provider", "few_times"],
  ["no resources", endsWith("insufficient_system_resource"), "unavailable", "until_back"],
  ["aborted", endsWith("aborted"), "unavailable", "until_back"],
  ["network_error", endsWith("network_error"), "unavailable", "until_back"],
  ["a filtered reply", endsWith("content_filter"), "content_filter", "never"],
  ["Gemini's filter", endsWith("SAFETY"), "content_filter", "never"],
  ["a malformed call", endsWith("function_call_filter: MALFORMED_FUNCTION_CALL"), "provider", "few_times"],
  ["an unknown finish after a call", { ...calls("read"), finish: "other" }, "provider", "few_times"],
  [
    "MiniMax's error",
    stream({ base_resp: { status_code: 1008, status_msg: "insufficient balance" } }),
    "quota",
    "never",
  ],
  ["a full window", endsWith("model_context_window_exceeded"), "overflow", "never"],
  ["an inner 401", stream({ error: { code: 401, message: "No" } }), "bad_key", "never"],
  ["an error in an array", raw('[{"error":{"code":429,"message":"Slow"}}]'), "rate_limited", "until_back"],
  ["401", fails(401), "bad_key", "never"],
  ["402", fails(402), "quota", "never"],
  ["404", fails(404, { code: "UnsupportedModel" }), "bad_model", "never"],
  ["408", fails(408), "unavailable", "until_back"],
  ["409", fails(409), "unavailable", "until_back"],
  ["413", fails(413), "overflow", "never"],
  ["422", fails(422), "provider", "never"],
  ["503", fails(503), "unavailable", "until_back"],
  ["a redirect", fails(308, { headers: { location: "/elsewhere" } }), "bad_config", "never"],
  ["OpenAI's quota", fails(429, { code: "insufficient_quota" }), "quota", "never"],
  ["GLM's quota", fails(429, { code: "1308" }), "quota", "never"],
  ["GLM's overflow", fails(400, { code: "1261" }), "overflow", "never"],
  ["an overdue account", fails(403, { code: "AccountOverdueError" }), "quota", "never"],
  ["Ark's filter", fails(400, { code: "InputTextSensitiveContentDetected" }), "content_filter", "never"],
  ["a rate limit on length", fails(429, { message: "Rate limit: prompt too long" }), "rate_limited", "until_back"],
  ["lost reasoning", fails(400, { message: "reasoning_content is missing" }), "reasoning_required", "never"],
  ["x-should-retry: false", fails(500, { headers: { "x-should-retry": "false" } }), "unavailable", "never"],
  ["x-should-retry: true", fails(400, { headers: { "x-should-retry": "true" } }), "provider", "until_back"],
])("refuses: %s", async ([, reply, code, retry]) => {
  expect(await outcomeOf(reply)).toMatchObject({ code, retry, sent: true });
});

test.for([
  "context_length_exceeded",
  "Your input exceeds the context window of this model",
  "This endpoint's maximum context length is 8192 tokens",
  "The input token count (1196265) exceeds the maximum number of tokens allowed",
  "Total tokens of image and text exceed max message tokens",
  "Range of input length should be [1, 30720]",
  "Your request exceeded model token limit: 262144",
  "Prompt too long",
  "Prompt exceeds max length",
  "tokens to keep from the initial prompt is greater than the context length",
  "the request exceeds the available context size",
  "Context size has been exceeded.",
  "invalid params, context window exceeds limit (2013)",
  "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
  "Please reduce the length of the messages or completion.",
  "The input (140000 tokens) is longer than the model's context length (131072 tokens).",
  "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8193.",
  "the input length exceeds the context length",
  "input length and `max_tokens` exceed context limit: 154996 + 64000 > 200000",
  "Request too large for gpt-4o in organization o on tokens per min (TPM): Limit 30000. See /account/rate-limits",
])("an overflow is known by its words, whatever the status: %s", async (message) => {
  expect(await outcomeOf(fails(500, { message }))).toMatchObject({ code: "overflow", retry: "never" });
});

const OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const inQuota = (message) => ({ error: { code: "insufficient_quota", message } });
const said = (message, type = "invalid_request_error") => ({ error: { type, message } });

test.for([
  [429, inQuota(`${OVER_QUOTA} See https://help.aliyun.com/zh/model-studio/error-code#token-limit`), "rate_limited"],
  [429, inQuota("Allocated quota exceeded, please increase your quota limit."), "rate_limited"],
  [429, inQuota("Free allocated quota exceeded."), "quota"],
  [429, inQuota(OVER_QUOTA), "quota"],
  [429, { error: { code: "1113", message: "请充值。" } }, "quota"],
  [403, said("You've reached your usage limit for this billing cycle.", "access_terminated_error"), "quota"],
  [403, said("You may not use this model.", "permission_error"), "bad_key"],
  [400, said("Your credit balance is too low to access the Anthropic API."), "quota"],
  [400, said("Invalid schema for function 'get_rate_limit': 'the rate limit' is not of type 'object'"), "provider"],
  [400, said("The name mcp__api__rate-limit is used twice."), "provider"],
  [400, said("Tool set_content_filter has no parameters."), "provider"],
  [400, said("Rate limit reached."), "rate_limited"],
  [200, said("Slow down.", "rate_limit_error"), "rate_limited"],
  [200, said("invalid x-api-key", "authentication_error"), "bad_key"],
  [400, said("Model Not Exist"), "bad_model"],
  [404, said("model 'qwen9' not found"), "bad_model"],
  [404, said("model: claude-9", "not_found_error"), "bad_model"],
  [404, said("No endpoints found for acme/large."), "bad_model"],
  [404, "", "bad_config"],
  [404, "404 page not found", "bad_config"],
  [404, "<html><h1>Nothing here</h1></html>", "bad_config"],
  [404, { detail: "Not Found" }, "bad_config"],
  [404, said("Invalid URL (POST /v1/models/chat/completions)"), "bad_config"],
  [405, "", "bad_config"],
  [200, { error: "Unexpected endpoint or method. (POST /chat/completions)." }, "bad_config"],
])("HTTP %s with %j means %s", ([status, body, code]) => {
  const failure = serviceFailure(body, status);
  expect(failure).toMatchObject({ code, retry: code === "rate_limited" ? "until_back" : "never" });
  expect(failure.message.includes("no API at this path")).toBe(code === "bad_config");
});

test("a spent quota names its reset, read by the offset and not by CST", async () => {
  const message = "You have exceeded the monthly usage quota. It will reset at 2099-09-23 23:59:59 +0800 CST.";
  const failure = await outcomeOf(fails(429, { code: "AccountQuotaExceeded", message }));
  expect(failure).toMatchObject({ code: "quota", retry: "never", message: expect.stringContaining("2099-09-23") });
  expect((Date.now() + failure.retryAfterMs - Date.parse("2099-09-23T15:59:59Z")) / 60_000).toBeCloseTo(0, 0);
});

test("a key that the service quotes back is hidden, and a long message is cut", async () => {
  const failure = await outcomeOf(fails(401, { message: `Wrong key ${KEY}. `.repeat(500) }));
  expect(failure.message).toContain("Wrong key [key].");
  expect(failure.stack).not.toContain(KEY.slice(0, 5));
  expect(failure.message.length).toBeLessThan(1000);
});
