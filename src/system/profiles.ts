import { type Config, type Profile, profileSchema } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import { describeIssues } from "../protocol/issues.ts";
import { RESERVED_NAMES } from "../protocol/profiles.ts";
import { loadConfig, saveConfig } from "./config.ts";
import { deleteKey, saveKey } from "./keys.ts";
import { chosenName, modelKeyName } from "./settings.ts";

export function checkedProfile(name: string, draft: Profile): Profile {
  if (name.trim() === "" || RESERVED_NAMES.includes(name)) {
    throw new Failure("bad_input", `A profile cannot be named "${name}". Choose another name.`);
  }
  const { data: profile, error } = profileSchema.safeParse(draft);
  if (error) throw new Failure("bad_input", `The profile is not valid: ${describeIssues(error)}.`);
  return profile;
}

export function requireProfile({ profiles }: Config, name: string): Profile {
  const profile = Object.hasOwn(profiles, name) ? profiles[name] : undefined;
  if (profile) return profile;
  const saved = Object.keys(profiles).join(", ") || "none";
  throw new Failure("not_found", `No profile is named "${name}". The saved ones are: ${saved}.`);
}

/** Saves a profile and chooses it. Without `apiKey` it keeps the key that it had for this address. */
export async function saveProfile(home: string, name: string, draft: Profile, apiKey?: string): Promise<void> {
  const profile = checkedProfile(name, draft);
  const config = await loadConfig(home);
  const before = config.profiles[name];
  if (apiKey) await saveKey(home, modelKeyName(name, profile), apiKey);
  saveConfig(home, { ...config, profile: name, profiles: { ...config.profiles, [name]: profile } });
  if (before && before.baseUrl !== profile.baseUrl) await deleteKey(home, modelKeyName(name, before));
}

export async function deleteProfile(home: string, name: string): Promise<void> {
  const config = await loadConfig(home);
  const profile = requireProfile(config, name);
  const { [name]: _removed, ...profiles } = config.profiles;
  const wasInUse = name === chosenName(config);
  // The next one would take over unasked, and it may be another service with another bill.
  if (wasInUse && Object.keys(profiles).length > 0) {
    throw new Failure("refused", `"${name}" is in use. Choose another model first.`);
  }
  await deleteKey(home, modelKeyName(name, profile));
  saveConfig(home, { ...config, profiles, profile: wasInUse ? undefined : config.profile });
}
