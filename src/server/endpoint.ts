import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { holderOf, readJsonFile, writeJsonFile } from "../system/index.ts";

const endpointSchema = z.object({ address: z.string(), pid: z.number(), desktop: z.boolean() });

/** Where the engine of a home folder listens. The address holds its token, so only the owner can read the file. */
export type Endpoint = z.infer<typeof endpointSchema>;

function endpointPath(home: string): string {
  return join(home, "engine", "endpoint.json");
}

/** Writes the endpoint's file, and returns the function that removes it. */
export function publishEndpoint(home: string, endpoint: Endpoint): () => void {
  writeJsonFile(endpointPath(home), endpoint);
  return () => rmSync(endpointPath(home), { force: true });
}

/** A file that a dead engine left is ignored: another program may have its port by now. */
export async function runningEndpoint(home: string): Promise<Endpoint | undefined> {
  const path = endpointPath(home);
  if (!existsSync(path)) return undefined;
  const endpoint = await readJsonFile(path, endpointSchema);
  return (await holderOf(dirname(path))) === endpoint.pid ? endpoint : undefined;
}
