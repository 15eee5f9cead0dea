import { type InstallProgress, MANAGED_KINDS, type ManagedKind } from "../../protocol/index.ts";
import { installRuntime, PROGRAMS, probeRuntime } from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable, tell } from "../terminal.ts";

export async function list(): Promise<number> {
  console.log("builtin  ready");
  for (const kind of MANAGED_KINDS) {
    const probe = await probeRuntime(homeFolder(), kind);
    console.log(kind.padEnd(9) + (probe.ready ? `ready, ${probe.version}` : printable(probe.message)));
  }
  return EXIT.done;
}

export async function install(_options: unknown, checked: string): Promise<number> {
  const kind = checked as ManagedKind;
  const { name, version } = PROGRAMS[kind];
  tell(`Installing ${name} ${version} with npm.`);
  await installRuntime(homeFolder(), kind, { onProgress: process.stderr.isTTY ? showProgress : undefined });
  console.log(`${name} ${version} is ready. Use it with: longhaul run --runtime ${kind} "your task"`);
  return EXIT.done;
}

function showProgress({ fetched, total }: InstallProgress): void {
  process.stderr.write(`${fetched} of ${total} packages\r`);
}
