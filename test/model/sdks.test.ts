// The official SDKs are the judges of the scripted model: they must read its streams, and it must take what they send back.
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { calls, drips, fails, says, startModel, thinking } from "../support/model.ts";

const SCRIPT = [
  drips(thinking("Look first.", { ...calls("read", { path: "a" }), text: "I will read." }), 1),
  says("Read."),
];
const user = { role: "user", content: "Go" };
const schema = { type: "object", properties: {} };

test("Chat Completions", async () => {
  await using model = await startModel([calls("read", { path: "a" }), fails(429)]);
  const { chat } = new OpenAI({ baseURL: model.url, apiKey: "k", maxRetries: 0 });
  const ask = () => chat.completions.stream({ model: "m", messages: [user] }).finalMessage();
  expect((await ask()).tool_calls).toMatchObject([{ function: { name: "read", arguments: '{"path":"a"}' } }]);
  await expect(ask()).rejects.toBeInstanceOf(OpenAI.RateLimitError);
});

test("Messages: thinking is bound to its prefix, results come first, and caching must be asked for", async () => {
  await using model = await startModel(SCRIPT);
  const client = new Anthropic({ baseURL: new URL(model.url).origin, apiKey: "k", maxRetries: 0 });
  const frame = { model: "m", max_tokens: 99, system: "Be brief.", tools: [{ name: "read", input_schema: schema }] };
  const ask = (messages, more = {}) => client.messages.stream({ ...frame, messages, ...more }).finalMessage();

  const { content, stop_reason, usage } = await ask([user]);
  expect(stop_reason).toBe("tool_use");
  expect(content).toMatchObject([{ thinking: "Look first." }, { text: "I will read." }, { input: { path: "a" } }]);
  expect(usage.cache_creation_input_tokens).toBeUndefined();

  const reply = { role: "assistant", content };
  const result = { type: "tool_result", tool_use_id: content[2].id, content: "ok" };
  const history = [user, reply, { role: "user", content: [result] }];
  const late = { role: "user", content: [{ type: "text", text: "Also" }, result] };
  await expect(ask(history, { system: "Be long." })).rejects.toThrow("bound to a different conversation");
  await expect(ask(history.with(0, { ...user, content: "Stop" }))).rejects.toThrow("bound to a different conversation");
  await expect(ask(history.with(2, late))).rejects.toThrow("without tool_result blocks immediately after");
  await expect(ask([user, reply])).rejects.toThrow("prefill");
  await expect(ask([{ ...user, content: " " }])).rejects.toBeInstanceOf(Anthropic.BadRequestError);

  const second = await ask(history, { cache_control: { type: "ephemeral" } });
  expect(second.content.at(-1).text).toBe("Read.");
  expect(second.usage.cache_read_input_tokens).toBeGreaterThan(0);
  expect(second.usage.cache_creation_input_tokens).toBeGreaterThan(0);
});

test("Responses: reasoning goes with the item after it, to the same model, and tools are not strict", async () => {
  await using model = await startModel(SCRIPT);
  const client = new OpenAI({ baseURL: model.url, apiKey: "k", maxRetries: 0 });
  const tool = { type: "function", name: "read", parameters: schema, strict: false };
  const frame = { model: "m", store: false, include: ["reasoning.encrypted_content"], tools: [tool] };
  const ask = (input, more = {}) => client.responses.stream({ ...frame, input, ...more }).finalResponse();

  const { output } = await ask([user]);
  expect(output).toMatchObject([
    { summary: [{ text: "Look first." }] },
    { phase: "commentary", content: [{ text: "I will read." }] },
    { name: "read", arguments: '{"path":"a"}' },
  ]);

  const history = [user, ...output, { type: "function_call_output", call_id: output[2].call_id, output: "ok" }];
  await expect(ask(history.toSpliced(1, 1))).rejects.toThrow("without its required 'reasoning' item");
  await expect(ask(history.toSpliced(2, 1))).rejects.toThrow("without its required following item");
  await expect(ask(history.slice(0, -1))).rejects.toThrow("no result for the call");
  await expect(ask(history, { model: "other" })).rejects.toThrow("could not be verified");
  await expect(ask(history, { tools: [{ ...tool, strict: undefined }] })).rejects.toThrow("not strict");
  await expect(ask(history, { store: undefined })).rejects.toBeInstanceOf(OpenAI.BadRequestError);

  const second = await ask(history);
  expect(second.output.at(-1).content[0].text).toBe("Read.");
  expect(second.usage.input_tokens_details.cached_tokens).toBeGreaterThan(0);
});
