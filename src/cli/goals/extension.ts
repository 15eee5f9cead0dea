import { resolve } from "node:path";
import type { ExtensionView } from "../../protocol/index.ts";
import { COMPUTER } from "../../protocol/index.ts";
import { callEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { type Output, print, printable } from "../terminal.ts";

const REVOKING = `The executor is removed. To take back the system's permission:
  macOS    System Settings > Privacy & Security > Accessibility: turn off the program that starts Longhaul
  Windows and Linux have no such permission, so there is nothing to take back.`;

export async function list(output: Output): Promise<number> {
  const extensions = await callEngine((api) => api["extension/list"]({}));
  return print(output, extensions, extensions.map(describe).join("\n") || "No extension is installed.");
}

export async function install(output: Output, given: string): Promise<number> {
  const source = given === COMPUTER ? given : resolve(given);
  const installed = await callEngine((api) => api["extension/install"]({ source }));
  const next =
    installed.state === "disabled"
      ? `No goal can use it yet. Next: longhaul extension enable ${installed.id}`
      : "A goal that is bound to another revision cannot use it until you bind it again.";
  return print(output, installed, `${describe(installed)}\n${next}`);
}

export async function enable(output: Output, extension: string): Promise<number> {
  return show(output, await callEngine((api) => api["extension/enable"]({ extension })));
}

export async function disable(output: Output, extension: string): Promise<number> {
  return show(output, await callEngine((api) => api["extension/disable"]({ extension })));
}

export async function doctor(output: Output, extension: string): Promise<number> {
  const examined = await callEngine((api) => api["extension/doctor"]({ extension }));
  show(output, examined);
  return examined.problem ? EXIT.failed : EXIT.done;
}

export async function rollback(output: Output, extension: string, revision?: string): Promise<number> {
  return show(output, await callEngine((api) => api["extension/rollback"]({ extension, revision })));
}

export async function uninstall(output: Output, extension: string): Promise<number> {
  await callEngine((api) => api["extension/uninstall"]({ extension }));
  return print(output, { removed: extension }, extension === COMPUTER ? REVOKING : "Removed.");
}

function show(output: Output, extension: ExtensionView): number {
  return print(output, extension, describe(extension));
}

function describe({ id, version, revision, state, problem, capabilities, earlier }: ExtensionView): string {
  const offers = capabilities.map(({ id, operations }) => {
    return `${id}: ${operations.map(({ id, effect }) => `${id} (${effect})`).join(", ")}`;
  });
  const before = earlier.map((one) => `${one.revision} (${one.version})`).join(", ");
  const lines = [
    `${id} ${version}  ${state}  revision ${revision}`,
    ...offers,
    before && `earlier: ${before}`,
    problem,
  ];
  return printable(lines.filter(Boolean).join("\n  "));
}
