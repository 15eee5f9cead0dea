import type { LimitFunction } from "p-limit";
import {
  asLastStated,
  checkEffort,
  discoverModels,
  factsOf,
  loadProfile,
  otherModelsAt,
  PRESETS,
  probeAndReport,
  reportOn,
  testModel,
} from "../model/index.ts";
import type { CheckedInputOf, Effort, Profile, SettingsView } from "../protocol/index.ts";
import { configSchema, limitsSchema, routeOf } from "../protocol/index.ts";
import {
  changeConfig,
  chosenName,
  deleteProfile,
  environmentModel,
  hasKey,
  iconvFor,
  loadConfig,
  modelKeyName,
  replaceModel,
  requireProfile,
  savedKeyFor,
  saveProfile,
} from "../system/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

type Parts = Pick<Sessions, "home" | "bus"> & { editConfig: LimitFunction };

export function settingsHandlers({ home, bus, editConfig }: Parts): Handlers<"settings/" | "model/"> {
  function change(apply: () => Promise<unknown>): Promise<SettingsView> {
    return editConfig(async () => {
      await apply();
      const settings = await viewOf(home);
      bus.publish({ type: "settings", settings });
      return settings;
    });
  }

  async function keyFor(name: string, address: string, typed?: string): Promise<string | undefined> {
    return typed?.trim() || savedKeyFor(home, name, address);
  }

  return {
    "settings/get": () => viewOf(home),
    "settings/update": (changes) => change(() => update(home, changes)),
    "model/save": ({ name, profile, apiKey }) =>
      change(() => {
        checkEffort(asLastStated(home, profile));
        return saveProfile(home, name, profile, apiKey?.trim());
      }),
    "model/delete": ({ name }) => change(() => deleteProfile(home, name)),
    "model/test": async ({ name, profile, apiKey }, { gone }) =>
      testModel({ ...profile, name, apiKey: await keyFor(name, profile.baseUrl, apiKey) }, gone),
    "model/report": async ({ name }) => reportOn(home, (await loadProfile(home, name)).model),
    "model/probe": async ({ name }, { gone }) => probeAndReport(home, (await loadProfile(home, name)).model, gone),
    "model/others": async ({ name }) => otherModelsAt((await loadProfile(home, name)).model),
    "model/replace": ({ name, model }) => change(() => replaceModel(home, name, model)),
    "model/discover": async ({ name = "", baseUrl, api, apiKey }) =>
      discoverModels({ baseUrl, api, apiKey: await keyFor(name, baseUrl, apiKey) }),
  };
}

async function viewOf(home: string): Promise<SettingsView> {
  const config = await loadConfig(home);
  const environment = environmentModel();
  const effortsOf = (profile: Profile): Effort[] | undefined => factsOf(asLastStated(home, profile)).efforts;
  const profiles = Object.entries(config.profiles).map(async ([name, profile]) => ({
    ...profile,
    name,
    has_key: await hasKey(home, modelKeyName(name, profile)),
    efforts: effortsOf(profile),
  }));
  return {
    limits: limitsSchema.parse(config),
    defaults: limitsSchema.parse({}),
    shell: config.shell,
    legacyEncoding: config.legacyEncoding,
    ledgers: config.ledgers ?? "home",
    profile: chosenName(config),
    profiles: await Promise.all(profiles),
    environment: environment && {
      baseUrl: routeOf(environment.baseUrl),
      model: environment.model,
      efforts: effortsOf(environment),
    },
    presets: PRESETS,
  };
}

async function update(home: string, changes: CheckedInputOf<"settings/update">): Promise<void> {
  const config = await loadConfig(home);
  if (changes.profile) requireProfile(config, changes.profile);
  if (changes.legacyEncoding) await iconvFor(changes.legacyEncoding);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const changed = Object.fromEntries(given.map(([name, value]) => [name, value ?? undefined]));
  await changeConfig(home, (now) => configSchema.parse({ ...now, ...changed }));
}
