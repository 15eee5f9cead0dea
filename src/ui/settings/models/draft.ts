import type { Effort, ModelApi, SettingsView } from "../../../protocol/index.ts";
import {
  completeAddress,
  type Preset,
  type Profile,
  presetAmong,
  profileSchema,
  sameModelAmong,
} from "../../../protocol/index.ts";
import { parseAmount, parseCount } from "../numbers.ts";
import { text as settingsText } from "../strings.ts";
import { text } from "./strings.ts";

export type SavedProfile = SettingsView["profiles"][number];

export const PRICES = ["input", "cached", "written", "output"] as const;

/** The model form as typed. */
export type Draft = Record<
  "baseUrl" | "model" | "apiKey" | "window" | "maxOutput" | "budget" | "options" | "currency" | (typeof PRICES)[number],
  string
> & { api: ModelApi | ""; effort: Effort | ""; images: "true" | "false" | "" };

export type FieldErrors = Partial<Record<keyof Draft, string>>;

export function draftOfPreset(preset: Preset | undefined): Draft {
  const baseUrl = preset && !preset.own_address ? preset.baseUrl : "";
  return draftOfProfile({ baseUrl, model: preset?.models[0] ?? "", api: preset?.api, options: preset?.options });
}

/** The service at a typed address. One that each person hosts elsewhere stays the `picked` one at any address. */
export function presetAt(address: string, presets: Preset[], picked: Preset | undefined): Preset | undefined {
  const known = baseUrlError(address) ? undefined : presetAmong(presets, address.trim());
  return known ?? (picked?.local || picked?.own_address ? picked : undefined);
}

/** What one service suggested gives way to what the other does. What the person typed stays. */
export function movedBetween(draft: Draft, from: Preset | undefined, to: Preset | undefined): Draft {
  const [old, next] = [draftOfPreset(from), draftOfPreset(to)];
  const moved = (name: "model" | "options"): string => (draft[name] === old[name] ? next : draft)[name];
  return { ...draft, model: moved("model"), options: moved("options") };
}

export function draftOfProfile(profile: Profile): Draft {
  const { baseUrl, model, api, effort, window, maxOutput, images, contextCharLimit, options, price } = profile;
  return {
    baseUrl,
    model,
    apiKey: "",
    api: api ?? "",
    effort: effort ?? "",
    window: String(window ?? ""),
    maxOutput: String(maxOutput ?? ""),
    images: images === undefined ? "" : `${images}`,
    budget: String(contextCharLimit ?? ""),
    options: options ? JSON.stringify(options) : "",
    currency: price?.currency ?? "USD",
    input: String(price?.input ?? ""),
    cached: String(price?.cached ?? ""),
    written: String(price?.written ?? ""),
    output: String(price?.output ?? ""),
  };
}

export function baseUrlError(typed: string): string | undefined {
  const baseUrl = typed.trim();
  if (!profileSchema.shape.baseUrl.safeParse(baseUrl).success) return text.badUrl;
  return /\/chat\/completions\/?$/.test(baseUrl) ? text.urlTooLong : undefined;
}

/** The saved profile that has the draft's model and address. */
export function matchingProfile({ baseUrl, model }: Draft, profiles: SavedProfile[]): SavedProfile | undefined {
  if (baseUrlError(baseUrl)) return undefined;
  return sameModelAmong(profiles, { baseUrl: completeAddress(baseUrl.trim()), model: model.trim() });
}

/** Adding a saved model again changes only what the person filled in, which a preset's own options are not. */
export function addedOver(saved: Profile, added: Profile, presets: Preset[]): Profile {
  const isSuggested = presets.some(({ options }) => JSON.stringify(options) === JSON.stringify(added.options));
  return {
    ...added,
    api: added.api ?? saved.api,
    effort: added.effort ?? saved.effort,
    window: added.window ?? saved.window,
    maxOutput: added.maxOutput ?? saved.maxOutput,
    images: added.images ?? saved.images,
    contextCharLimit: added.contextCharLimit ?? saved.contextCharLimit,
    options: added.options && !isSuggested ? added.options : saved.options,
    price: added.price ?? saved.price,
  };
}

export function keyError(typed: string): string | undefined {
  return /[^!-~]/.test(typed.trim()) ? text.badKey : undefined;
}

/** The profile that a draft describes, or what is wrong with each field. */
export function readDraft(draft: Draft): { profile?: Profile; errors: FieldErrors } {
  const errors: FieldErrors = {};

  /** An empty field is left out. */
  function read<Value>(
    name: keyof Draft,
    parse: (typed: string) => Value | undefined,
    error: string,
  ): Value | undefined {
    const typed = draft[name].trim();
    const value = typed === "" ? undefined : parse(typed);
    if (typed !== "" && value === undefined) errors[name] = error;
    return value;
  }

  function readPrice(): Profile["price"] {
    const [input, cached = input, written, output] = PRICES.map((name) => read(name, parseAmount, text.badPrice));
    if (PRICES.every((name) => draft[name].trim() === "")) return undefined;
    const currency = draft.currency.trim().toUpperCase();
    if (!/^[A-Z]{3}$/.test(currency)) errors.currency = text.badCurrency;
    if (input === undefined) errors.input = text.badPrice;
    if (output === undefined) errors.output = text.badPrice;
    return { currency, input: input ?? 0, cached: cached ?? 0, written, output: output ?? 0 };
  }

  const profile = {
    baseUrl: completeAddress(draft.baseUrl.trim()),
    model: draft.model.trim(),
    api: draft.api || undefined,
    effort: draft.effort || undefined,
    window: read("window", parseCount, settingsText.notACount),
    maxOutput: read("maxOutput", parseCount, settingsText.notACount),
    images: draft.images ? draft.images === "true" : undefined,
    contextCharLimit: read("budget", parseCount, settingsText.notACount),
    options: read("options", parseOptions, text.badOptions),
    price: readPrice(),
  };
  errors.baseUrl = baseUrlError(draft.baseUrl);
  if (profile.model === "") errors.model = text.noModel;
  errors.apiKey = keyError(draft.apiKey);
  return Object.values(errors).some(Boolean) ? { errors } : { profile, errors };
}

function parseOptions(typed: string): Profile["options"] {
  try {
    return profileSchema.shape.options.parse(JSON.parse(typed));
  } catch {
    return undefined;
  }
}
