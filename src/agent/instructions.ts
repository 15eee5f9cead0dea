import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../protocol/config.ts";
import { Failure, reportOf } from "../protocol/failure.ts";
import { describeReason } from "../protocol/verdict.ts";
import { decodeText } from "../system/text.ts";
import { judgePath, type Scope } from "./policy/paths.ts";

/** One `AGENTS.md`: its text, or why it cannot be used. */
export type Instructions = { path: string; owner: "user" | "workspace" } & ({ text: string } | { problem: string });

const FILE_NAME = "AGENTS.md";
export const MAX_INSTRUCTIONS_BYTES = 64 * 1024;

/** The person's own, from the home folder, then the workspace's. */
export async function readInstructions(scope: Scope, config: Config): Promise<Instructions[]> {
  const found: Instructions[] = [];
  for (const owner of ["user", "workspace"] as const) {
    const path = instructionsPath(owner === "user" ? scope.home : scope.workspace);
    if (!existsSync(path)) continue;
    try {
      if (owner === "workspace") refuseUnsafeLink(path, scope);
      found.push({ path, owner, text: await readText(path, config) });
    } catch (error) {
      found.push({ path, owner, problem: reportOf(error).message });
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

function refuseUnsafeLink(path: string, scope: Scope): void {
  const verdict = judgePath(path, "read", scope);
  if (verdict.class !== "read") throw new Failure("refused", `it is a link that ${describeReason(verdict.reason)}`);
}

async function readText(path: string, { legacyEncoding }: Config): Promise<string> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Failure("bad_input", "it is not a file");
  if (stats.size > MAX_INSTRUCTIONS_BYTES)
    throw new Failure("too_large", `it is larger than ${MAX_INSTRUCTIONS_BYTES / 1024} KB`);
  const { text } = await decodeText(readFileSync(path), { legacyEncoding });
  return text.replace(/\r\n?/g, "\n").trim();
}
