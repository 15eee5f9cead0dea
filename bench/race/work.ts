import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Reply } from "../../test/support/model.ts";
import { CACHE } from "../support/install.ts";
import type { Contestant } from "./contestants.ts";

export const FILE_BYTES = 4096;

/** A tool call, and text that its result must hold. */
export type Step = { call: Reply; proof: string };

/** A fresh home folder, and a git repository with `files` different files in it. */
export function newPlace(files = 0) {
  mkdirSync(CACHE, { recursive: true });
  const root = mkdtempSync(join(CACHE, "run-"));
  const home = join(root, "home");
  const workspace = join(root, "workspace");
  mkdirSync(home);
  execFileSync("git", ["init", "--quiet", workspace]);
  for (let index = 0; index < files; index++) writeFileSync(join(workspace, `file-${index}.txt`), fileText(index));
  return { home, workspace, [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }) };
}

export function reads(who: Contestant, count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    call: who.read(`file-${index}.txt`),
    proof: lineOf(index, 0),
  }));
}

export function echoes(who: Contestant, count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    call: who.shell(`echo step ${index}`),
    proof: `step ${index}`,
  }));
}

function fileText(file: number) {
  const lines = Array.from({ length: FILE_BYTES / 64 }, (_, line) => `${lineOf(file, line).padEnd(63, ".")}\n`);
  return lines.join("");
}

function lineOf(file: number, line: number) {
  return `Line ${line} of file ${file}: the quick brown fox jumps over the dog`;
}
