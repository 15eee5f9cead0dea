import type { InstallProgress, ManagedKind } from "../../protocol/index.ts";
import { installRuntime, listRuntimes, PROGRAMS } from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable, tell } from "../terminal.ts";

export async function list(): Promise<number> {
  for (const view of await listRuntimes(homeFolder())) {
    const version = view.ready && view.kind !== "builtin" && view.version ? `, ${view.version}` : "";
    const state = view.ready ? `ready${version}` : view.message;
    console.log(printable(`${view.kind.padEnd(8)} ${state}${view.untested ? " (this preset was never run)" : ""}`));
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
