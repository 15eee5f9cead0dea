import {
  type AcpKind,
  type Choice,
  type Config,
  Failure,
  type Model,
  type Profile,
  profileSchema,
  type Text,
  t,
} from "../protocol/index.ts";
import { configPath, loadConfig } from "./config.ts";
import { loadKey } from "./keys.ts";

/** All that a turn runs under. It is read once, as the turn begins. */
export type Settings = { config: Config; model: Model };

/** A session's own choice comes before the environment, and that before the configuration. */
export async function loadSettings(home: string, { profile, effort }: Choice = {}): Promise<Settings> {
  const config = await loadConfig(home);
  const model =
    profile === undefined
      ? (environmentModel() ?? (await savedModel(home, config)))
      : await modelNamed(home, config, profile);
  // Another model would mean another service and another bill, so none takes its place.
  if (!model) throw new Failure("no_model", t("profile.session_lost", { name: profile ?? "" }));
  return { config, model: effort ? { ...model, effort } : model };
}

/** An ACP agent has its own model, so the runtime's name stands in for one that Longhaul would call. */
export async function acpSettings(home: string, kind: AcpKind): Promise<Settings> {
  return { config: await loadConfig(home), model: { name: kind, model: kind, baseUrl: "http://agent.invalid" } };
}

/** A saved profile with its key, or the environment's. */
export async function modelNamed(home: string, { profiles }: Config, name: string): Promise<Model | undefined> {
  const profile = Object.hasOwn(profiles, name) ? profiles[name] : undefined;
  if (profile) return { ...profile, name, apiKey: await loadKey(home, modelKeyName(name, profile)) };
  return name === "environment" ? environmentModel() : undefined;
}

export function environmentModel(): Model | undefined {
  // `set NAME=value && longhaul` in cmd.exe leaves a space after the value.
  const [baseUrl, model, apiKey, apiName] = ["BASE_URL", "MODEL", "API_KEY", "API"].map((name) =>
    process.env[`LONGHAUL_${name}`]?.trim(),
  );
  if (!baseUrl && !model) return undefined;
  if (!baseUrl || !model) {
    const missing = baseUrl ? "LONGHAUL_MODEL" : "LONGHAUL_BASE_URL";
    throw noModel(t("profile.half_set", { variable: missing }));
  }
  if (!profileSchema.shape.baseUrl.safeParse(baseUrl).success) {
    throw new Failure("bad_config", t("profile.bad_base_url", { address: baseUrl }));
  }
  const { data: api, error } = profileSchema.shape.api.safeParse(apiName || undefined);
  if (error) throw new Failure("bad_config", t("profile.bad_api", { name: apiName ?? "" }));
  return { name: "environment", baseUrl, model, api, apiKey: apiKey || undefined };
}

/** The saved profile that is in use, unless the environment names a model. */
export function chosenName({ profile, profiles }: Config): string | undefined {
  return profile ?? Object.keys(profiles)[0];
}

export function noModel(why: Text = t("profile.none")): Failure {
  return new Failure("no_model", [why, t("profile.how_to_set")]);
}

async function savedModel(home: string, config: Config): Promise<Model> {
  const name = chosenName(config);
  if (name === undefined) throw noModel();
  const model = await modelNamed(home, config, name);
  if (!model) throw new Failure("bad_config", t("profile.chosen_missing", { path: configPath(home), name }));
  return model;
}

/** A key belongs to its address, so a profile that is pointed elsewhere does not take the key along. */
export function modelKeyName(name: string, { baseUrl }: Pick<Profile, "baseUrl">): string {
  return `model ${name} at ${baseUrl}`;
}
