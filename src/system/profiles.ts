import {
  type Config,
  Failure,
  isSameAddress,
  issuesIn,
  type Profile,
  profileSchema,
  RESERVED_NAMES,
  t,
} from "../protocol/index.ts";
import { loadConfig, saveConfig } from "./config.ts";
import { deleteKey, saveKey } from "./keys.ts";
import { chosenName, modelKeyName } from "./settings.ts";

export function checkedProfile(name: string, draft: Profile): Profile {
  if (name.trim() === "" || RESERVED_NAMES.includes(name)) {
    throw new Failure("bad_input", t("profile.reserved_name", { name }));
  }
  const { data: profile, error } = profileSchema.safeParse(draft);
  if (error) throw new Failure("bad_input", t("profile.invalid", { issues: issuesIn(error) }));
  return profile;
}

export function profileNamed({ profiles }: Config, name: string): Profile | undefined {
  return Object.hasOwn(profiles, name) ? profiles[name] : undefined;
}

/** An address keeps the spelling that its profile has, since the key, the probe and goals' agents are tied to that. */
export function spelledAsSaved(config: Config, name: string, baseUrl: string): string {
  const saved = profileNamed(config, name);
  return saved && isSameAddress(saved.baseUrl, baseUrl) ? saved.baseUrl : baseUrl;
}

export function requireProfile(config: Config, name: string): Profile {
  const profile = profileNamed(config, name);
  if (profile) return profile;
  const saved = Object.keys(config.profiles).join(", ") || "none";
  throw new Failure("not_found", t("profile.not_found", { name, names: saved }));
}

/** Saves a profile and chooses it. Without `apiKey` it keeps the key that it had for this address. */
export async function saveProfile(home: string, name: string, draft: Profile, apiKey?: string): Promise<Profile> {
  const checked = checkedProfile(name, draft);
  const config = await loadConfig(home);
  const profile = { ...checked, baseUrl: spelledAsSaved(config, name, checked.baseUrl) };
  const before = profileNamed(config, name);
  if (apiKey) await saveKey(home, modelKeyName(name, profile), apiKey);
  saveConfig(home, { ...config, profile: name, profiles: { ...config.profiles, [name]: profile } });
  if (before && before.baseUrl !== profile.baseUrl) await deleteKey(home, modelKeyName(name, before));
  return profile;
}

export async function deleteProfile(home: string, name: string): Promise<void> {
  const config = await loadConfig(home);
  const profile = requireProfile(config, name);
  const { [name]: _removed, ...profiles } = config.profiles;
  const wasInUse = name === chosenName(config);
  // The next one would take over unasked, and it may be another service with another bill.
  if (wasInUse && Object.keys(profiles).length > 0) {
    throw new Failure("refused", t("profile.in_use", { name }));
  }
  await deleteKey(home, modelKeyName(name, profile));
  saveConfig(home, { ...config, profiles, profile: wasInUse ? undefined : config.profile });
}
