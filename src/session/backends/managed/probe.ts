import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import longhaul from "../../../../package.json" with { type: "json" };
import type { ManagedKind, RuntimeKind, RuntimeProbe, RuntimeView } from "../../../protocol/index.ts";
import { causeOf, Failure, isAcp, MANAGED_KINDS, t, worded } from "../../../protocol/index.ts";
import { adoptLoginPath, childEnvironment, findProgram, loadConfig, readJsonFile } from "../../../system/index.ts";
import { acpKinds, findAgent, isUntested } from "../acp/agents.ts";
import { dsh } from "./dsh/program.ts";
import { pi } from "./pi/program.ts";
import type { Program } from "./program.ts";

export const PROGRAMS: Record<ManagedKind, Program> = { pi, dsh };

const OLDEST_NODE = "22.19";
const manifest = z.object({ version: z.string().optional() });

export function installFolder(home: string, kind: ManagedKind): string {
  return join(home, "runtimes", kind);
}

/** Throws, with the remedy, if the runtime is not there. It starts none. */
export async function requireReady(home: string, kind: RuntimeKind): Promise<void> {
  if (isAcp(kind)) await findAgent(home, await loadConfig(home), kind);
  else if (kind !== "builtin") await commandOf(home, kind);
}

export function probeRuntime(home: string, kind: RuntimeKind): Promise<RuntimeProbe> {
  const version = isAcp(kind) ? undefined : kind === "builtin" ? longhaul.version : PROGRAMS[kind].version;
  return requireReady(home, kind).then(
    () => ({ ready: true, version }),
    (error) => ({ ready: false, ...worded(causeOf(error)) }),
  );
}

/** All run behind a session of ours. An ACP agent hears a message only once it has ended its reply. */
export async function listRuntimes(home: string): Promise<RuntimeView[]> {
  const viewOf = async (kind: RuntimeKind): Promise<RuntimeView> => ({
    kind,
    mode: "managed_agent_runtime",
    capabilities: { resume: true, live_steering: !isAcp(kind), interrupt: true, usage: !isAcp(kind) },
    untested: (isAcp(kind) && isUntested(kind)) || undefined,
    ...(await probeRuntime(home, kind)),
  });
  // A configuration that cannot be read is reported where it is used.
  const agents = await loadConfig(home).then(acpKinds, () => []);
  return Promise.all((["builtin", ...MANAGED_KINDS, ...agents] as const).map(viewOf));
}

/** The Node and the script that start the runtime. If either is missing, the error says how to install it. */
export async function commandOf(home: string, kind: ManagedKind): Promise<[node: string, script: string]> {
  const program = PROGRAMS[kind];
  const node = await suitableNode(program.name);
  const folder = join(installFolder(home, kind), "node_modules", program.package);
  const script = join(folder, program.script);
  const { version } = await readJsonFile(join(folder, "package.json"), manifest).catch(() => manifest.parse({}));
  if (version === program.version && existsSync(script)) return [node, script];

  const fault =
    version && version !== program.version
      ? t("runtime.other_version", { name: program.name, version, wanted: program.version })
      : t("runtime.not_installed", { name: program.name });
  throw new Failure("unavailable", [fault, t("runtime.how_to_install", { kind })]);
}

/** Our own, which in the window is Electron's, or else the one on PATH. */
export async function suitableNode(forWhom: string): Promise<string> {
  await adoptLoginPath();
  if (isNewEnough(process.versions.node)) return process.execPath;
  const onPath = findProgram("node");
  if (onPath && isNewEnough(await versionOf(onPath))) return onPath;
  throw new Failure(
    "unavailable",
    t("runtime.old_node", { name: forWhom, oldest: OLDEST_NODE, version: process.versions.node }),
  );
}

function versionOf(node: string): Promise<string> {
  const options = { env: childEnvironment(), timeout: 10_000, windowsHide: true };
  return promisify(execFile)(node, ["--version"], options).then(
    ({ stdout }) => stdout.slice("v".length),
    () => "0",
  );
}

function isNewEnough(version: string): boolean {
  return version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0;
}
