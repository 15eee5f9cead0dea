import { loadProfile, PRESETS, presetAt, probeAndReport, reportOn } from "../../model/index.ts";
import type { Config, Profile, ProfileReport } from "../../protocol/index.ts";
import {
  Failure,
  freeName,
  isSameModel,
  MODEL_CAPABILITIES,
  missedPlan,
  routeOf,
  sameModelAmong,
} from "../../protocol/index.ts";
import {
  checkedProfile,
  chosenName,
  deleteProfile,
  environmentModel,
  hasKey,
  homeFolder,
  loadConfig,
  modelKeyName,
  noModel,
  profileNamed,
  requireProfile,
  saveConfig,
  saveProfile,
} from "../../system/index.ts";
import { readKey } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

const TERMS =
  "This plan's terms allow use only inside AI tools, and whether Longhaul counts is unconfirmed. Other use may end the subscription or the account.";

type RouteOptions = { preset?: string; baseUrl?: string; model?: string };
type ShowOptions = { name?: string; probe?: true; json?: true };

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

export async function set(options: RouteOptions & { name?: string }): Promise<number> {
  const home = homeFolder();
  const config = await loadConfig(home);
  const wanted = checkedProfile(options.name ?? "default", wantedRoute(options));
  const name = options.name ?? nameFor(wanted, config);
  const before = profileNamed(config, name);
  const preset = presetAt(wanted.baseUrl);
  // A price, a budget and options hold for one model at one service.
  const profile = before && isSameModel(before, wanted) ? before : { ...wanted, options: preset?.options };

  const plan = missedPlan(PRESETS, wanted.baseUrl);
  if (plan) console.log(`This is not the route of ${plan.name} (${plan.baseUrl}), and may be billed by the token.`);
  if (preset?.terms) console.log(TERMS);
  const saved = await saveProfile(home, name, profile, await readKey());
  const key = (await hasKey(home, modelKeyName(name, saved))) ? "with its key" : "with no key";
  console.log(`Saved as "${name}", ${key}. Check it with: longhaul doctor`);
  warnIfOutranked();
  return EXIT.done;
}

export async function use(_options: object, name: string): Promise<number> {
  const home = homeFolder();
  const config = await loadConfig(home);
  const { model } = requireProfile(config, name);
  saveConfig(home, { ...config, profile: name });
  console.log(`The next turn uses ${printable(model)}.`);
  warnIfOutranked();
  return EXIT.done;
}

export async function remove(_options: object, name: string): Promise<number> {
  await deleteProfile(homeFolder(), name);
  console.log(`Removed "${name}" and its key.`);
  return EXIT.done;
}

export async function show({ name, probe, json }: ShowOptions): Promise<number> {
  const home = homeFolder();
  if (name !== undefined && name !== environmentModel()?.name) requireProfile(await loadConfig(home), name);
  const { model } = await loadProfile(home, name);
  const report = await (probe ? probeAndReport : reportOn)(home, model);
  console.log(json ? JSON.stringify(report) : printable(describeProfile(report)));
  return probe && !report.verified ? EXIT.failed : EXIT.done;
}

function wantedRoute(options: RouteOptions): Profile {
  if (options.preset && options.baseUrl) throw new Failure("bad_input", "Give --preset or --base-url, not both.");
  const preset = PRESETS.find(({ id }) => id === options.preset);
  const baseUrl = options.baseUrl ?? preset?.baseUrl;
  if (!baseUrl) {
    const ids = PRESETS.map(({ id }) => id).join(", ");
    throw new Failure("bad_input", `Give --base-url, or one of these as --preset: ${ids}.`);
  }
  const model = options.model ?? preset?.models[0];
  if (!model) throw new Failure("bad_input", "Give --model: the service's name for the model.");
  return { baseUrl, model };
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

const KEY_PLACES = { saved: "saved for this address", environment: "LONGHAUL_API_KEY", none: "none" };

function describeProfile(report: ProfileReport): string {
  const { probe, stated } = report;
  const found = probe?.capabilities ?? {};
  const limits = stated?.limits;
  const servedBy = probe?.served_by ?? report.model;
  const rows = {
    profile: report.name,
    route: `${report.route} (${report.provider ?? "no preset"}, Chat Completions)`,
    model: servedBy === report.model ? report.model : `${report.model}, answering as ${servedBy}`,
    key: KEY_PLACES[report.credential],
    health: healthOf(report),
    ...Object.fromEntries(MODEL_CAPABILITIES.map((name) => [name, yesOrNo(found[name])])),
    limits: limits
      ? `${limits.context} tokens of context, ${limits.output} of output, as of ${stated.as_of}`
      : "unknown",
    models: (probe?.models ?? stated?.models)?.join(", ") ?? "unknown",
  };
  return Object.entries(rows)
    .map(([name, value]) => name.padEnd(11) + value)
    .join("\n");
}

function yesOrNo(value: boolean | undefined): string {
  if (value === undefined) return "unknown";
  return value ? "yes" : "no";
}

function healthOf({ probe, verified }: ProfileReport): string {
  if (!probe) return verified ? "taken as verified" : "unknown until you add --probe";
  const { health } = probe;
  const when = new Date(probe.at).toISOString();
  if (health.ok) return `answered in ${health.ms} ms at ${when}`;
  const until = health.retry_at ? `, until ${new Date(health.retry_at).toISOString()}` : "";
  return `failed (${health.code}) at ${when}${until}`;
}
