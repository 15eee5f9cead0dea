import { type Dirent, readdirSync } from "node:fs";
import * as z from "zod";
import { pathEffects } from "../../policy/index.ts";
import { filePathOf, requireFolder } from "../../workspace/index.ts";
import { argumentsOf } from "./input.ts";
import { defineTool } from "./tool.ts";

const MAX_ENTRIES = 500;

export const listDir = defineTool({
  name: "list_dir",
  description: "List one folder, the workspace by default. Folders end in / and links in @.",
  input: argumentsOf({ path: z.string().optional() }),
  effect: ({ path }, context) => pathEffects(path || ".", "list", context),
  preview: ({ path }) => ({ kind: "text", text: path || "." }),
  run({ path }, { workdir }) {
    const place = filePathOf(workdir, path || ".");
    requireFolder(place);
    const entries = readdirSync(place.real, { withFileTypes: true }).sort(foldersFirst);
    const lines = entries.slice(0, MAX_ENTRIES).map(labelOf);
    if (entries.length > MAX_ENTRIES) lines.push(`[${MAX_ENTRIES} of ${entries.length} entries. Use glob for others.]`);
    return { text: lines.join("\n") || "[The folder is empty.]" };
  },
});

function foldersFirst(a: Dirent, b: Dirent): number {
  return Number(b.isDirectory()) - Number(a.isDirectory()) || (a.name < b.name ? -1 : 1);
}

function labelOf(entry: Dirent): string {
  if (entry.isSymbolicLink()) return `${entry.name}@`;
  return entry.isDirectory() ? `${entry.name}/` : entry.name;
}
