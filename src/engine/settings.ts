import { discoverModels } from "../control/profiles/listing.ts";
import { PRESETS } from "../control/profiles/presets.ts";
import { testModel } from "../control/profiles/probe.ts";
import { probeAndReport, reportOn } from "../control/profiles/report.ts";
import { loadProfile } from "../control/runtimes/profile.ts";
import { type Config, configSchema, limitsSchema } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import type { SettingsView } from "../protocol/methods/settings.ts";
import type { CheckedInputOf } from "../protocol/methods.ts";
import { loadConfig, saveConfig } from "../system/config.ts";
import { deleteKey, hasKey, loadKey } from "../system/keys.ts";
import { environmentModel, modelKeyName, saveProfile } from "../system/settings.ts";
import { iconvFor } from "../system/text.ts";
import type { Core } from "./core.ts";
import type { Handlers } from "./handlers.ts";

export function settingsHandlers({ home, bus, editConfig }: Core): Handlers<"settings/" | "model/"> {
  function change(apply: () => Promise<void>): Promise<SettingsView> {
    return editConfig(async () => {
      await apply();
      const settings = await viewOf(home);
      bus.publish({ type: "settings", settings });
      return settings;
    });
  }

  return {
    "settings/get": () => viewOf(home),
    "settings/update": (changes) => change(() => update(home, changes)),
    "model/save": ({ name, profile, apiKey }) => change(() => saveProfile(home, name, profile, apiKey?.trim())),
    "model/delete": ({ name }) => change(() => deleteProfile(home, name)),
    async "model/test"({ name, profile, apiKey }) {
      return testModel({
        ...profile,
        name,
        apiKey: apiKey?.trim() || (await loadKey(home, modelKeyName(name, profile))),
      });
    },
    "model/report": async ({ name }) => reportOn(home, (await loadProfile(home, name)).model),
    "model/probe": async ({ name }) => probeAndReport(home, (await loadProfile(home, name)).model),
    "model/discover": ({ baseUrl }) => discoverModels(baseUrl),
  };
}

async function viewOf(home: string): Promise<SettingsView> {
  const config = await loadConfig(home);
  const environment = environmentModel();
  const profiles = Object.entries(config.profiles).map(async ([name, profile]) => ({
    ...profile,
    name,
    has_key: await hasKey(home, modelKeyName(name, profile)),
  }));
  return {
    limits: limitsSchema.parse(config),
    defaults: limitsSchema.parse({}),
    shell: config.shell,
    legacyEncoding: config.legacyEncoding,
    profile: config.profile ?? Object.keys(config.profiles)[0],
    profiles: await Promise.all(profiles),
    environment: environment && { baseUrl: environment.baseUrl, model: environment.model },
    presets: PRESETS,
  };
}

async function update(home: string, changes: CheckedInputOf<"settings/update">): Promise<void> {
  const config = await loadConfig(home);
  if (changes.profile) requireProfile(config, changes.profile);
  if (changes.legacyEncoding) await iconvFor(changes.legacyEncoding);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const changed = Object.fromEntries(given.map(([name, value]) => [name, value ?? undefined]));
  saveConfig(home, configSchema.parse({ ...config, ...changed }));
}

async function deleteProfile(home: string, name: string): Promise<void> {
  const config = await loadConfig(home);
  const { [name]: profile, ...profiles } = config.profiles;
  if (!profile) return;
  const wasInUse = name === (config.profile ?? Object.keys(config.profiles)[0]);
  // The next one would take over unasked, and it may be another service with another bill.
  if (wasInUse && Object.keys(profiles).length > 0) {
    throw new Failure("refused", `"${name}" is in use. Choose another model first.`);
  }
  await deleteKey(home, modelKeyName(name, profile));
  saveConfig(home, { ...config, profiles, profile: wasInUse ? undefined : config.profile });
}

function requireProfile(config: Config, name: string): void {
  if (!Object.hasOwn(config.profiles, name)) throw new Failure("not_found", `No profile is named "${name}".`);
}
