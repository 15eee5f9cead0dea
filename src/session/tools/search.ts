import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { isRead, isSecretFile, isSystemPath, pathEffects, rootOf } from "../../policy/index.ts";
import { Failure } from "../../protocol/index.ts";
import { type EncodingChoice, legacyEncodingOf } from "../../system/index.ts";
import {
  byPlace,
  documentKind,
  encodingOfStart,
  extensionFlags,
  type FilePath,
  type Found,
  filePathOf,
  findFiles,
  GLOB_ADVICE,
  globMatcher,
  goesBeyondAscii,
  isNotebook,
  refuseNeverEntered,
  refuseOtherFormats,
  requireFile,
  requireStats,
  searchDocuments,
  searchFiles,
  shownPath,
  startOfGlob,
  type Walk,
} from "../../workspace/index.ts";
import { argumentsOf, hideBounds, nonEmptyText } from "./input.ts";
import { defineTool } from "./tool.ts";

const MAX_CONTEXT_LINES = 100;
const MAX_UNSEARCHED_NAMED = 5;

export const search = defineTool({
  name: "search",
  description:
    "Find lines by a ripgrep regex, in documents too; (?i) ignores case. Gives path:line:text. Skips ignored, binary and secret files.",
  input: argumentsOf({
    pattern: nonEmptyText,
    path: z.string().optional().describe("Folder or file"),
    glob: z.string().optional().describe("Only files like this, such as *.ts"),
    context: hideBounds(z.int().min(0).max(MAX_CONTEXT_LINES)).optional().describe("Lines around each match"),
    encoding: z.string().optional().describe("Of files that are not Unicode"),
  }),
  locate: async (args, { workdir }) => ({
    ...args,
    ...(args.glob && (await startOfGlob(workdir, args.path, args.glob))),
  }),
  effect: ({ path }, context) => pathEffects(path || ".", "read", context),
  preview: ({ path, glob, pattern }) => ({
    kind: "text",
    text: [path || ".", glob, pattern].filter(Boolean).join("\n"),
  }),
  async run({ pattern, path, glob, context = 0, encoding }, { workdir, home, folders, signal, config }) {
    if (pattern.includes("\0")) throw new Failure("bad_input", "A pattern cannot hold a NUL character.");
    const { folder, target } = await startOf(workdir, filePathOf(workdir, path || "."), encoding);
    const fitsGlob = glob ? await globMatcher(glob) : () => true;
    // Approving a folder covers the files in it. The system's folders are searched without approval, so each file is
    // judged.
    const isUnasked = rootOf(folder, { workdir, home, folders }) === undefined && isSystemPath(folder) && !target;
    const scope = { workdir: isUnasked ? workdir : folder, home };
    const isWanted = (file: string): boolean =>
      fitsGlob(file) && pathEffects(join(folder, file), "read", scope).every(isRead);
    const choice = { encoding, legacyEncoding: config.legacyEncoding };
    const max = config.maxSearchResults;

    const walk = { workdir, folder, signal };
    const flags = [...extensionFlags(glob ?? ""), `--context=${context}`];
    const query = { pattern, target, max: max + 1 };
    const [inFiles, { found: inDocuments, unsearched }] = await Promise.all([
      searchFiles({ ...query, flags, choice, isWanted: (file) => !isDocument(file) && isWanted(file) }, walk),
      searchDocuments({ ...query, context, isWanted }, walk),
    ]);
    const found = [...inFiles, ...inDocuments].sort(byPlace);
    if (found.length === 0 && glob && !(await anyFileFits(fitsGlob, target, walk))) {
      throw new Failure("bad_input", `Nothing was searched, since no file fits the glob. ${GLOB_ADVICE}`);
    }
    const lines = [...describeFound(found, max, walk), ...describeUnsearched(unsearched)];
    if (await missesLegacyFiles(pattern, choice))
      lines.push("[To search files that are not Unicode too, pass encoding.]");
    return { text: lines.join("\n") };
  },
});

/** In grep's form, which marks a match with colons and the lines around it with dashes. */
function describeFound(found: Found[], max: number, { workdir, folder }: Walk): string[] {
  if (found.length === 0) return ["No matches."];
  const lines = found.map(({ path, line, text, isMatch }) =>
    [shownPath(workdir, join(folder, path)), line, text].join(isMatch ? ":" : "-"),
  );
  const oneTooMany = found.filter(({ isMatch }) => isMatch)[max];
  if (!oneTooMany) return lines;
  const footer = `[More than ${max} lines match. Narrow the pattern, the path or the glob.]`;
  return [...lines.slice(0, found.indexOf(oneTooMany)), footer];
}

function describeUnsearched(reasons: string[]): string[] {
  const named = reasons.slice(0, MAX_UNSEARCHED_NAMED).map((reason) => `[Not searched: ${reason}]`);
  return reasons.length > named.length ? [...named, `[And ${reasons.length - named.length} more documents.]`] : named;
}

function isDocument(path: string): boolean {
  return documentKind(path) !== undefined || isNotebook(path);
}

async function anyFileFits(fitsGlob: (path: string) => boolean, target: string, walk: Walk): Promise<boolean> {
  return target ? fitsGlob(target) : (await findFiles(walk, fitsGlob, 1)).length > 0;
}

async function startOf(
  workdir: string,
  place: FilePath,
  encoding?: string,
): Promise<{ folder: string; target: string }> {
  refuseNeverEntered(workdir, place);
  if (requireStats(place).isDirectory()) return { folder: place.real, target: "" };
  if (isSecretFile(place.real))
    throw new Failure("refused", `${place.path} is a secret file, which is never searched.`);
  refuseOtherFormats(requireFile(place));
  // Refuses a binary file, which would otherwise seem to have no matches.
  if (!isDocument(place.real)) await encodingOfStart(requireFile(place), { encoding });
  return { folder: dirname(place.real), target: basename(place.real) };
}

async function missesLegacyFiles(pattern: string, choice: EncodingChoice): Promise<boolean> {
  return goesBeyondAscii(pattern) && !choice.encoding && !(await legacyEncodingOf(choice));
}
