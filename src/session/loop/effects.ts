import { basename } from "node:path";
import { asks, hasCode, isSystemPath, rootOf, type WorkArea, withTemporary, writesPath } from "../../policy/index.ts";
import type { Effect } from "../../protocol/index.ts";
import { isInside, resolvePath } from "../../system/index.ts";
import type { Naming } from "../../workspace/index.ts";
import type { AllowedPath } from "../shell/shell.ts";
import type { Tool, ToolContext } from "../tools/tool.ts";
import type { Turn } from "./turn.ts";

// What a call's effects mean to undo, the sandbox, masking and temporary files.

/** All that a call would do: what its tool declares, and the loss of what could not be saved first. */
export async function effectsOf(turn: Turn, tool: Tool, args: unknown, context: ToolContext): Promise<Effect[]> {
  const effects = await withTemporary([await tool.effect(args, context)].flat(), context.temporary, context);
  const { targets } = namedPaths(effects, context);
  const gaps = targets.length > 0 ? await turn.unsavable?.(targets) : undefined;
  const losses = (gaps ?? []).map(({ path }): Effect => {
    const real = resolvePath(context.workdir, path);
    const cause = effects.find((effect) => effect.access === "write" && isInside(effect.path ?? "", real));
    return { ...asks("unsaved", path), command: cause?.command };
  });
  return [...effects, ...losses];
}

/** Commands that change the files which they are handed. `-i` and `-w` mean that only to some programs. */
const REWRITES = [
  /\s--(write|fix|in-?place|apply|autocorrect)\b/,
  /\b(sed|perl|ruby|yq|yapf|autopep8|clang-format)\s(.*\s)?-[a-z]*i/,
  /\b(gofmt|goimports|shfmt|prettier)\s(.*\s)?-w\b/,
  /(^|[\s/])(black|isort|rustfmt|fmt|format)\s/,
  /^git\s(.*\s)?(rm|mv|checkout|restore|stash|clean)\s/,
];

/** What a call says that it will change, among the paths that undo covers and in the repository. */
export function namedPaths(effects: readonly Effect[], scope: WorkArea): Required<Naming> {
  const covered = (wanted: (effect: Effect) => boolean): string[] =>
    pathsOf(effects, wanted).filter((path) => rootOf(path, scope) !== undefined);
  const rewritten = effects
    .flatMap(({ command = [] }) => (REWRITES.some((pattern) => pattern.test(command.join(" "))) ? command : []))
    .map((word) => basename(word));
  const rewrites = ({ path = "" }: Effect): boolean =>
    rewritten.some((name) => name === basename(path) || (name.startsWith("*") && path.endsWith(name.slice(1))));
  const programs = effects.flatMap((effect) =>
    effect.class === "write" && effect.reason.code === "runs_program" ? (effect.reason.subject ?? []) : [],
  );
  return {
    targets: covered(({ access }) => access === "write"),
    mentions: covered(({ access }) => access === "alter" || access === "mention"),
    altered: covered((effect) => effect.access === "alter" || (effect.access === "mention" && rewrites(effect))),
    git: programs.flatMap((program) => /^git (\w\S*)$/.exec(program)?.[1] ?? []),
  };
}

/** The paths outside the workspace that the sandbox must allow for this call. */
export function allowedPathsOf(effects: readonly Effect[], scope: WorkArea): AllowedPath[] {
  const named = effects.flatMap((effect): AllowedPath[] => {
    const { path } = effect;
    if (!path || effect.temporary || rootOf(path, scope) !== undefined) return [];
    if (writesPath(effect)) return [{ path, access: "write" }];
    return isSystemPath(path) ? [] : [{ path, access: "read" }];
  });
  return [...(scope.folders ?? []).map((path): AllowedPath => ({ path, access: "write" })), ...named];
}

/** Tells the masker and the temporary files what an allowed call is about to touch. */
export function prepareFor({ secrets, temporary }: Turn, effects: readonly Effect[]): void {
  const secretFiles = pathsOf(effects, (effect) => effect.masked !== undefined || hasCode(effect, "secret_file"));
  if (secretFiles.length > 0) secrets.learnFiles(secretFiles);
  const own = pathsOf(
    effects,
    (effect) => effect.temporary === true && (writesPath(effect) || effect.access === "mention"),
  );
  if (own.length > 0) temporary.claim(own);
}

function pathsOf(effects: readonly Effect[], wanted: (effect: Effect) => boolean): string[] {
  return [...new Set(effects.flatMap((effect) => (effect.path && wanted(effect) ? effect.path : [])))];
}
