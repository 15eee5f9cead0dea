import { join } from "node:path";
import * as z from "zod";
import type { Model } from "../../protocol/index.ts";
import { Failure, type Probe, type ProfileReport, routeOf, t } from "../../protocol/index.ts";
import { environmentModel, readJsonFile, sha256, writeJsonFile } from "../../system/index.ts";
import { CATALOGUE_DATE } from "../catalogue/lookup.ts";
import { checkEffort, factsOf } from "../facts.ts";
import { presetAt } from "./presets.ts";
import { probeModel } from "./probe.ts";
import { asLastStated, restate } from "./stated.ts";

/** Raise it when a probe changes, so that the earlier ones no longer count. */
const PROBE_VERSION = 1;

const recordSchema = z.object({ subject: z.string(), probe: z.custom<Probe>() });

function probePath(home: string, { name }: Model): string {
  return join(home, "probes", `${sha256(name).slice(-16)}.json`);
}

/** A digest of the settings that a probe was made with. Under any others its result does not count. */
function subjectOf({ baseUrl, model, options, apiKey, api }: Model): string {
  return sha256(JSON.stringify([PROBE_VERSION, baseUrl, model, options, apiKey, ...(api === "chat" ? [] : [api])]));
}

/** Calls no service. */
export async function reportOn(home: string, given: Model): Promise<ProfileReport> {
  const model = asLastStated(home, given);
  // A record that is missing or damaged is no evidence.
  const record = await readJsonFile(probePath(home, model), recordSchema).catch(() => undefined);
  const probe = record?.subject === subjectOf(model) ? record.probe : undefined;
  const preset = presetAt(model.baseUrl);
  const fromEnvironment = model.name === environmentModel()?.name;
  const keyPlace = fromEnvironment ? "environment" : "saved";
  return {
    name: model.name,
    provider: preset?.id,
    route: routeOf(model.baseUrl),
    model: model.model,
    credential: model.apiKey ? keyPlace : "none",
    api: !model.api || model.api === "chat" ? "chat_completions" : model.api,
    effort: model.effort,
    facts: factsOf(model),
    catalogue: CATALOGUE_DATE,
    output: "text",
    stated: preset?.stated && {
      as_of: preset.stated.as_of,
      models: preset.models,
      limits: preset.stated.limits[model.model],
    },
    verified: probe?.health.ok ?? fromEnvironment,
    probe,
  };
}

/**
 * Throws if what is already known of the model says that it cannot do an agent's work. Calls no service.
 * With `withinPlan`, a model that its plan does not list needs a probe that passed.
 */
export async function refuseUnfit(home: string, model: Model, withinPlan: boolean): Promise<void> {
  checkEffort(asLastStated(home, model));
  const { probe, stated } = await reportOn(home, model);
  const about = { model: model.model, name: model.name };
  if (probe?.capabilities.tools === false) throw new Failure("bad_model", t("model.takes_no_tools", about));
  if (withinPlan && stated && !stated.models.includes(model.model) && !probe?.health.ok)
    throw new Failure("bad_model", t("model.not_in_plan", { ...about, date: stated.as_of }));
}

export async function probeAndReport(home: string, given: Model, stop?: AbortSignal): Promise<ProfileReport> {
  const model = await restate(home, given, stop);
  const probe = await probeModel(model, stop);
  // An aborted probe says nothing about the model, so it is not saved.
  stop?.throwIfAborted();
  writeJsonFile(probePath(home, model), { subject: subjectOf(model), probe });
  return reportOn(home, model);
}
