import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { Failure, reportOf } from "../../protocol/failure.ts";
import type { WorkspaceMcpList } from "../../protocol/mcp.ts";
import { readJsonFile, writeJsonFile } from "../../system/json-file.ts";
import type { Scope } from "../policy/paths.ts";
import { readSmallFile, refuseUnsafeLink } from "../workspace/small-file.ts";
import { LIST_FILE } from "./types.ts";

/** For each workspace, the digest of the list that the person trusts. */
const trustSchema = z.record(z.string(), z.string());

export async function readWorkspaceList(scope: Scope): Promise<WorkspaceMcpList | undefined> {
  const path = join(scope.workspace, LIST_FILE);
  if (!existsSync(path)) return undefined;
  const text = await readList(path, scope);
  const digest = hash("sha256", text);
  const trust = await readJsonFile(trustPath(scope), trustSchema);
  return { path, text, digest, trusted: trust[scope.workspace] === digest };
}

async function readList(path: string, scope: Scope): Promise<string> {
  try {
    refuseUnsafeLink(path, scope);
    return await readSmallFile(path);
  } catch (error) {
    throw new Failure("refused", `${path} is refused: ${reportOf(error).message}.`);
  }
}

/** Trusts the list that the person was shown, or with no digest takes the trust back. */
export async function setMcpTrust(scope: Scope, digest: string | undefined): Promise<void> {
  if (digest && (await readWorkspaceList(scope))?.digest !== digest) {
    throw new Failure("stale_file", `${LIST_FILE} has changed since it was shown. Look at it again.`);
  }
  const trust = await readJsonFile(trustPath(scope), trustSchema);
  writeJsonFile(trustPath(scope), { ...trust, [scope.workspace]: digest });
}

function trustPath({ home }: Scope): string {
  return join(home, "mcp-trust.json");
}
