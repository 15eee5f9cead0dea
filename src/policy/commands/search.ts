import { relative } from "node:path";
import type { Effect } from "../../protocol/index.ts";
import { isInside, resolvePath } from "../../system/index.ts";
import { asks, hasCode, isRead } from "../effects.ts";
import { isInOwnHome, isSecretFile, pathEffects, rootOf } from "../paths.ts";
import { isSystemPath } from "../shared-files.ts";
import { amend, type Context, type Finding, type ProgramCall } from "./context.ts";
import { kindOf, locateAll, SHARE } from "./locate.ts";
import { probe } from "./probe.ts";
import { texts, type Word } from "./words.ts";

/** Packages ship test keys, which are nobody's secret. */
const ALWAYS_SKIPPED = ["--glob=!node_modules/", "--glob=!.git/"];

/** Whether every tool reads this wildcard as ripgrep does. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}\d_*?.-]+$/u.test(name);
}

/** Ripgrep's flags to keep only these names. What it might read differently is no filter at all. */
export function nameFilter(names: readonly string[]): string[] {
  return names.every(isPlainName) ? names.map((name) => `--iglob=${name}`) : [];
}

/** Judges a search through all files under `root`, by having ripgrep list those that `filters` let through. */
export function judgeSearch(root: Word, filters: string[], context: Context): Finding[] {
  const { scope } = context;
  return listFiles(root, [...filters, ...ALWAYS_SKIPPED], context, (folder, files) => {
    if (!files) return [{ ...asks("secret_file", relative(scope.workdir, folder) || "."), access: "read" }];
    const holdsHome = isInside(folder, resolvePath(scope.workdir, scope.home));
    const isSystem = rootOf(folder, scope) === undefined && isSystemPath(folder);
    const namesSuffice = !filters.includes("--follow") && !holdsHome && !isSystem;
    return (namesSuffice ? files.filter(isSecretFile) : files).flatMap((file) => judgeListed(file, context));
  });
}

/** The files under `root` that a command overwrites or removes, so that they can be saved first. */
export function judgeListedTargets(root: Word, filters: string[], context: Context): Finding[] {
  return listFiles(root, [...filters, ...ALWAYS_SKIPPED], context, (folder, files = [folder]) =>
    files.map((path) => ({ ...asks("changes_file", root.text), path, access: "write" })),
  );
}

/** `judge` gets no files if listing them took too long. */
function listFiles(
  root: Word,
  filters: string[],
  context: Context,
  judge: (folder: string, files?: string[]) => Effect[],
): Finding[] {
  const { scope } = context;
  // What holds the workspace and more may be the whole disk, and is asked about anyway.
  const isWorthListing = (path: string): boolean => rootOf(path, scope) !== undefined || !isInside(path, scope.workdir);

  async function list(folder: string, cwd: string): Promise<Effect[]> {
    const { rgPath } = await import("@vscode/ripgrep");
    const listing = await probe(rgPath, ["--files", "--null", "--no-config", ...filters, "--", folder], cwd, context);
    return judge(folder, listing?.split("\0").slice(0, -1));
  }

  return context.place.folders.flatMap((cwd) =>
    locateAll(root.text, { ...context, place: { folders: [cwd], otherwise: [] } })
      .filter((path) => !SHARE.test(path))
      .map((path) => resolvePath(scope.workdir, path))
      .filter((path) => isWorthListing(path) && kindOf(path) === "folder")
      .map((folder) => list(folder, kindOf(cwd) === "folder" ? cwd : scope.workdir)),
  );
}

/** A listing may go on to xargs, which drops the quotes in a name and splits it at spaces. */
function judgeListed(file: string, context: Context): Effect[] {
  const path = relative(context.scope.workdir, file);
  const parts = /[\s'"]/.test(path) ? path.replace(/['"]/g, "").split(/\s+/) : [];
  return [
    ...judgeSearchedFile(path, context),
    ...parts.flatMap((part) => pathEffects(part, "read", context.scope)).filter((effect) => !isRead(effect)),
    ...parts.filter((part) => /^--?[a-z]/i.test(part)).map(() => asks("not_understood", path)),
  ];
}

/** A secret file that a search merely passes through needs no asking, as long as its values can be masked. */
function judgeSearchedFile(file: string, { scope, prints }: Context): Effect[] {
  return pathEffects(file, "read", scope).flatMap((effect): Effect[] => {
    if (isRead(effect)) return [];
    const { path = "" } = effect;
    const isMaskable = prints && hasCode(effect, "secret_file") && isSecretFile(path) && !isInOwnHome(path, scope);
    return [isMaskable ? { class: "read", path, access: "read", masked: prints } : effect];
  });
}

/** Later stages of a pipe that print each line whole, or only its file's name, or nothing of it. */
const KEEPS_LINES =
  /^(cat|wc( -\w+)*|(head|tail)( -n)?( [-+]?\d+)?|sort( -[rnuV]+)*|uniq( -c)?|cut -d ?: -f ?1|e?grep( -[viEFwnc]+)*( [^-\s].*)?|(select|select-object)( -(first|last|skip) \d+)+|measure(-object)?( -line)?)$/i;

export function keepsLines({ name, args }: ProgramCall): boolean {
  const words = texts(args);
  const hasLateFlag = name.endsWith("grep") && words.some((word) => /^-(?![viEFwnc]+$)/.test(word));
  return !hasLateFlag && KEEPS_LINES.test([name, ...words].join(" "));
}

/** For output that is cut up or rewritten before anyone sees it, after which no secret in it can be recognised. */
export function asUnmaskable(findings: readonly Finding[], { scope }: Context): Finding[] {
  return amend(findings, (effect) => {
    const { masked, path = "", access } = effect;
    return masked === "lines" ? { ...asks("secret_file", relative(scope.workdir, path)), path, access } : effect;
  });
}
