import type { Model, ModelTest } from "../../protocol/index.ts";
import {
  callsIn,
  Failure,
  type Health,
  type Probe,
  reportOf,
  routeOf,
  type ToolDefinition,
  t,
  textIn,
} from "../../protocol/index.ts";
import { bodyOf, encodeFrame, encodeMessage, optionsOf } from "../body.ts";
import { checkEffort } from "../facts.ts";
import { ProviderFailure, type Reply, requestReply } from "../request.ts";
import type { WireMessage } from "../wire.ts";
import { wireOf } from "../wires.ts";
import { withApi } from "./api.ts";
import { discoverModels } from "./listing.ts";
import { presetAt } from "./presets.ts";

/** A local server may have to load the model first. */
const ANSWER_SECONDS = 90;

const GREEN_SQUARE =
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEUAoAAJfYEzAAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC";

type Trial = { blocks: WireMessage["blocks"]; tools?: ToolDefinition[] };
type Answer = Reply & { pieces: number; ms: number };

/** Long enough to come in several pieces from a service that streams. */
const TEXT_TRIAL: Trial = { blocks: [{ type: "text", text: "Count from one to ten in words, and say nothing else." }] };
const TOOL_TRIAL: Trial = {
  blocks: [{ type: "text", text: "Call the ping tool." }],
  tools: [{ name: "ping", description: "Pings.", parameters: { type: "object", properties: {} } }],
};
const IMAGE_TRIAL: Trial = {
  blocks: [
    { type: "text", text: "Name this picture's colour in one English word." },
    { type: "image", mediaType: "image/png", base64: GREEN_SQUARE },
  ],
};

/** It sets no output limit, because services disagree on the name of that field. Only a stale connection is tried again. */
async function ask(model: Model, trial: Trial, stop?: AbortSignal): Promise<Answer> {
  const wire = wireOf(model.api);
  const body = bodyOf([
    encodeFrame(wire, { model: model.model, options: optionsOf(model), tools: trial.tools ?? [] }),
    encodeMessage(wire, { role: "user", blocks: trial.blocks }),
  ]);
  const deadline = AbortSignal.timeout(ANSWER_SECONDS * 1000);
  const signal = stop ? AbortSignal.any([deadline, stop]) : deadline;
  const start = Date.now();
  let pieces = 0;
  try {
    const reply = await requestReply(body, model, {
      signal,
      onDelta: (kind) => (pieces += Number(kind === "text")),
    });
    return { ...reply, pieces, ms: Date.now() - start };
  } catch (error) {
    if (error instanceof ProviderFailure && error.retry === "at_once") return ask(model, trial, stop);
    if (!deadline.aborted) throw error;
    throw new Failure("timeout", t("model.no_answer", { address: routeOf(model.baseUrl), count: ANSWER_SECONDS }));
  }
}

/** Checks the address, the key, the model's name and options, and that tools are accepted, with one tiny chat call. */
export async function testModel(model: Model, stop?: AbortSignal): Promise<ModelTest> {
  try {
    checkEffort(model);
    return { ok: true, ms: (await ask(withApi(model), { ...TEXT_TRIAL, tools: TOOL_TRIAL.tools }, stop)).ms };
  } catch (error) {
    return { ok: false, failure: reportOf(error) };
  }
}

/** Three tiny chat calls and a listing. What they leave in doubt stays unknown. */
export async function probeModel(model: Model, stop?: AbortSignal): Promise<Probe> {
  const at = Date.now();
  let answer: Answer;
  try {
    answer = await ask(model, TEXT_TRIAL, stop);
  } catch (error) {
    return { at, health: healthAfter(error), capabilities: {} };
  }
  const capabilities = {
    streaming: answer.pieces > 1 || undefined,
    reasoning: answer.blocks.some(({ type }) => type === "reasoning") || undefined,
    usage: !answer.usage.estimated,
    tools: await supports(ask(model, TOOL_TRIAL, stop), ({ blocks }) =>
      callsIn(blocks).some((call) => call.name === "ping"),
    ),
    images: await supports(ask(model, IMAGE_TRIAL, stop), ({ blocks }) => /green/i.test(textIn(blocks))),
  };
  stop?.throwIfAborted();
  const models = presetAt(model.baseUrl)?.stated ? undefined : await discoverModels(model).catch(() => undefined);
  return { at, health: { ok: true, ms: answer.ms }, capabilities, models, served_by: answer.servedBy };
}

/**
 * False only if the service refused the request. A model may simply not use a feature, and an outage proves nothing.
 */
async function supports(answer: Promise<Reply>, shows: (reply: Reply) => boolean): Promise<boolean | undefined> {
  try {
    return shows(await answer) || undefined;
  } catch (error) {
    const refused = error instanceof ProviderFailure && error.code === "provider" && error.retry === "never";
    return refused ? false : undefined;
  }
}

function healthAfter(error: unknown): Health {
  const waitMs = error instanceof ProviderFailure ? error.retryAfterMs : 0;
  return { ok: false, code: reportOf(error).code, retry_at: waitMs > 0 ? Date.now() + waitMs : undefined };
}
