import { relative } from "node:path";
import type { Effect } from "../../../protocol/policy.ts";
import { asks, gravest, READ } from "../effects.ts";
import { isInside, isSecretFile, judgePath, resolvePath } from "../paths.ts";
import type { Context, Finding } from "./context.ts";
import { kindOf, locateAll } from "./locate.ts";
import { probe } from "./probe.ts";
import type { Word } from "./words.ts";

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
  const { workspace } = context.scope;
  return context.place.folders.flatMap((cwd) =>
    locateAll(root.text, { ...context, place: { folders: [cwd], otherwise: [] } })
      .map((path) => resolvePath(workspace, path))
      .filter((path) => isInside(workspace, path) && kindOf(path) === "folder")
      .map((folder) => judgeFolder(folder, filters, kindOf(cwd) === "folder" ? cwd : workspace, context)),
  );
}

async function judgeFolder(folder: string, filters: string[], cwd: string, context: Context): Promise<Effect> {
  const { rgPath } = await import("@vscode/ripgrep");
  const { workspace, home } = context.scope;
  const args = ["--files", "--null", "--no-config", ...filters, ...ALWAYS_SKIPPED, "--", folder];
  const listing = await probe(rgPath, args, cwd, context);
  if (listing === undefined) return asks("secret_file", relative(workspace, folder) || ".");

  const files = listing.split("\0").slice(0, -1);
  const namesSuffice = !filters.includes("--follow") && !isInside(folder, resolvePath(workspace, home));
  for (const file of namesSuffice ? files.filter(isSecretFile) : files) {
    const verdict = judgeListed(relative(workspace, file), context);
    if (verdict.class !== "read") return verdict;
  }
  return READ;
}

/** A listing may go on to xargs, which drops the quotes in a name and splits it at spaces. */
function judgeListed(path: string, { scope }: Context): Effect {
  const parts = /[\s'"]/.test(path) ? path.replace(/['"]/g, "").split(/\s+/) : [];
  const flags = parts.filter((part) => /^--?[a-z]/i.test(part)).map(() => asks("not_understood", path));
  return gravest([...[path, ...parts].map((each) => judgePath(each, "read", scope)), ...flags]);
}
