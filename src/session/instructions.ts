import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { WorkArea } from "../policy/index.ts";
import { createSecrets } from "../policy/index.ts";
import type { Config, Text } from "../protocol/index.ts";
import { causeOf } from "../protocol/index.ts";
import { isInside } from "../system/index.ts";
import { readSmallFile, refuseUnsafeLink } from "./small-file.ts";

/** A `repository`'s lie above the workspace, and a `folder`'s inside it. */
type Owner = "user" | "repository" | "workspace" | "folder";

/** One `AGENTS.md`: its text, or why it cannot be used. */
export type Instructions = { path: string; owner: Owner } & ({ text: string } | { problem: Text });

const FILE_NAME = "AGENTS.md";
/** A folder's first of these counts. */
const NAMES = [FILE_NAME, "CLAUDE.md"];
/** What lies here is other people's code, whose instructions are for its own authors. */
const NOT_OURS = /^(node_modules|site-packages|vendor|\.git)$/i;

/** The person's own, then those from the top of the repository down to the workspace. */
export async function readInstructions(
  { workspace, workdir, home }: WorkArea & { workspace: string },
  config: Config,
): Promise<Instructions[]> {
  const above = foldersAbove(workspace);
  const found = await Promise.all([
    read(home, "user", { workdir, home }, config),
    ...above.map((folder) => read(folder, "repository", { workdir: above[0] ?? folder, home }, config)),
    read(workdir, "workspace", { workdir, home, folders: above.slice(0, 1) }, config),
  ]);
  return found.filter((instructions) => instructions !== undefined);
}

export function readFolderInstructions(
  folder: string,
  scope: WorkArea,
  config: Config,
): Promise<Instructions | undefined> {
  return read(folder, "folder", scope, config);
}

/** What may hold instructions for a real path: each step from just inside the workspace down to it. */
export function foldersDownTo(path: string, workdir: string): string[] {
  if (path === workdir || !isInside(workdir, path)) return [];
  const names = relative(workdir, path).split(sep);
  const foreign = names.findIndex((name) => NOT_OURS.test(name));
  return names.slice(0, foreign < 0 ? undefined : foreign).map((_, last) => join(workdir, ...names.slice(0, last + 1)));
}

/** The file that holds a folder's instructions, or where it would be. */
export function instructionsPath(folder: string): string {
  return fileIn(folder) ?? join(folder, FILE_NAME);
}

async function read(folder: string, owner: Owner, scope: WorkArea, config: Config): Promise<Instructions | undefined> {
  const path = fileIn(folder);
  if (!path) return undefined;
  try {
    if (owner !== "user") refuseUnsafeLink(path, scope);
    let text = (await readSmallFile(path, config)).trim();
    if (text.includes("@")) {
      const { withImports } = await import("./imports.ts");
      text = await withImports(path, text, scope, config);
    }
    return { path, owner, text: createSecrets(scope.workdir).mask(text) };
  } catch (error) {
    return { path, owner, problem: causeOf(error) };
  }
}

/** In whatever letter case it has. */
function fileIn(folder: string): string | undefined {
  const entries = entriesOf(folder);
  const names = NAMES.flatMap((name) => [
    ...entries.filter((entry) => entry === name),
    ...entries.filter((entry) => entry.toLowerCase() === name.toLowerCase()),
  ]);
  if (entries.includes(".claude")) names.push(join(".claude", "CLAUDE.md"));
  return names.map((name) => join(folder, name)).find((path) => existsSync(path));
}

function entriesOf(folder: string): string[] {
  try {
    // Most paths that calls name are files, and an error costs more than a look.
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

/** From the top of the repository that holds `folder`, if any does. */
function foldersAbove(folder: string): string[] {
  const folders: string[] = [];
  for (let current = folder; !existsSync(join(current, ".git")); current = dirname(current)) {
    if (dirname(current) === current) return [];
    folders.unshift(dirname(current));
  }
  return folders;
}
