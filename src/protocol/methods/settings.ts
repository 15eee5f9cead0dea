import * as z from "zod";
import { type Effort, type LedgerPlace, type Limits, type Profile, profileSchema, type ShellKind } from "../config.ts";
import type { FailureReport } from "../failure.ts";
import type { Preset, ProfileReport } from "../profiles.ts";
import { takes } from "./method.ts";

export type SettingsView = {
  limits: Limits;
  defaults: Limits;
  shell?: ShellKind;
  legacyEncoding?: string;
  ledgers: LedgerPlace;
  /** The name of the one that the next turn uses, unless there is an `environment`. */
  profile?: string;
  /** `efforts` are the reasoning levels that the model takes, if they are known. */
  profiles: (Profile & { name: string; has_key: boolean; efforts?: Effort[] })[];
  /** The model that the `LONGHAUL_*` variables name. It outranks every profile. */
  environment?: { baseUrl: string; model: string; efforts?: Effort[] };
  /** The first is the default. */
  presets: Preset[];
};

export type ModelTest = { ok: true; ms: number } | { ok: false; failure: FailureReport };

const name = z.string().trim().min(1).max(100);
const count = z.int().positive().optional();

/** Without `apiKey`, the key that is saved for this name and address. No method ever gives a key back. */
const draft = { name, profile: profileSchema, apiKey: z.string().optional() };

export const settingsMethods = {
  /** Fails with `bad_config` if `config.json` cannot be read. */
  "settings/get": takes({}).gives<SettingsView>(),
  /** Changes only what is given; null goes back to the default. A running turn keeps its configuration. */
  "settings/update": takes({
    maxSteps: count,
    contextCharLimit: count.nullable(),
    maxToolOutputChars: count,
    maxReadChars: count,
    maxSearchResults: count,
    bashTimeoutMs: count,
    shell: z.enum(["bash", "powershell"]).nullish(),
    legacyEncoding: z.string().min(1).nullish(),
    ledgers: z.enum(["home", "workspace"]).nullish(),
    profile: name.optional(),
  }).gives<SettingsView>(),
  /** Saves a profile and chooses it. The key goes to the keychain. */
  "model/save": takes(draft).gives<SettingsView>(),
  /** Removes a profile and its key. */
  "model/delete": takes({ name }).gives<SettingsView>(),
  /** The connection test: one tiny chat call. It saves nothing. */
  "model/test": takes(draft).gives<ModelTest>(),
  /** What is known of a profile, by default the one in use. It calls no service. */
  "model/report": takes({ name: name.optional() }).gives<ProfileReport>(),
  /** Finds out what a profile can do with three tiny chat calls, and keeps that as dated evidence. */
  "model/probe": takes({ name: name.optional() }).gives<ProfileReport>(),
  /** What the profile's service offers in place of its model, best first. Empty if it does not say. */
  "model/others": takes({ name }).gives<string[]>(),
  /** Gives a profile another model of its service. It keeps its key, and no other profile is chosen. */
  "model/replace": takes({ name, model: profileSchema.shape.model }).gives<SettingsView>(),
  /** The models that a service lists, with the key as in a draft. Fails with `network` if it is not running. */
  "model/discover": takes({
    baseUrl: profileSchema.shape.baseUrl,
    api: profileSchema.shape.api,
    name: name.optional(),
    apiKey: draft.apiKey,
  }).gives<string[]>(),
};
