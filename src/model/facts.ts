import { costOf, Failure, type Model, type ModelFacts, type Profile, t, type Usage } from "../protocol/index.ts";
import { lookUp } from "./catalogue/lookup.ts";
import { isSubscription, presetAt } from "./profiles/presets.ts";

type Known = Profile & Pick<Model, "stated">;

/** Each request asks again. */
const lookedUp = new Map<string, ModelFacts>();

/** What is known of a model: the profile's own fields, else what its service has stated, else the catalogue. */
export function factsOf(model: Known): ModelFacts {
  const { window, maxOutput, images, price } = model;
  const { local: _, ...stated } = model.stated ?? {};
  const key = `${model.baseUrl} ${model.model} ${model.stated && Boolean(model.stated.local)}`;
  const listed = lookedUp.get(key) ?? catalogued(model);
  lookedUp.set(key, listed);
  const layers = [listed, stated, { window, maxOutput, images, price }];
  return Object.fromEntries(layers.flatMap(Object.entries).filter(([, value]) => value !== undefined));
}

function catalogued({ baseUrl, model, stated }: Known): ModelFacts {
  const preset = presetAt(baseUrl);
  // Such a server runs any weights under any name, with the window that it was started with.
  // llama.cpp's port is also many a gateway's, so there its answer decides.
  if (stated?.local || (preset?.local && !(stated && preset.id === "llama-cpp"))) return {};
  const facts = lookUp(model, preset?.id);
  const limits = preset?.stated?.limits[model];
  return {
    ...facts,
    ...(limits && { window: limits.context, maxOutput: limits.output }),
    ...(isSubscription(baseUrl) && { price: undefined }),
  };
}

/** One request's usage with its cost, if the model's price is known. */
export function withCost(model: Known, usage: Usage): Usage {
  const { price } = factsOf(model);
  return price ? { ...usage, cost: costOf(usage, price) } : usage;
}

/** Throws if the model is known not to take its effort. */
export function checkEffort(model: Known): void {
  const { effort, model: name } = model;
  const { efforts } = factsOf(model);
  if (!effort || !efforts || efforts.includes(effort)) return;
  const why =
    efforts.length > 0
      ? t("model.bad_effort", { model: name, effort, levels: efforts.join(", ") })
      : t("model.no_efforts", { model: name, effort });
  throw new Failure("bad_input", why);
}
