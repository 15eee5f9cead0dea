import { hash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { WorkspaceMcpList } from "../../protocol/index.ts";
import { causeOf, Failure, t } from "../../protocol/index.ts";
import {
  isFirstAtItsPath,
  readJsonFile,
  register,
  type Scope,
  workspaceState,
  writeJsonFile,
} from "../../system/index.ts";
import { readSmallFile, refuseUnsafeLink } from "../small-file.ts";
import { LIST_FILE } from "./types.ts";

/** The digest of the list that the person trusts. */
const trustSchema = z.object({ digest: z.string().optional() });

export async function readWorkspaceList(scope: Scope): Promise<WorkspaceMcpList | undefined> {
  const path = join(scope.workspace, LIST_FILE);
  if (!existsSync(path)) return undefined;
  const text = await readList(path, scope);
  const digest = hash("sha256", text);
  if (!existsSync(trustPath(scope))) await takeOverOldTrust(scope);
  const trust = await readJsonFile(trustPath(scope), trustSchema);
  return { path, text, digest, trusted: trust.digest === digest };
}

async function readList(path: string, scope: Scope): Promise<string> {
  try {
    refuseUnsafeLink(path, { workdir: scope.workspace, home: scope.home });
    return await readSmallFile(path);
  } catch (error) {
    throw new Failure("refused", t("file.refused", { path, cause: causeOf(error) }));
  }
}

/** Trusts the list that the person was shown, or with no digest takes the trust back. */
export async function setMcpTrust(scope: Scope, digest: string | undefined): Promise<void> {
  if (digest && (await readWorkspaceList(scope))?.digest !== digest) {
    throw new Failure("stale_file", t("mcp.list_changed", { path: LIST_FILE }));
  }
  writeJsonFile(trustPath(scope), { digest });
}

function trustPath(scope: Scope): string {
  return join(workspaceState(scope), "mcp-trust.json");
}

/** Version 0.1.0 kept trust by path, in one file. A folder that came to the path later than that gets none of it. */
async function takeOverOldTrust(scope: Scope): Promise<void> {
  const path = join(scope.home, "mcp-trust.json");
  const digest = (await readJsonFile(path, z.record(z.string(), z.string())))[scope.workspace];
  const known = register(scope);
  if (!digest || !isFirstAtItsPath(known)) return;
  const isOlder = BigInt(known.identity.born ?? 0) <= statSync(path, { bigint: true }).mtimeNs;
  if (isOlder) writeJsonFile(trustPath(scope), { digest });
}
