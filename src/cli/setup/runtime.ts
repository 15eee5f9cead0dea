import { type AddOn, english, type InstallProgress, type ManagedKind, t, WHOSE_TOOLS } from "../../protocol/index.ts";
import {
  installRuntime,
  listAddOns,
  listRuntimes,
  PROGRAMS,
  realWorkspace,
  setAddOnTrust,
} from "../../session/index.ts";
import { homeFolder, type Scope } from "../../system/index.ts";
import { confirm } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { printable, tell } from "../terminal.ts";

type Options = { workspace: string; json?: true; yes?: true };

const STATES = { trusted: "trusted", untrusted: "not trusted", changed: "changed since you trusted it" };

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
  tell(english(t(WHOSE_TOOLS[kind])));
  return EXIT.done;
}

export async function show(options: Options, checked: string): Promise<number> {
  const kind = checked as ManagedKind;
  const addOns = await listAddOns(kind, scopeOf(options));
  const lines = [english(t(WHOSE_TOOLS[kind])), "", ...addOns.map(describe)];
  console.log(options.json ? JSON.stringify(addOns) : printable(lines.join("\n").trim()));
  return EXIT.done;
}

/** Asks about each skills or extensions folder that is not trusted as it is now. */
export async function trust(options: Options, checked: string): Promise<number> {
  const [kind, scope] = [checked as ManagedKind, scopeOf(options)];
  const open = (await listAddOns(kind, scope)).filter(({ state }) => state !== "trusted");
  if (open.length === 0) console.log(`${PROGRAMS[kind].name} has no skills or extensions here that wait for trust.`);
  let isRefused = false;
  for (const addOn of open) {
    tell(printable(describe(addOn)));
    if (addOn.kind === "extensions") tell(english(t("runtime.extensions_risk")));
    if (options.yes || (await confirm("Trust them?"))) {
      await setAddOnTrust(kind, scope, addOn.path, addOn.digest);
      console.log(printable(`${addOn.path} is trusted, until it changes.`));
    } else isRefused = true;
  }
  if (isRefused) tell("Some are not trusted. To trust all without being asked, pass --yes.");
  return isRefused ? EXIT.needsPerson : EXIT.done;
}

export async function distrust(options: Options, checked: string): Promise<number> {
  const [kind, scope] = [checked as ManagedKind, scopeOf(options)];
  for (const { path } of await listAddOns(kind, scope)) await setAddOnTrust(kind, scope, path);
  console.log(`${PROGRAMS[kind].name} now runs here without its skills and extensions.`);
  return EXIT.done;
}

function scopeOf({ workspace }: Options): Scope {
  return { home: homeFolder(), workspace: realWorkspace(workspace) };
}

function describe({ kind, path, names, state }: AddOn): string {
  return `${path} (${STATES[state]})\n  ${kind}: ${names.join(", ")}`;
}

function showProgress({ fetched, total }: InstallProgress): void {
  process.stderr.write(`${fetched} of ${total} packages\r`);
}
