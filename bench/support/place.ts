import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CACHE } from "./install.ts";

export type Place = { home: string; workspace: string };

const FILES_PER_FOLDER = 100;

/** An empty home folder and an empty workspace, which are removed on disposal. */
export function newPlace() {
  mkdirSync(CACHE, { recursive: true });
  const root = realpathSync(mkdtempSync(join(CACHE, "run-")));
  const [home, workspace] = [join(root, "home"), join(root, "workspace")];
  for (const folder of [home, workspace]) mkdirSync(folder);
  return { home, workspace, [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }) };
}

export function writeText(folder: string, name: string, text: string) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function fill(workspace: string, count: number, textOf: (index: number) => string, nameOf = inParts) {
  for (let index = 0; index < count; index++) writeText(workspace, nameOf(index), textOf(index));
}

function inParts(index: number) {
  return `part-${Math.floor(index / FILES_PER_FOLDER)}/${index}.ts`;
}
