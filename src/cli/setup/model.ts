import { asLastStated, checkEffort, discoverModels, PRESETS, presetAt } from "../../model/index.ts";
import type { Config, Effort, Profile } from "../../protocol/index.ts";
import {
  completeAddress,
  Failure,
  freeName,
  isSameModel,
  missedPlan,
  routeOf,
  sameModelAmong,
  withModel,
} from "../../protocol/index.ts";
import {
  changeConfig,
  checkedProfile,
  chosenName,
  deleteProfile,
  environmentModel,
  hasKey,
  homeFolder,
  loadConfig,
  loadKey,
  modelKeyName,
  noModel,
  profileNamed,
  requireProfile,
  saveProfile,
} from "../../system/index.ts";
import { readKey } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

const TERMS =
  "This plan's terms allow use only inside AI tools, and whether Longhaul counts is unconfirmed. Other use may end the subscription or the account.";

type RouteOptions = { preset?: string; baseUrl?: string; model?: string };
type FieldOptions = Pick<Profile, "api" | "window" | "maxOutput" | "images"> & { effort?: Effort | "default" };

export async function list(): Promise<number> {
  const config = await loadConfig(homeFolder());
  const fromEnvironment = environmentModel();
  const chosen = fromEnvironment?.name ?? chosenName(config);
  if (chosen === undefined) throw noModel();
  const profiles = { ...(fromEnvironment && { [fromEnvironment.name]: fromEnvironment }), ...config.profiles };
  for (const [name, { model, baseUrl }] of Object.entries(profiles)) {
    console.log(printable(`${name === chosen ? "*" : " "} ${name}: ${model} at ${routeOf(baseUrl)}`));
  }
  return EXIT.done;
}

export async function set(options: RouteOptions & FieldOptions & { name?: string }): Promise<number> {
  const home = homeFolder();
  const config = await loadConfig(home);
  const { api, window, maxOutput, images, effort } = options;
  const given = Object.entries({ api, window, maxOutput, images, effort }).filter(([, value]) => value !== undefined);
  const fields = Object.fromEntries(given.map(([name, value]) => [name, value === "default" ? undefined : value]));

  // With no address, it starts from the profile in use, or the named one.
  const isEdit = !options.preset && !options.baseUrl && (options.model !== undefined || given.length > 0);
  const baseName = options.name ?? chosenName(config) ?? "";
  const base = isEdit ? profileNamed(config, baseName) : undefined;
  const start = base ? withModel(base, options.model ?? base.model) : await wantedRoute(options);
  const wanted = checkedProfile(options.name ?? "default", start);
  const name = base?.model === wanted.model ? baseName : (options.name ?? nameFor(wanted, config));
  const before = profileNamed(config, name);
  const preset = presetAt(wanted.baseUrl);
  // A price, a budget and options hold for one model at one service.
  const kept = before && isSameModel(before, wanted) ? before : { options: preset?.options, ...wanted };
  const profile: Profile = { ...kept, ...fields };
  checkEffort(asLastStated(home, profile));

  const plan = missedPlan(PRESETS, wanted.baseUrl);
  if (plan) console.log(`This is not the route of ${plan.name} (${plan.baseUrl}), and may be billed by the token.`);
  if (preset?.terms) console.log(TERMS);
  const typed = base ? await loadKey(home, modelKeyName(baseName, base)) : await readKey();
  const saved = await saveProfile(home, name, profile, typed);
  const key = (await hasKey(home, modelKeyName(name, saved))) ? "with its key" : "with no key";
  console.log(printable(`Saved as "${name}", ${key}. It uses ${saved.model}. Check it with: longhaul doctor`));
  warnIfOutranked();
  return EXIT.done;
}

export async function use(_options: object, name: string): Promise<number> {
  const home = homeFolder();
  const config = await loadConfig(home);
  const { model } = requireProfile(config, name);
  await changeConfig(home, (now) => ({ ...now, profile: name }));
  console.log(`The next turn uses ${printable(model)}.`);
  warnIfOutranked();
  return EXIT.done;
}

export async function remove(_options: object, name: string): Promise<number> {
  await deleteProfile(homeFolder(), name);
  console.log(`Removed "${name}" and its key.`);
  return EXIT.done;
}

async function wantedRoute(options: RouteOptions): Promise<Profile> {
  const preset = PRESETS.find(({ id }) => id === options.preset?.trim().toLowerCase());
  const address = options.baseUrl ?? preset?.baseUrl;
  if (!address || (options.preset && !preset)) {
    const ids = PRESETS.map(({ id }) => id).join(", ");
    throw new Failure("bad_input", `Give --base-url, or one of these as --preset: ${ids}.`);
  }
  if (preset?.own_address && !options.baseUrl) {
    throw new Failure("bad_input", `Give your own address too, as in: --base-url ${preset.baseUrl}`);
  }
  if (preset && !preset.own_address && options.baseUrl) {
    throw new Failure("bad_input", "Give --preset or --base-url, not both.");
  }
  const baseUrl = completeAddress(address);
  // A paid service's first model could be an expensive one, so only a local server's is taken unasked.
  const model = options.model ?? (preset?.local ? (await discoverModels({ baseUrl }))[0] : preset?.models[0]);
  if (!model) throw new Failure("bad_input", "Give --model: the service's name for the model.");
  return { baseUrl, model, api: preset?.api };
}

/** Only `--name` replaces another model, since that costs its settings and perhaps the only copy of its key. */
function nameFor(wanted: Profile, { profiles }: Config): string {
  const saved = Object.entries(profiles).map(([name, profile]) => ({ ...profile, name }));
  if (saved.length === 0) return "default";
  return sameModelAmong(saved, wanted)?.name ?? freeName(wanted.model, Object.keys(profiles));
}

function warnIfOutranked(): void {
  if (process.env.LONGHAUL_BASE_URL || process.env.LONGHAUL_MODEL) {
    console.log("No saved model is used while LONGHAUL_BASE_URL or LONGHAUL_MODEL is set.");
  }
}
