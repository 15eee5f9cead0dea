import {
  type Config,
  Failure,
  type FailureCode,
  isSameAddress,
  issuesIn,
  type Profile,
  profileSchema,
  RESERVED_NAMES,
  t,
  withModel,
} from "../protocol/index.ts";
import { changeConfig, loadConfig } from "./config.ts";
import { deleteKey, loadKey, saveKey } from "./keys.ts";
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
function spelledAsSaved(config: Config, name: string, baseUrl: string): string {
  const saved = profileNamed(config, name);
  return saved && isSameAddress(saved.baseUrl, baseUrl) ? saved.baseUrl : baseUrl;
}

export function requireProfile(config: Config, name: string, code: FailureCode = "not_found"): Profile {
  const profile = profileNamed(config, name);
  if (profile) return profile;
  const saved = Object.keys(config.profiles).join(", ") || "none";
  throw new Failure(code, t("profile.not_found", { name, names: saved }));
}

/** The key that a profile has for this address. A new one takes that of the others there, if they all have the same. */
export async function savedKeyFor(home: string, name: string, address: string): Promise<string | undefined> {
  const config = await loadConfig(home);
  if (profileNamed(config, name))
    return loadKey(home, modelKeyName(name, { baseUrl: spelledAsSaved(config, name, address) }));
  const others = Object.entries(config.profiles).filter(([, { baseUrl }]) => isSameAddress(baseUrl, address));
  const keys = await Promise.all(others.map(([other, profile]) => loadKey(home, modelKeyName(other, profile))));
  return new Set(keys).size === 1 ? keys[0] : undefined;
}

/** Saves a profile and chooses it. Without `apiKey` it has the one that `savedKeyFor` gives. */
export async function saveProfile(home: string, name: string, draft: Profile, apiKey?: string): Promise<Profile> {
  const checked = checkedProfile(name, draft);
  const config = await loadConfig(home);
  const profile = { ...checked, baseUrl: spelledAsSaved(config, name, checked.baseUrl) };
  const before = profileNamed(config, name);
  const key = apiKey || (before ? undefined : await savedKeyFor(home, name, profile.baseUrl));
  if (key) await saveKey(home, modelKeyName(name, profile), key);
  await changeConfig(home, (now) => ({ ...now, profile: name, profiles: { ...now.profiles, [name]: profile } }));
  if (before && before.baseUrl !== profile.baseUrl) await deleteKey(home, modelKeyName(name, before));
  return profile;
}

export async function replaceModel(home: string, name: string, model: string): Promise<void> {
  await changeConfig(home, (config) => {
    const profile = withModel(requireProfile(config, name), model);
    return { ...config, profiles: { ...config.profiles, [name]: profile } };
  });
}

export async function deleteProfile(home: string, name: string): Promise<void> {
  const profile = requireProfile(await loadConfig(home), name);
  await changeConfig(home, (config) => {
    const { [name]: _removed, ...profiles } = config.profiles;
    const wasInUse = name === chosenName(config);
    // The next one would take over unasked, and it may be another service with another bill.
    if (wasInUse && Object.keys(profiles).length > 0) {
      throw new Failure("refused", t("profile.in_use", { name }));
    }
    return { ...config, profiles, profile: wasInUse ? undefined : config.profile };
  });
  await deleteKey(home, modelKeyName(name, profile));
}
