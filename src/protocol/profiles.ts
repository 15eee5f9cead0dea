import type { Api, Choice, ModelFacts, Profile } from "./config.ts";
import type { FailureCode } from "./failure.ts";

/** Tokens, as the service states them. */
export type ModelLimits = { context: number; output: number };

/** A place to start a profile from. `terms` asks to show that the plan's terms may not cover Longhaul. */
export type Preset = {
  id: string;
  name: string;
  baseUrl: string;
  /** Each customer has an address, and `baseUrl` only shows its form. */
  own_address?: true;
  /** Absent for Chat Completions. */
  api?: Api;
  /** Suggestions, best first. The service's own list comes from `model/discover`. */
  models: string[];
  /** For a route that cannot list its models: what its documentation said of them, and in which month. */
  stated?: { as_of: string; limits: Record<string, ModelLimits> };
  /** The options that a profile for this service should start with. */
  options?: Profile["options"];
  local: boolean;
  terms?: true;
};

export const MODEL_CAPABILITIES = ["streaming", "tools", "images", "reasoning", "usage"] as const;
export type ModelCapability = (typeof MODEL_CAPABILITIES)[number];

/** What is left out is unknown. */
export type ModelCapabilities = Partial<Record<ModelCapability, boolean>>;

/** It holds none of the service's words. `retry_at` is when the service said that its limit would lift. */
export type Health = { ok: true; ms: number } | { ok: false; code: FailureCode; retry_at?: number };

/** What one probe saw. `served_by` is the name that the model answered with. */
export type Probe = {
  at: number;
  health: Health;
  capabilities: ModelCapabilities;
  models?: string[];
  served_by?: string;
};

/** All that is known of a profile, without its key. */
export type ProfileReport = {
  name: string;
  /** A preset's id, if the address is exactly that preset's route. */
  provider?: string;
  route: string;
  model: string;
  credential: "saved" | "environment" | "none";
  api: "chat_completions" | "anthropic" | "responses";
  effort?: Profile["effort"];
  /** From the profile, the service's last answer, and the catalogue of the day `catalogue`. */
  facts: ModelFacts;
  catalogue: string;
  /** The only kind that Longhaul asks for. Input is text, and images if that capability is there. */
  output: "text";
  stated?: { as_of: string; models: string[]; limits?: ModelLimits };
  /** The environment's profile needs no probe for this. */
  verified: boolean;
  /** The latest, if it was made with this route, model, options and key. */
  probe?: Probe;
};

/** An address without the password or query that may be in it. */
export function routeOf(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(/(\/chat\/completions|\/messages|\/responses)?\/*$/, "");
}

const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;

/** By the whole route: one host can bill its routes in different ways. */
export function presetAmong(presets: Preset[], baseUrl: string): Preset | undefined {
  const route = routeOf(baseUrl);
  const isAzure = AZURE_HOST.test(new URL(route).hostname) && route.endsWith("/openai/v1");
  const usual = (address: string): string => address.replace("//localhost:", "//127.0.0.1:").replace(/\/v1$/, "");
  return presets.find((preset) => (isAzure ? preset.id === "azure" : usual(preset.baseUrl) === usual(route)));
}

/** Azure's portal shows a resource's address without the path of the API. */
export function completeAddress(baseUrl: string): string {
  if (!URL.canParse(baseUrl)) return baseUrl;
  const { hostname, pathname, origin } = new URL(baseUrl);
  return AZURE_HOST.test(hostname) && /^\/(openai\/?)?$/.test(pathname) ? `${origin}/openai/v1` : baseUrl;
}

/** Whether requests to both would be the same, however each is spelled. A password and a query count. */
export function isSameAddress(one: string, other: string): boolean {
  const [a, b] = [new URL(one), new URL(other)];
  return (
    routeOf(one) === routeOf(other) && a.username === b.username && a.password === b.password && a.search === b.search
  );
}

export function isSameModel(one: Profile, other: Profile): boolean {
  return one.model === other.model && isSameAddress(one.baseUrl, other.baseUrl);
}

/** The saved profile for this model and address. If there are several, the spelling of the address tells them apart. */
export function sameModelAmong<Saved extends Profile>(profiles: Saved[], wanted: Profile): Saved | undefined {
  const twins = profiles.filter((each) => isSameModel(each, wanted));
  return twins.find(({ baseUrl }) => baseUrl === wanted.baseUrl) ?? twins[0];
}

/** The subscription plan whose host this is, if the address is not the plan's own route and so is billed otherwise. */
export function missedPlan(presets: Preset[], baseUrl: string): Preset | undefined {
  const { origin } = new URL(baseUrl);
  return presets.find(
    (each) => each.terms && new URL(each.baseUrl).origin === origin && each.baseUrl !== routeOf(baseUrl),
  );
}

/** The first two stand for models that are never saved, and the last cannot be the name of a field. */
export const RESERVED_NAMES = ["environment", "demo", "__proto__"];

const NAME_CHARS = 90;

/** A new profile is named for its model, and never replaces another. */
export function freeName(model: string, taken: string[]): string {
  const stem = model.slice(0, NAME_CHARS);
  let name = stem;
  for (let count = 2; taken.includes(name) || RESERVED_NAMES.includes(name); count++) name = `${stem}-${count}`;
  return name;
}

/** Null takes a choice back. */
export type ChoiceChange = { [Field in keyof Choice]?: Choice[Field] | null };

/** An effort is chosen for one model, so a change of profile drops it. */
export function changedChoice(before: Choice | undefined, change: ChoiceChange): Choice {
  const isOtherModel = change.profile !== undefined && (change.profile ?? undefined) !== before?.profile;
  const {
    profile = before?.profile,
    effort = isOtherModel ? null : before?.effort,
    max_cost = before?.max_cost,
  } = change;
  return Object.fromEntries(Object.entries({ profile, effort, max_cost }).filter(([, value]) => value != null));
}

/** The profile for another model of the same service, without what held for the first one alone. */
export function withModel(profile: Profile, model: string): Profile {
  const { baseUrl, api, options } = profile;
  return model === profile.model ? profile : { baseUrl, model, api, options };
}

export const API_NAMES = {
  chat: "Chat Completions",
  chat_completions: "Chat Completions",
  anthropic: "Anthropic Messages",
  responses: "OpenAI Responses",
};
