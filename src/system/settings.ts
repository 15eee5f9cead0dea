import { type Config, type Model, type Profile, profileSchema } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import { configPath, loadConfig } from "./config.ts";
import { loadKey } from "./keys.ts";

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

/** A profile's own `contextCharLimit` comes before the general one. */
export function contextLimitOf(config: Config, profile?: Profile): number {
  return profile?.contextCharLimit ?? config.contextCharLimit;
}

export function environmentModel(): Model | undefined {
  // `set NAME=value && longhaul` in cmd.exe leaves a space after the value.
  const [baseUrl, model, apiKey] = ["BASE_URL", "MODEL", "API_KEY"].map((name) =>
    process.env[`LONGHAUL_${name}`]?.trim(),
  );
  if (!baseUrl && !model) return undefined;
  if (!baseUrl || !model) {
    const missing = baseUrl ? "LONGHAUL_MODEL" : "LONGHAUL_BASE_URL";
    throw noModel(`${missing} is not set, so the environment names no model.`);
  }
  if (!profileSchema.shape.baseUrl.safeParse(baseUrl).success) {
    throw new Failure("bad_config", `LONGHAUL_BASE_URL must be an http:// or https:// address, not "${baseUrl}".`);
  }
  return { name: "environment", baseUrl, model, apiKey: apiKey || undefined };
}

/** The saved profile that is in use, unless the environment names a model. */
export function chosenName({ profile, profiles }: Config): string | undefined {
  return profile ?? Object.keys(profiles)[0];
}

export function noModel(why = "No model is set."): Failure {
  return new Failure("no_model", `${why} ${HOW_TO_SET_A_MODEL}`);
}

async function savedModel(home: string, config: Config): Promise<Model> {
  const name = chosenName(config);
  if (name === undefined) throw noModel();
  const profile = config.profiles[name];
  if (!profile) {
    const remedy = "List them with `longhaul model`, and choose one with `longhaul model use NAME`.";
    throw new Failure(
      "bad_config",
      `${configPath(home)} chooses the profile "${name}" but does not have it. ${remedy}`,
    );
  }
  return { ...profile, name, apiKey: await loadKey(home, modelKeyName(name, profile)) };
}

/** A key belongs to its address, so a profile that is pointed elsewhere does not take the key along. */
export function modelKeyName(name: string, { baseUrl }: Pick<Profile, "baseUrl">): string {
  return `model ${name} at ${baseUrl}`;
}
