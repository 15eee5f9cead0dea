import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const UNSHARE = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

export function isOffline() {
  return Object.values(networkInterfaces()).every((addresses = []) => addresses.every(({ internal }) => internal));
}

/** Runs this program again where only loopback exists, and exits as it does. Returns if that is needless or impossible. */
export function restartOffline() {
  if (isOffline() || spawnSync("unshare", [...UNSHARE, "true"]).status !== 0) return;
  process.exit(spawnSync("unshare", [...UNSHARE, ...process.argv], { stdio: "inherit" }).status ?? 1);
}
