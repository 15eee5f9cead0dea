import { type Allowlist, configuredRegistries, PUBLIC_REGISTRIES, tryAllowlist } from "../policy/index.ts";
import { Failure, type Grant, type Network, t } from "../protocol/index.ts";
import type { Goal } from "./kernel/records.ts";

/** What a grant's network means for a turn or a command. */
export function networkLimits(
  grant: Grant | undefined,
  onRefused?: Allowlist["onRefused"],
): { offline: boolean; allowlist?: Allowlist } {
  const { network = "open", registries = [] } = grant ?? {};
  if (!Array.isArray(network)) return { offline: network === "off" };
  return { offline: true, allowlist: { hosts: [...PUBLIC_REGISTRIES, ...registries, ...network], onRefused } };
}

/** The workspace's own settings count only until an agent could have written them. */
export async function offeredRegistries({ workspace, used, grant }: Goal): Promise<string[]> {
  const isUntouched = used.attempts === 0;
  const found = await configuredRegistries(isUntouched ? workspace : undefined);
  const usual = PUBLIC_REGISTRIES.map((host) => `${host}:443`);
  return [...new Set([...(isUntouched ? [] : (grant?.registries ?? [])), ...found])].filter(
    (host) => !usual.includes(host),
  );
}

/** The grant with this network. Throws, with the reason, where nothing would hold commands to it. */
export async function withNetwork(goal: Goal, grant: Grant, network: Network): Promise<Grant> {
  if (network === "off" && !grant.sandbox) throw new Failure("unavailable", t("goal.network_needs_sandbox"));
  if (!Array.isArray(network)) return { ...grant, network };
  await tryAllowlist();
  return { ...grant, network, registries: await offeredRegistries(goal) };
}
