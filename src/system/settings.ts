import { type Config, type Model, type Profile, profileSchema } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import { describeIssues } from "../protocol/issues.ts";
import { configPath, loadConfig, saveConfig } from "./config.ts";
import { deleteKey, loadKey, saveKey } from "./keys.ts";

/** All that a turn runs under. It is read once, as the turn begins. */
export type Settings = { config: Config; model: Model };

const HOW_TO_SET_A_MODEL = `Save one (it asks for the key, and keeps it in your keychain):
  longhaul model set --base-url https://api.example.com/v1 --model MODEL
or set these in the environment:
  LONGHAUL_BASE_URL=https://api.example.com/v1  LONGHAUL_MODEL=MODEL  LONGHAUL_API_KEY=KEY
Any OpenAI-compatible Chat Completions service works. A local one needs no key.`;

export async function loadSettings(home: string): Promise<Settings> {
  const config = await loadConfig(home);
  return { config, model: environmentModel() ?? (await savedModel(home, config)) };
}

export function environmentModel(): Model | undefined {
  const { LONGHAUL_BASE_URL: baseUrl, LONGHAUL_MODEL: model, LONGHAUL_API_KEY: apiKey } = process.env;
  if (!baseUrl && !model) return undefined;
  if (!baseUrl || !model) {
    const missing = baseUrl ? "LONGHAUL_MODEL" : "LONGHAUL_BASE_URL";
    throw new Failure("no_model", `${missing} is not set, so the environment names no model. ${HOW_TO_SET_A_MODEL}`);
  }
  if (!profileSchema.shape.baseUrl.safeParse(baseUrl).success) {
    throw new Failure("bad_config", `LONGHAUL_BASE_URL must be an http:// or https:// address, not "${baseUrl}".`);
  }
  return { name: "environment", baseUrl, model, apiKey: apiKey?.trim() || undefined };
}

async function savedModel(home: string, config: Config): Promise<Model> {
  const name = config.profile ?? Object.keys(config.profiles)[0];
  if (name === undefined) throw new Failure("no_model", `No model is set. ${HOW_TO_SET_A_MODEL}`);
  const profile = config.profiles[name];
  if (!profile)
    throw new Failure("bad_config", `${configPath(home)} chooses the profile "${name}" but does not have it.`);
  return { ...profile, name, apiKey: await loadKey(home, modelKeyName(name, profile)) };
}

/** A key belongs to its address, so a profile that is pointed elsewhere does not take the key along. */
export function modelKeyName(name: string, profile: Profile): string {
  return `model ${name} at ${profile.baseUrl}`;
}

/** Saves a profile and chooses it. Without `apiKey` it keeps the key that it had for this address. */
export async function saveProfile(home: string, name: string, draft: Profile, apiKey?: string): Promise<void> {
  const { data: profile, error } = profileSchema.safeParse(draft);
  if (error) throw new Failure("bad_input", `The profile is not valid: ${describeIssues(error)}.`);
  const config = await loadConfig(home);
  const before = config.profiles[name];
  if (apiKey) await saveKey(home, modelKeyName(name, profile), apiKey.trim());
  saveConfig(home, { ...config, profile: name, profiles: { ...config.profiles, [name]: profile } });
  if (before && before.baseUrl !== profile.baseUrl) await deleteKey(home, modelKeyName(name, before));
}
