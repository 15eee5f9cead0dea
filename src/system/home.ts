import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where Longhaul keeps what belongs to the person and not to a workspace. */
export function homeFolder(): string {
  return resolve(process.env.LONGHAUL_HOME || join(homedir(), ".longhaul"));
}
