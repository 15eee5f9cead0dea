import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";

/** Outside the repository, and outside the temporary folder, where Codex will not set itself up. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "longhaul", "bench");

/** Installs an npm package into the cache, once, and returns its folder. */
export function installed(name: string, version: string) {
  const folder = join(CACHE, `${basename(name)}@${version}`);
  // npm writes this file last, so an interrupted install is done again.
  if (!existsSync(join(folder, "package-lock.json"))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
    execSync("npm install --prefix . --ignore-scripts --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
  }
  return join(folder, "node_modules", name);
}

/** Node, and the script behind the package's command. */
export function installedCommand(name: string, version: string, command: string) {
  const root = installed(name, version);
  return [process.execPath, join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin[command])];
}
