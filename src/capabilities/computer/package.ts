import { existsSync, readFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import longhaul from "../../../package.json" with { type: "json" };
import { COMPUTER, CONTENT_OPS, Failure, t } from "../../protocol/index.ts";
import { packagePath, writeJsonFile } from "../../system/index.ts";
import { MANIFEST } from "../manifest.ts";

const LIBRARY = "@crowecawcaw/xa11y";
const EXECUTOR = "computer-executor.cjs";
const DESKTOP_VARIABLES = [
  "DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
];

/** The executor reads back its own writes, so these name no other tool for that. */
export const OPERATIONS = [
  { id: "observe", effect: "read" },
  { id: "fill", effect: "write" },
  { id: "tick", effect: "write" },
];

/** Puts the executor, its library and a manifest in `folder`, which then installs like any other extension. */
export async function packComputer(folder: string): Promise<void> {
  const library = folderOf(LIBRARY);
  const { optionalDependencies = {} } = library ? JSON.parse(readFileSync(join(library, "package.json"), "utf8")) : {};
  const binaries = Object.keys(optionalDependencies).filter(folderOf);
  if (binaries.length === 0) {
    throw new Failure("unavailable", t("computer.needs_library", { library: LIBRARY }));
  }
  for (const name of [LIBRARY, ...binaries]) {
    await cp(folderOf(name) as string, join(folder, "node_modules", name), { recursive: true, dereference: true });
  }
  await cp(packagePath("dist", EXECUTOR), join(folder, EXECUTOR));
  const env = Object.fromEntries(DESKTOP_VARIABLES.map((name) => [name, `\${${name}:-}`]));
  writeJsonFile(join(folder, MANIFEST), {
    id: COMPUTER,
    version: longhaul.version,
    server: { command: "node", args: [EXECUTOR], env, timeoutMs: 30_000 },
    capabilities: [{ id: CONTENT_OPS, operations: OPERATIONS }],
  });
}

function folderOf(name: string): string | undefined {
  const places = createRequire(import.meta.filename).resolve.paths(name) ?? [];
  return places.map((place) => join(place, name)).find(existsSync);
}
