import { expect, test } from "vitest";
import { asLastStated, factsOf, PRESETS, readyModel, withCost } from "../../src/model/index.ts";
import { withApi } from "../../src/model/profiles/api.ts";
import { addUsage, describeCost, NO_USAGE } from "../../src/protocol/index.ts";
import { scratchFolder } from "../support/folder.ts";
import { startService } from "../support/service.ts";

const GATEWAY = "https://gateway.example/v1";
const SONNET = "claude-sonnet-4-6";

test.for([
  "Claude-Sonnet-4.6",
  "anthropic/claude-sonnet-4.6",
  "claude-sonnet-4-6-20260217",
  "claude-sonnet-4-6@20260217",
  "us.anthropic.claude-sonnet-4-6-20260217-v1:0",
])("%s is known behind a gateway, where its price is an estimate", (model) => {
  const own = factsOf({ baseUrl: "https://api.anthropic.com/v1", model: SONNET });
  expect(own.price.estimated).toBeUndefined();
  expect(factsOf({ baseUrl: GATEWAY, model })).toEqual({ ...own, price: { ...own.price, estimated: true } });
});

test.for([
  [GATEWAY, "constructor"],
  [GATEWAY, `${SONNET}-mini`],
  [GATEWAY, `${SONNET}:free`],
  [GATEWAY, "gpt-oss-20b"],
  ["http://localhost:11434/v1", "gpt-4o"],
])("nothing is claimed at %s of %s", ([baseUrl, model]) => {
  expect(factsOf({ baseUrl, model })).toEqual({});
});

test.for([PRESETS[0].baseUrl, "https://api.z.ai/api/coding/paas/v4", "https://token-plan.example/v1"])(
  "the plan at %s has a window and no price",
  (baseUrl) => {
    const { window, price } = factsOf({ baseUrl, model: "glm-5.3" });
    expect([window >= 1_000_000, price]).toEqual([true, undefined]);
  },
);

test("each suggested model of a service that bills by the token is in the catalogue", () => {
  for (const { baseUrl, models, terms } of PRESETS) {
    for (const model of terms ? models.slice(0, 1) : models) {
      const { window, price } = factsOf({ baseUrl, model });
      expect([model, window > 100_000, price !== undefined]).toEqual([model, true, !terms]);
    }
  }
});

test.for([
  ["https://api.openai.com/v1/", "gpt-4o", "responses"],
  ["https://api.anthropic.com/v1", "any", "anthropic"],
  ["https://mine.openai.azure.com/openai/v1", "gpt-6-sol", "responses"],
  ["https://mine.openai.azure.com/openai/v1", "deepseek-v4-pro", "chat"],
  ["https://api.deepseek.com/anthropic/v1", "deepseek-flash", "anthropic"],
  [`${GATEWAY}/responses`, "any", "responses"],
  [GATEWAY, SONNET, "chat"],
])("%s is asked for %s by %s, unless the profile says otherwise", ([baseUrl, model, api]) => {
  expect(withApi({ baseUrl, model }).api).toBe(api);
  expect(withApi({ baseUrl, model, api: "chat" }).api).toBe("chat");
});

test("options that were written for OpenAI's Chat Completions carry over to Responses", () => {
  const options = { max_completion_tokens: 9000, reasoning_effort: "high", stream_options: null, service_tier: "flex" };
  const { maxOutput, effort, options: left } = withApi({ baseUrl: "https://api.openai.com/v1", model: "m", options });
  expect([maxOutput, effort, left]).toEqual([9000, "high", { service_tier: "flex" }]);
});

