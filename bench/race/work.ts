import { execFileSync } from "node:child_process";
import type { Reply } from "../../test/support/model.ts";
import { fill, newPlace } from "../support/place.ts";
import type { Contestant } from "./contestant.ts";

export const FILE_BYTES = 4096;

/** A tool call, and text that its result must hold. */
export type Step = { call: Reply; proof: string };

/** A fresh home folder, and a git repository with `files` different files in it. */
export function newRepository(files = 0) {
  const place = newPlace();
  execFileSync("git", ["init", "--quiet", place.workspace]);
  fill(place.workspace, files, fileText, fileName);
  return place;
}

export function reads(who: Contestant, count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    call: who.read(fileName(index)),
    proof: lineOf(index, 0),
  }));
}

export function echoes(who: Contestant, count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    call: who.shell(`echo step ${index}`),
    proof: `step ${index}`,
  }));
}

/** Each changes a file, so whoever keeps checkpoints has to take one. */
export function writes(who: Contestant, count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    call: who.shell(`echo step ${index} > out.txt && cat out.txt`),
    proof: `step ${index}`,
  }));
}

function fileName(file: number) {
  return `file-${file}.txt`;
}

function fileText(file: number) {
  const lines = Array.from({ length: FILE_BYTES / 64 }, (_, line) => `${lineOf(file, line).padEnd(63, ".")}\n`);
  return lines.join("");
}

function lineOf(file: number, line: number) {
  return `Line ${line} of file ${file}: the quick brown fox jumps over the dog`;
}
