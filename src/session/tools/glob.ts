import { join } from "node:path";
import * as z from "zod";
import { pathEffects } from "../../policy/index.ts";
import {
  filePathOf,
  GLOB_ADVICE,
  globFiles,
  refuseNeverEntered,
  requireFolder,
  shownPath,
  startOfGlob,
} from "../../workspace/index.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { defineTool } from "./tool.ts";

export const glob = defineTool({
  name: "glob",
  description:
    "Find files by a pattern such as src/**/*.ts. Without a slash it matches names at any depth. Obeys .gitignore.",
  input: argumentsOf({ pattern: nonEmptyText, path: z.string().optional().describe("Folder to look in") }),
  async locate(args, { workdir }) {
    const { path, glob: pattern } = await startOfGlob(workdir, args.path, args.pattern);
    return { path, pattern };
  },
  effect: ({ path }, context) => pathEffects(path || ".", "list", context),
  preview: ({ path, pattern }) => ({ kind: "text", text: `${path || "."}\n${pattern}` }),
  async run({ pattern, path }, { workdir, signal, config }) {
    const place = filePathOf(workdir, path || ".");
    requireFolder(place);
    refuseNeverEntered(workdir, place);
    const max = config.maxSearchResults;
    const found = await globFiles({ workdir, folder: place.real, signal }, pattern, max + 1);
    const lines = found.slice(0, max).map((file) => shownPath(workdir, join(place.real, file)));
    if (found.length > max) lines.push(`[More than ${max} files match. Narrow the pattern or the path.]`);
    return { text: lines.join("\n") || `No files match. ${GLOB_ADVICE}` };
  },
});
