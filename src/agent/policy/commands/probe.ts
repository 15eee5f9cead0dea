import { delimiter, isAbsolute, join } from "node:path";
import type { Context } from "./context.ts";
import { kindOf } from "./locate.ts";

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
  const env = { ...process.env, LONGHAUL_API_KEY: undefined };
  return new Promise((resolve) => {
    execFile(program, args, { ...LIMITS, cwd, env }, (error, output) => {
      resolve(error && typeof error.code !== "number" ? undefined : output);
    });
  });
}

/** Looks on PATH alone: left to itself, Windows would try the current folder first. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, file)).find((path) => kindOf(path) === "file");
}
