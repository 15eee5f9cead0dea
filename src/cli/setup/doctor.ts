import { existsSync } from "node:fs";
import { testModel } from "../../model/index.ts";
import { MANAGED_KINDS, type ManagedKind, reportOf, routeOf } from "../../protocol/index.ts";
import { checkShell, probeRuntime } from "../../session/index.ts";
import { checkSandbox, configPath, homeFolder, iconvFor, loadConfig, loadSettings } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

type Finding = { ok: boolean; message: string };

/** Longhaul works without an `optional` one. */
type Check = { name: string; optional?: true; run(): Promise<Finding> };

export async function doctor(): Promise<number> {
  const home = homeFolder();
  const checks: Check[] = [
    { name: "config", run: () => checkConfig(home) },
    { name: "model", run: () => checkModel(home) },
    { name: "shell", run: async () => checkShell(await loadConfig(home)) },
    { name: "sandbox", optional: true, run: checkSandbox },
    ...MANAGED_KINDS.map((kind): Check => ({ name: kind, optional: true, run: () => checkRuntime(home, kind) })),
  ];

  let status: number = EXIT.done;
  for (const { name, optional, run } of checks) {
    const { ok, message } = await run().catch((error) => ({ ok: false, message: reportOf(error).message }));
    const mark = ok ? "ok" : optional ? "warn" : "FAIL";
    console.log(`${mark.padEnd(5)}${name.padEnd(9)}${printable(message).replaceAll("\n", `\n${" ".repeat(14)}`)}`);
    if (mark === "FAIL") status = EXIT.failed;
  }
  return status;
}

async function checkConfig(home: string): Promise<Finding> {
  const path = configPath(home);
  const { legacyEncoding } = await loadConfig(home);
  if (legacyEncoding) await iconvFor(legacyEncoding);
  if (existsSync(path)) return { ok: true, message: path };
  // Notepad adds this ending, and Explorer hides it.
  if (existsSync(`${path}.txt`)) return { ok: false, message: `${path}.txt is not read. Rename it to config.json.` };
  return { ok: true, message: `There is no ${path}, so the defaults apply.` };
}

async function checkRuntime(home: string, kind: ManagedKind): Promise<Finding> {
  const probe = await probeRuntime(home, kind);
  return { ok: probe.ready, message: probe.ready ? (probe.version ?? "") : probe.message };
}

async function checkModel(home: string): Promise<Finding> {
  const { model } = await loadSettings(home);
  const result = await testModel(model);
  if (!result.ok) return { ok: false, message: result.failure.message };
  return { ok: true, message: `${model.model} answers at ${routeOf(model.baseUrl)}` };
}
