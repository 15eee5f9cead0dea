// Runs cases.ts on Windows Node: directly on Windows, and elsewhere under Wine, as .ci/tools.sh sets it up.
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { directImportsForEsbuild } from "../../scripts/direct-imports.js";

const BUNDLES = "dist/windows";

function windowsNode() {
  if (process.platform === "win32") return { argv: [process.execPath], env: {} };
  const folder = process.env.WINDOWS_NODE;
  if (!folder) throw new Error("WINDOWS_NODE must name the folder of node.exe. Run: source .ci/tools.sh");
  const env = {
    WINEPATH: `Z:${folder}`,
    LANG: "C.UTF-8",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
  };
  return { argv: ["wine", join(folder, "node.exe")], env };
}

const { argv, env } = windowsNode();
await import("../../scripts/build.js");
await build({
  entryPoints: ["test/windows/cases.ts", "test/windows/host.ts"],
  outdir: BUNDLES,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  packages: "external",
  // p-limit and its queue are ES modules, so these CommonJS bundles take them in.
  alias: {
    vitest: "./test/windows/cleanup.ts",
    "p-limit": "./node_modules/p-limit/index.js",
    "yocto-queue": "./node_modules/yocto-queue/index.js",
  },
  plugins: [directImportsForEsbuild],
  define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
});

// Under Wine, Node cannot write to a Unix pipe.
const scratch = mkdtempSync(join(tmpdir(), "longhaul-windows-"));
const log = openSync(join(scratch, "log"), "w");
const { status, error } = spawnSync(argv[0], [...argv.slice(1), "--test-reporter=spec", `${BUNDLES}/cases.cjs`], {
  env: { ...process.env, ...env },
  stdio: ["ignore", log, log],
  timeout: 600_000,
});
closeSync(log);
const output = readFileSync(join(scratch, "log"), "utf8");
for (const path of [scratch, BUNDLES]) rmSync(path, { recursive: true });

const passed = Number(/ pass (\d+)/.exec(output)?.[1] ?? 0);
console.log(`${output}\n${error?.message ?? `${passed} tests passed on Windows Node.`}`);
process.exitCode = status === 0 && passed > 0 ? 0 : 1;
