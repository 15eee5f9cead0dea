import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { WorkArea } from "../policy/index.ts";
import { createSecrets } from "../policy/index.ts";
import type { Config, Text } from "../protocol/index.ts";
import { causeOf } from "../protocol/index.ts";
import { readSmallFile, refuseUnsafeLink } from "./small-file.ts";

/** One `AGENTS.md`: its text, or why it cannot be used. */
export type Instructions = { path: string; owner: "user" | "workspace" } & ({ text: string } | { problem: Text });

const FILE_NAME = "AGENTS.md";

/** The person's own, from the home folder, then the workspace's. */
export async function readInstructions(scope: WorkArea, config: Config): Promise<Instructions[]> {
  const found: Instructions[] = [];
  for (const owner of ["user", "workspace"] as const) {
    const path = instructionsPath(owner === "user" ? scope.home : scope.workdir);
    if (!existsSync(path)) continue;
    try {
      if (owner === "workspace") refuseUnsafeLink(path, scope);
      const text = (await readSmallFile(path, config)).trim();
      found.push({ path, owner, text: createSecrets(scope.workdir).mask(text) });
    } catch (error) {
      found.push({ path, owner, problem: causeOf(error) });
    }
  }
  return found;
}

/** The folder's `AGENTS.md` in whatever letter case it has, or where it would be. */
export function instructionsPath(folder: string): string {
  const path = join(folder, FILE_NAME);
  if (existsSync(path) || !existsSync(folder)) return path;
  return join(folder, readdirSync(folder).find((name) => name.toLowerCase() === FILE_NAME.toLowerCase()) ?? FILE_NAME);
}
