import { once } from "node:events";
import { json } from "node:stream/consumers";
import * as z from "zod";
import {
  causeOf,
  EFFORTS,
  Failure,
  type Model,
  type Price,
  routeOf,
  type StatedFacts,
  t,
} from "../../protocol/index.ts";
import { openRequest } from "../../system/index.ts";
import { wireOf } from "../wires.ts";
import { withApi } from "./api.ts";
import { presetAt } from "./presets.ts";

export type Service = Pick<Model, "baseUrl" | "api" | "apiKey">;

const LISTING_MS = 10_000;

/** A field that has another shape at some service counts as absent. */
export function ifValid<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const tokens = ifValid(z.int().positive());
const support = ifValid(z.object({ supported: z.boolean() }));
const perToken = ifValid(
  z
    .union([z.string().min(1), z.number()])
    .transform(Number)
    .pipe(z.number().nonnegative()),
);

/** Each service has its own names for the same few facts. */
const listedSchema = z.object({
  id: z.string(),
  owned_by: ifValid(z.string()),
  // Anthropic
  max_input_tokens: tokens,
  max_tokens: tokens,
  capabilities: ifValid(
    z.object({
      image_input: support,
      effort: ifValid(z.record(z.string(), support)),
      thinking: ifValid(z.object({ types: z.object({ adaptive: support, disabled: support }) })),
    }),
  ),
  // OpenRouter
  context_length: tokens,
  top_provider: ifValid(z.object({ max_completion_tokens: tokens })),
  architecture: ifValid(z.object({ input_modalities: z.array(z.string()) })),
  pricing: ifValid(
    z.object({ prompt: perToken, completion: perToken, input_cache_read: perToken, input_cache_write: perToken }),
  ),
  // Groq; Kimi; vLLM and SGLang; llama.cpp
  context_window: tokens,
  supports_image_in: ifValid(z.boolean()),
  max_model_len: tokens,
  meta: ifValid(z.object({ n_ctx: tokens })),
});
type Listed = z.infer<typeof listedSchema>;

const listingSchema = z.object({ data: z.array(listedSchema).nullable() });

/** What Ollama, LM Studio, llama.cpp, vLLM and SGLang give as a model's owner. */
const LOCAL_OWNERS = ["library", "organization_owner", "llamacpp", "vllm", "sglang"];

/** Services list these beside the models that can hold a conversation. */
const NOT_FOR_CHAT = /embed|rerank|whisper|\btts\b|dall-e|moderation|transcribe/i;

/** The names of a service's models. */
export async function discoverModels(service: Service): Promise<string[]> {
  const models = await listModels(service, AbortSignal.timeout(LISTING_MS));
  return [...models.keys()].filter((name) => !NOT_FOR_CHAT.test(name));
}

/** What to offer in place of a model that its service refused. The suggestions come first, unless the service lacks them. */
export async function otherModelsAt(model: Model): Promise<string[]> {
  const preset = presetAt(model.baseUrl);
  const listed = preset?.stated ? undefined : await discoverModels(model).catch(() => undefined);
  const suggested = preset?.models.filter((name) => listed?.includes(name) ?? true) ?? [];
  return [...new Set([...suggested, ...(listed ?? [])])].filter((name) => name !== model.model);
}

/** What a service says of each of its models, by name. */
export async function listModels(given: Service, signal: AbortSignal): Promise<Map<string, StatedFacts>> {
  const service = withApi({ ...given, model: "" });
  const route = routeOf(service.baseUrl);
  const url = new URL(service.baseUrl);
  url.pathname = new URL(`${route}/models`).pathname;
  // Anthropic gives 20 unless asked for more.
  if (url.hostname === "api.anthropic.com") url.searchParams.set("limit", "1000");
  const { status, body } = await askFor(url, service, signal).catch((cause: unknown) => {
    throw new Failure("network", t("model.no_listener", { address: route, words: causeOf(cause) }));
  });
  const { data: listing } = listingSchema.safeParse(body);
  if (!listing) throw whyUnlisted(route, status);
  // Gemini lists `models/NAME`, and is asked by `NAME`.
  return new Map((listing.data ?? []).map((listed) => [listed.id.replace(/^models\/(?=gem)/, ""), factsIn(listed)]));
}

/** Gets JSON, or posts `input` for it. An answer that is not JSON has no body. */
export async function askFor(
  url: URL,
  { api, apiKey }: Service,
  signal: AbortSignal,
  input?: object,
): Promise<{ status: number; body: unknown }> {
  const headers = { ...wireOf(api).headers(apiKey ?? ""), ...(input && { "content-type": "application/json" }) };
  const request = await openRequest(url, { method: input ? "POST" : "GET", headers, signal });
  // An error in the middle of the body shows as an answer that cannot be read.
  request.on("error", () => {});
  const [response] = await once(request.end(input && JSON.stringify(input)), "response");
  return { status: response.statusCode, body: await json(response).catch(() => undefined) };
}

function factsIn(listed: Listed): StatedFacts {
  const { capabilities, architecture } = listed;
  const thinking = capabilities?.thinking?.types;
  const levels = EFFORTS.filter((level) => capabilities?.effort?.[level]?.supported);
  const running = listed.max_model_len ?? listed.meta?.n_ctx;
  return {
    window: running ?? listed.max_input_tokens ?? listed.context_length ?? listed.context_window,
    maxOutput: listed.max_tokens ?? listed.top_provider?.max_completion_tokens,
    images:
      capabilities?.image_input?.supported ??
      architecture?.input_modalities.includes("image") ??
      listed.supports_image_in,
    // A model with no levels of its own may still think within a budget.
    efforts: levels.length === 0 ? undefined : thinking?.disabled?.supported ? ["none", ...levels] : levels,
    adaptive: thinking?.adaptive?.supported,
    price: priceIn(listed),
    local: running !== undefined || LOCAL_OWNERS.includes(listed.owned_by ?? "") || undefined,
  };
}

function priceIn({ pricing }: Listed): Price | undefined {
  if (pricing?.prompt === undefined || pricing.completion === undefined) return undefined;
  const perMillion = (rate: number): number => Number((rate * 1e6).toPrecision(10));
  const { prompt, completion, input_cache_read = prompt, input_cache_write } = pricing;
  return {
    currency: "USD",
    input: perMillion(prompt),
    cached: perMillion(input_cache_read),
    written: input_cache_write ? perMillion(input_cache_write) : undefined,
    output: perMillion(completion),
  };
}

function whyUnlisted(route: string, status: number): Failure {
  if (status === 401 || status === 403) return new Failure("bad_key", t("model.list_needs_key", { address: route }));
  if (status === 503) return new Failure("unavailable", t("model.loading", { address: route }));
  return new Failure("provider", t("model.no_list", { address: route }));
}
