import { loadProfile, probeAndReport, reportOn } from "../../model/index.ts";
import { API_NAMES, MODEL_CAPABILITIES, type Price, type ProfileReport } from "../../protocol/index.ts";
import { environmentModel, homeFolder, loadConfig, requireProfile } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

type ShowOptions = { name?: string; probe?: true; json?: true };

export async function show({ name, probe, json }: ShowOptions): Promise<number> {
  const home = homeFolder();
  if (name !== undefined && name !== environmentModel()?.name) requireProfile(await loadConfig(home), name);
  const { model } = await loadProfile(home, name);
  const report = await (probe ? probeAndReport : reportOn)(home, model);
  console.log(json ? JSON.stringify(report) : printable(describeProfile(report)));
  return probe && !report.verified ? EXIT.failed : EXIT.done;
}

const KEY_PLACES = { saved: "saved for this address", environment: "LONGHAUL_API_KEY", none: "none" };

function describeProfile(report: ProfileReport): string {
  const { probe, stated } = report;
  const { window, maxOutput, images, efforts, price } = report.facts;
  const found = { ...probe?.capabilities, images: probe?.capabilities.images ?? images };
  const servedBy = probe?.served_by ?? report.model;
  const rows = {
    profile: report.name,
    route: `${report.route} (${report.provider ?? "no preset"}, ${API_NAMES[report.api]})`,
    model: servedBy === report.model ? report.model : `${report.model}, answering as ${servedBy}`,
    key: KEY_PLACES[report.credential],
    health: healthOf(report),
    ...Object.fromEntries(MODEL_CAPABILITIES.map((name) => [name, yesOrNo(found[name])])),
    limits: window ? `${window} tokens of context${maxOutput ? `, ${maxOutput} of output` : ""}` : "unknown",
    effort: `${report.effort ?? "default"}${efforts ? ` (it takes ${efforts.join(", ") || "no other"})` : ""}`,
    price: price ? describePrice(price) : "unknown",
    catalogue: `as of ${stated?.as_of ?? report.catalogue}`,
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

function describePrice({ input, cached, written, output, currency, tiers, estimated }: Price): string {
  const rates = `${input} in, ${cached} cached, ${written ?? input} written to the cache, ${output} out`;
  const dearer = tiers?.[0] ? `, and more above ${tiers[0].above} tokens in` : "";
  return `${rates} (${currency} a million tokens${dearer}${estimated ? "; the maker's, which this service may not ask" : ""})`;
}
