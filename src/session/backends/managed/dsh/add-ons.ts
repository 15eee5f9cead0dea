import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fieldsOf, listOf, textOf } from "../../../../system/index.ts";
import { readSmallFile } from "../../../small-file.ts";
import { folderOf } from "../entries.ts";
import type { Found } from "../program.ts";

export async function findAddOns(userFolder: string, workdir?: string): Promise<Found[]> {
  const folders = [userFolder, ...(workdir ? [join(workdir, ".dsh")] : [])];
  return [...folders.flatMap((folder) => folderOf("skills", join(folder, "skills"))), ...(await pluginsIn(userFolder))];
}

/** The plugins that the person's patch inserts by a path. The rest of the patch is not applied, and no tag is evaluated. */
async function pluginsIn(folder: string): Promise<Found[]> {
  const patch = join(folder, "cordis.patch.yml");
  if (!existsSync(patch)) return [];
  const { parse } = await import("yaml");
  const rows = listOf(parse(await readSmallFile(patch), { logLevel: "error" }));
  const found = new Map<string, Found>();
  for (const { name, config, disabled } of rows.flatMap((row) => listOf(fieldsOf(row).insert)).map(fieldsOf)) {
    const file = fileOf(textOf(name), folder);
    if (!file || disabled || !existsSync(file)) continue;
    // A plugin that is a package is trusted with all its files.
    const path = dirname(file) !== folder && existsSync(join(dirname(file), "package.json")) ? dirname(file) : file;
    const entries = [...(found.get(path)?.entries ?? []), { name: basename(file), path: file, config }];
    found.set(path, { kind: "extensions", path, entries });
  }
  return [...found.values()];
}

function fileOf(name: string, folder: string): string | undefined {
  if (name.startsWith("file:")) return fileURLToPath(name);
  return isAbsolute(name) || name.startsWith(".") ? resolve(folder, name) : undefined;
}
