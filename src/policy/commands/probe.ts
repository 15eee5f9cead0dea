import { childEnvironment } from "../../system/index.ts";
import type { Context } from "./context.ts";

const LIMITS = { timeout: 3000, maxBuffer: 64_000_000, windowsHide: true };

/** The output of a program that only looks, or nothing if it could not finish. One line asks each question once. */
export function probe(program: string, args: string[], cwd: string, { probes }: Context): Promise<string | undefined> {
  const key = JSON.stringify([program, args, cwd]);
  const output = probes.get(key) ?? run(program, args, cwd);
  probes.set(key, output);
  return output;
}

async function run(program: string, args: string[], cwd: string): Promise<string | undefined> {
  if (args.some((arg) => arg.includes("\0"))) return undefined;
  const { execFile } = await import("node:child_process");
  return new Promise((resolve) => {
    execFile(program, args, { ...LIMITS, cwd, env: childEnvironment() }, (error, output) => {
      resolve(error && typeof error.code !== "number" ? undefined : output);
    });
  });
}