test("a cost counts cache reads and writes and a long request's rates, and a sum with a gap has none", () => {
  const price = { currency: "USD", input: 2, cached: 0.2, written: 2.5, output: 10 };
  const stated = { price: { ...price, tiers: [{ above: 1e6, input: 4, cached: 4, output: 20 }] } };
  const model = { baseUrl: GATEWAY, model: "m", stated };
  const short = withCost(model, { input: 1e6, cached: 5e5, written: 4e5, output: 1e5 });
  const long = withCost(model, { input: 2e6, cached: 0, output: 1e5 });
  expect([short.cost.amount, long.cost.amount]).toEqual([2.3, 10]);
  expect([short, long].reduce(addUsage, NO_USAGE).cost).toEqual({ amount: 12.3, currency: "USD" });
  expect([short, { input: 1, cached: 0, output: 1 }, long].reduce(addUsage).cost).toBeUndefined();
  const shown = [0, 0.000_123_45, 0.5, 12.3].map((amount) => describeCost({ amount, currency: "USD" }));
  expect(shown).toEqual(["$0.00", "$0.000123", "$0.50", "$12.30"]);
});

test("the service's listing outranks the catalogue, the profile outranks both, and the answer is kept", async () => {
  const yes = { supported: true };
  const capabilities = { effort: { supported: true, low: yes, max: { supported: false }, xhigh: null } };
  const listed = { id: SONNET, max_input_tokens: 123_000, max_tokens: 9000, capabilities };
  const { url, asked } = await startService({ "/v1/models": () => ({ data: [listed] }) });
  const [home, given] = [scratchFolder(), { name: "p", baseUrl: url, model: SONNET, api: "anthropic", apiKey: "k" }];

  const facts = { window: 123_000, maxOutput: 9000, efforts: ["low"], images: true };
  expect(factsOf(await readyModel(home, given))).toMatchObject(facts);
  expect(factsOf(await readyModel(home, { ...given, window: 50_000 }))).toMatchObject({ ...facts, window: 50_000 });
  expect(asked).toMatchObject([{ headers: { "x-api-key": "k" } }]);
});

test("OpenRouter's prices are by the token, and a router's are unknown", async () => {
  const pricing = { prompt: "0.000003", completion: "0.000015", input_cache_write: "0.00000375" };
  const data = [
    { id: "a/one", context_length: 64_000, pricing, architecture: { input_modalities: ["text"] } },
    { id: "a/auto", context_length: 64_000, pricing: { prompt: "-1", completion: "-1" }, max_tokens: null },
  ];
  const { url } = await startService({ "/v1/models": () => ({ data }) });
  const ask = async (model) => factsOf(await readyModel(scratchFolder(), { name: "p", baseUrl: url, model }));
  const price = { currency: "USD", input: 3, cached: 3, written: 3.75, output: 15 };
  expect(await ask("a/one")).toEqual({ window: 64_000, images: false, price });
  expect(await ask("a/auto")).toEqual({ window: 64_000 });
});

test("Ollama is asked before each turn for the window that it really gives", async () => {
  let [loaded, window] = [false, 4096];
  const { url } = await startService({
    "/api/generate"() {
      loaded = true;
    },
    "/api/ps": () => ({ models: loaded ? [{ name: "qwen3:latest", context_length: window }] : [] }),
    "/api/show": () => ({ capabilities: ["tools"], model_info: { "qwen3.context_length": 262_144 } }),
  });
  const [home, given] = [scratchFolder(), { name: "environment", baseUrl: url, model: "qwen3" }];
  expect(factsOf(await readyModel(home, given))).toEqual({ window: 4096, images: false });
  window = 64_000;
  await readyModel(home, given);
  expect(factsOf(asLastStated(home, given)).window).toBe(64_000);
});

const id = "deepseek-ai/DeepSeek-V4-Pro";
test.for([
  ["/props", { default_generation_settings: { n_ctx: 8192 } }],
  ["/api/v0/models", { data: [{ id, state: "loaded", max_context_length: 1e6, loaded_context_length: 8192 }] }],
  ["/v1/models", { data: [{ id, max_model_len: 8192 }] }],
])("a server that answers %s has its own window, and not the maker's price", async ([path, answer]) => {
  const { url } = await startService({ [path]: () => answer });
  expect(factsOf(await readyModel(scratchFolder(), { name: "p", baseUrl: url, model: id }))).toEqual({ window: 8192 });
});

test("a relay on this machine is asked nothing before a turn", async () => {
  const { url, asked } = await startService({});
  for (const model of [SONNET, "mine"]) await readyModel(scratchFolder(), { name: "p", baseUrl: url, model });
  expect(asked).toEqual([]);
});
