import { createHash, generateKeyPairSync } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "./folder.ts";

/** Letters and digits that look random, and are the same on every run. */
export function madeUp(seed: string, length = 24) {
  const bytes = createHash("shake256", { outputLength: 2 * length }).update(seed);
  return bytes.digest("base64").replace(/\W/g, "").slice(0, length);
}

export const githubToken = (seed: string) => `ghp_${madeUp(seed, 36)}`;

export function privateKey() {
  const pair = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const pem = String(pair.privateKey.export({ type: "pkcs8", format: "pem" }));
  const publicPem = String(pair.publicKey.export({ type: "spki", format: "pem" }));
  return { pem, publicPem, body: pem.trim().split("\n").slice(1, -1) };
}

/** Replaces the environment and the home folder for one test, so that `env` prints nothing of this machine's. */
export function ownEnvironment(variables: Record<string, string> = {}, homeFiles: Record<string, string> = {}) {
  const home = scratchFolder(homeFiles);
  for (const name of Object.keys(process.env)) if (name !== "PATH") vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: home, ...variables })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}
