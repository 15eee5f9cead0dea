import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { Failure } from "../../protocol/failure.ts";
import { type EncodingChoice, legacyEncodingOf } from "../../system/text.ts";
import { isSecretFile, judgePath } from "../policy/paths.ts";
import { documentKind } from "../workspace/document.ts";
import { type Place, placeOf, requireFile, requireStats, shownPath } from "../workspace/file.ts";
import { extensionFlags, globMatcher } from "../workspace/glob.ts";
import { refuseNeverEntered } from "../workspace/ripgrep.ts";
import { goesBeyondAscii, searchFiles } from "../workspace/search.ts";
import { encodingOfStart } from "../workspace/text-file.ts";
import { defineTool } from "./tool.ts";

export const search = defineTool({
  name: "search",
  description:
    "Find lines by a ripgrep regex; (?i) ignores case. Gives path:line:text. Skips ignored, binary and secret files.",
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional().describe("Folder or file"),
    glob: z.string().optional().describe("Only files like this, such as *.ts"),
    encoding: z.string().optional().describe("Of files that are not Unicode"),
  }),
  effect: ({ path }, context) => judgePath(path || ".", "read", context),
  async run({ pattern, path, glob, encoding }, { workspace, home, signal, config }) {
    if (pattern.includes("\0")) throw new Failure("bad_input", "A pattern cannot hold a NUL character.");
    const { folder, target } = await startOf(workspace, placeOf(workspace, path || "."), encoding);
    const fitsGlob = glob ? await globMatcher(glob) : () => true;
    const isWanted = (file: string): boolean =>
      fitsGlob(file) && judgePath(file, "read", { workspace: folder, home }).class === "read";
    const choice = { encoding, legacyEncoding: config.legacyEncoding };
    const max = config.maxSearchResults;

    const query = { pattern, target, flags: extensionFlags(glob ?? ""), isWanted, choice, max: max + 1 };
    const matches = await searchFiles(query, { workspace, folder, signal });
    const lines = matches
      .slice(0, max)
      .map((match) => `${shownPath(workspace, join(folder, match.path))}:${match.line}:${match.text}`);
    if (matches.length > max) lines.push(`[More than ${max} lines match. Narrow the pattern, the path or the glob.]`);
    if (matches.length === 0) lines.push("No matches.");
    if (await missesLegacyFiles(pattern, choice))
      lines.push("[To search files that are not Unicode too, pass encoding.]");
    return { text: lines.join("\n") };
  },
});

async function startOf(
  workspace: string,
  place: Place,
  encoding?: string,
): Promise<{ folder: string; target: string }> {
  refuseNeverEntered(workspace, place);
  if (requireStats(place).isDirectory()) return { folder: place.real, target: "" };
  if (isSecretFile(place.real))
    throw new Failure("refused", `${place.path} is a secret file, which is never searched.`);
  if (documentKind(place.real)) throw new Failure("bad_input", `${place.path} is a document. Use read_file.`);
  // Refuses a binary file, which would otherwise seem to have no matches.
  await encodingOfStart(requireFile(place), { encoding });
  return { folder: dirname(place.real), target: basename(place.real) };
}

async function missesLegacyFiles(pattern: string, choice: EncodingChoice): Promise<boolean> {
  return goesBeyondAscii(pattern) && !choice.encoding && !(await legacyEncodingOf(choice));
}
