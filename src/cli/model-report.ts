import { CAPABILITIES, type ProfileReport } from "../protocol/profiles.ts";

const KEY_PLACES = { saved: "saved for this address", environment: "LONGHAUL_API_KEY", none: "none" };

export function describeProfile(report: ProfileReport): string {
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
    ...Object.fromEntries(CAPABILITIES.map((name) => [name, yesOrNo(found[name])])),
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
