import { cp, readFile, rm } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import type { InstallProgress, ManagedKind } from "../../../protocol/index.ts";
import { Failure, t } from "../../../protocol/index.ts";
import {
  childEnvironment,
  findProgram,
  lockFolder,
  packagePath,
  renameWithRetry,
  spawnTree,
} from "../../../system/index.ts";
import { lineReader } from "./lines.ts";
import { installFolder, PROGRAMS, suitableNode } from "./probe.ts";

type Options = { onProgress?(progress: InstallProgress): void; signal?: AbortSignal };

/** No package's own script runs. Without `--legacy-peer-deps`, npm never finishes with dsh. */
const NPM_CI = "ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund --no-update-notifier --loglevel=http";
const ERROR_LINES = 6;

/** Installs the pinned version from the person's own npm registry. What was there stays until the new one is whole. */
export async function installRuntime(home: string, kind: ManagedKind, options: Options = {}): Promise<void> {
  const { name } = PROGRAMS[kind];
  const node = await suitableNode(name);
  const folder = installFolder(home, kind);
  const lock = await lockFolder(`${folder}.work`);
  if (lock.state === "busy") throw new Failure("refused", t("runtime.installing", { name }));

  const staging = join(`${folder}.work`, "new");
  try {
    for (const file of ["package.json", "package-lock.json"]) {
      await cp(packagePath("src", "session", "backends", "managed", "pinned", kind, file), join(staging, file));
    }
    await fetchPackages(kind, staging, node, options);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    renameWithRetry(staging, folder);
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 3 }).finally(lock.release);
  }
}

async function fetchPackages(runtime: ManagedKind, cwd: string, node: string, options: Options): Promise<void> {
  const { onProgress, signal } = options;
  const total = await countPackages(cwd);
  const errors: string[] = [];
  let fetched = 0;

  function onLine(line: string): void {
    if (line.startsWith("npm error")) errors.push(line.slice("npm error".length).trim());
    else if (line.includes(".tgz") && fetched < total) onProgress?.({ runtime, fetched: ++fetched, total });
  }

  signal?.throwIfAborted();
  const env = { ...childEnvironment(), PATH: [dirname(node), process.env.PATH].join(delimiter) };
  const npm = spawnTree({ argv: [...npmCommand(), ...NPM_CI.split(" ")], cwd, env }, lineReader(onLine));
  signal?.addEventListener("abort", npm.end);
  const code = await npm.exited;
  signal?.removeEventListener("abort", npm.end);
  await npm.end();
  signal?.throwIfAborted();
  if (code === 0) return onProgress?.({ runtime, fetched: total, total });
  const lines = errors.filter(Boolean).slice(0, ERROR_LINES);
  const log = ["", ...lines].join("\n").trimEnd();
  throw new Failure(
    "unavailable",
    t("runtime.install_failed", { name: PROGRAMS[runtime].name, code: String(code), log }),
  );
}

/** Most optional ones are for other systems. */
async function countPackages(folder: string): Promise<number> {
  const { packages } = JSON.parse(await readFile(join(folder, "package-lock.json"), "utf8"));
  return Object.values<{ version?: string; optional?: true }>(packages).filter((one) => one.version && !one.optional)
    .length;
}

/** On Windows `npm` is a batch file, which only a shell can start. Its script lies beside Node. */
function npmCommand(): [string, ...string[]] {
  const onWindows = process.platform === "win32";
  const program = findProgram(onWindows ? "node" : "npm");
  if (!program) throw new Failure("unavailable", t("runtime.needs_npm"));
  return onWindows ? [program, join(dirname(program), "node_modules", "npm", "bin", "npm-cli.js")] : [program];
}
