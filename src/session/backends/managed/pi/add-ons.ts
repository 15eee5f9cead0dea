import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readJsonFile } from "../../../../system/index.ts";
import { folderOf } from "../entries.ts";
import type { Found } from "../program.ts";

const settings = z.object({ packages: z.array(z.unknown()).default([]) });
const NPM_PACKAGE = /^npm:((?:@[\w.-]+\/)?\w[\w.-]*)(?:@|$)/;

export async function findAddOns(userFolder: string, workdir?: string): Promise<Found[]> {
  const folders = [userFolder, ...(workdir ? [join(workdir, ".pi")] : [])];
  const foundIn = async (folder: string): Promise<Found[]> => [
    ...folderOf("skills", join(folder, "skills"), /\.md$/),
    ...folderOf("extensions", join(folder, "extensions"), /(?<!\.d)\.[jt]s$/),
    ...(await packagesIn(folder)),
  ];
  return (await Promise.all(folders.map(foundIn))).flat();
}

/** What `pi install npm:NAME` has installed. They share their dependencies, so they are trusted together. */
async function packagesIn(folder: string): Promise<Found[]> {
  const path = join(folder, "npm");
  if (!existsSync(path)) return [];
  const { packages } = await readJsonFile(join(folder, "settings.json"), settings);
  const entries = packages
    .flatMap((source) => NPM_PACKAGE.exec(String(source))?.[1] ?? [])
    .map((name) => ({ name, path: join(path, "node_modules", name) }))
    .filter((entry) => existsSync(entry.path));
  return entries.length > 0 ? [{ kind: "extensions", path, entries }] : [];
}
