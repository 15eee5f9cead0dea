// What a service has said of a model is kept in the home folder, so that most turns start without asking.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Model, Profile, StatedFacts } from "../../protocol/index.ts";
import { sha256, writeJsonFile } from "../../system/index.ts";
import { factsOf } from "../facts.ts";
import { withApi } from "./api.ts";
import { mayBeLocal, presetAt } from "./presets.ts";

type Kept = { at: number; facts: StatedFacts };

const KEPT_MS = 24 * 3_600_000;

/** Those of Ollama, LM Studio, llama.cpp, vLLM and SGLang. */
const LOCAL_PORTS = ["11434", "1234", "8080", "8000", "30000"];

/** A tag, a repository, a file, a size, or a family of open models. */
const OPEN_MODEL = /[:/]|gguf|\d+b\b|llama|qwen|gemma|stral|phi|oss|deepseek|glm|kimi|minimax|granite|coder|local/i;

/** These run only at their makers'. */
const CLOSED_MODEL = /claude|gpt-\d|gemini|grok/i;

function pathOf(home: string, { baseUrl, model }: Profile): string {
  return join(home, "facts", `${sha256(`${model} at ${baseUrl}`).slice(-16)}.json`);
}

function readKept(home: string, profile: Profile): Kept | undefined {
  try {
    const kept = JSON.parse(readFileSync(pathOf(home, profile), "utf8"));
    return kept.facts && kept;
  } catch {
    // What is missing or damaged is asked for again.
    return undefined;
  }
}

/** With its API, and what its service last said of it. Calls no service. */
export function asLastStated<Given extends Profile>(home: string, profile: Given): Given & Pick<Model, "stated"> {
  return { ...withApi(profile), stated: readKept(home, profile)?.facts };
}

/** Asks the service now, and keeps its answer. */
export async function restate(home: string, given: Model, stop?: AbortSignal): Promise<Model> {
  const model = asLastStated(home, given);
  if (presetAt(model.baseUrl)?.stated) return model;
  const { askService } = await import("./ask-service.ts");
  const facts = await askService(model, stop);
  if (!facts || stop?.aborted) return model;
  writeJsonFile(pathOf(home, model), { at: Date.now(), facts });
  return { ...model, stated: facts };
}

/** The model as a turn uses it. A local server is asked each time, since it may have been started with another window. */
export async function readyModel(home: string, given: Model, stop?: AbortSignal): Promise<Model> {
  const kept = readKept(home, given);
  const model = { ...withApi(given), stated: kept?.facts };
  const isLocal = kept?.facts.local || hasLocalPort(model);
  if (isLocal || (!kept && isWorthWaitingFor(model))) return restate(home, model, stop);
  const isDue = kept ? Date.now() - kept.at > KEPT_MS : !mayBeLocal(model.baseUrl);
  // The answer serves the next turn. If it cannot be kept, it is asked for again.
  if (isDue) restate(home, model).catch(() => {});
  return model;
}

function hasLocalPort({ baseUrl }: Model): boolean {
  return mayBeLocal(baseUrl) && LOCAL_PORTS.includes(new URL(baseUrl).port);
}

/** Whether the first turn would otherwise run on a guess. */
function isWorthWaitingFor(model: Model): boolean {
  // Anything else on this machine is a relay, which seldom knows more than the catalogue.
  if (mayBeLocal(model.baseUrl))
    return model.api === "anthropic" || (OPEN_MODEL.test(model.model) && !CLOSED_MODEL.test(model.model));
  const { price } = factsOf(model);
  return !price || price.estimated === true;
}
