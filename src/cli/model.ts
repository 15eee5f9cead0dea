import { PRESETS, presetAt } from "../control/profiles/presets.ts";
import { probeAndReport, reportOn } from "../control/profiles/report.ts";
import { loadProfile } from "../control/runtimes/profile.ts";
import type { Profile } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import { missedPlan, type Preset, routeOf } from "../protocol/profiles.ts";
import { loadConfig } from "../system/config.ts";
import { homeFolder } from "../system/home.ts";
import { environmentModel, loadSettings, saveProfile } from "../system/settings.ts";
import { EXIT } from "./exit.ts";
import { readKey } from "./key.ts";
import { describeProfile } from "./model-report.ts";
import { printable } from "./terminal.ts";

const TERMS =
  "This plan's terms allow use only inside AI tools, and whether Longhaul counts is unconfirmed. Other use may end the subscription or the account.";

type SetOptions = { name: string; preset?: string; baseUrl?: string; model?: string };
type ShowOptions = { name?: string; probe?: true; json?: true };

export async function list(): Promise<number> {
  const { config, model: chosen } = await loadSettings(homeFolder());
  const fromEnvironment = environmentModel();
  const profiles = { ...(fromEnvironment && { [fromEnvironment.name]: fromEnvironment }), ...config.profiles };
  for (const [name, { model, baseUrl }] of Object.entries(profiles)) {
    console.log(`${name === chosen.name ? "*" : " "} ${name}: ${model} at ${routeOf(baseUrl)}`);
  }
  return EXIT.done;
}

export async function set({ name, ...options }: SetOptions): Promise<number> {
  const home = homeFolder();
  const { baseUrl, model, preset } = chosenRoute(options);
  if (preset?.terms) console.log(TERMS);
  const before = (await loadConfig(home)).profiles[name];
  const profile = { options: preset?.options, ...(before?.model === model && before), baseUrl, model };
  await saveProfile(home, name, profile, await readKey());
  const plan = missedPlan(PRESETS, baseUrl);
  if (plan) console.log(`This is not the route of ${plan.name} (${plan.baseUrl}), and may be billed by the token.`);
  console.log(`Saved as "${name}". Check it with: longhaul doctor`);
  return EXIT.done;
}

function chosenRoute(options: Omit<SetOptions, "name">): Profile & { preset?: Preset } {
  if (options.preset && options.baseUrl) throw new Failure("bad_input", "Give --preset or --base-url, not both.");
  const named = PRESETS.find(({ id }) => id === options.preset);
  const baseUrl = options.baseUrl ?? named?.baseUrl;
  if (!baseUrl) {
    throw new Failure(
      "bad_input",
      `Give --base-url, or one of these as --preset: ${PRESETS.map(({ id }) => id).join(", ")}.`,
    );
  }
  const model = options.model ?? named?.models[0];
  if (!model) throw new Failure("bad_input", "Give --model: the service's name for the model.");
  return { baseUrl, model, preset: URL.canParse(baseUrl) ? presetAt(baseUrl) : undefined };
}

export async function show({ name, probe, json }: ShowOptions): Promise<number> {
  const home = homeFolder();
  const { model } = await loadProfile(home, name);
  const report = await (probe ? probeAndReport : reportOn)(home, model);
  console.log(json ? JSON.stringify(report) : printable(describeProfile(report)));
  return probe && !report.verified ? EXIT.failed : EXIT.done;
}
