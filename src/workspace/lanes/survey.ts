import { readFileSync, readlinkSync, statfsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Text, t } from "../../protocol/index.ts";
import { isInside, resolvePath, sandboxAvailable } from "../../system/index.ts";
import { describeSize } from "../files/file.ts";
import { baseOf, childOf, diskPath, type Key, keyOf, shown } from "../snapshots/names.ts";
import { namesIn, statsOf, tryRead } from "../snapshots/observe.ts";
import { shouldYield, yieldToEventLoop } from "../snapshots/pace.ts";
import type { Scope } from "../snapshots/places.ts";
import type { Repository } from "../undo/repository.ts";
import { isBytecode, isInstalled, isPythonEnvironment, pathFilesOf } from "./dependencies.ts";
import { type Original, repositoryOf, withOriginal } from "./original.ts";

/** What a copy of the folder would take, and what in it would not work in a copy. */
export type Survey = {
  bytes: number;
  /** Dependencies that a lane makes for itself: a build's cache, or an environment that names the original's path. */
  notCopied: Key[];
  /** Such an environment, which `setup` has to make. */
  tied?: Key;
  /** A link that would lead from a copy to the wrong place. */
  link?: Key;
};

/** Where a lane stands: `top` is the folder that it is a copy of, together with the repository if there is one. */
export type Layout = { isShown: boolean; top: string; prefix: Key; repository?: Repository };

const LARGEST_COPY = 5 * 1024 ** 3;
const LARGEST_CACHE = 1024 ** 3;
const SURVEY_LASTS_MS = 60_000;

const surveys = new WeakMap<Original, { at: number; isShown: boolean; found: Promise<Survey> }>();

export async function layoutOf(workspace: string): Promise<Layout> {
  const repository = await repositoryOf(workspace);
  const top = repository?.root ?? workspace;
  const isShown = process.platform === "linux" && (await sandboxAvailable());
  return { isShown, top, prefix: keyOf(top, workspace) ?? "", repository };
}

/** Why the folder cannot have a true lane. `setup` says that a line is known which installs its dependencies. */
export async function laneObstacle(scope: Scope, { setup = false } = {}): Promise<Text | undefined> {
  const { workspace } = scope;
  if (isInside(workspace, resolvePath(workspace, homedir()))) return t("lane.user_folder");
  const layout = await layoutOf(workspace);
  const { bytes, tied, link } = await withOriginal(scope, (original) => newSurvey(workspace, original, layout));
  if (bytes > LARGEST_COPY) return t("lane.too_large", { limit: describeSize(LARGEST_COPY) });
  if (bytes > freeBytes(scope.home) / 2) return noRoom(scope.home, bytes);
  if (link !== undefined) return t("lane.tied_link", { path: shown(link) });
  const environment = tied !== undefined && !setup ? shown(tied) : !layout.isShown && tiedEnvironment(workspace);
  return environment ? t("lane.tied_environment", { path: environment }) : undefined;
}

export function freeBytes(home: string): number {
  const { bavail, bsize } = statfsSync(home);
  return bavail * bsize;
}

export function noRoom(home: string, bytes: number): Text {
  return t("lane.no_room", { size: describeSize(bytes), free: describeSize(freeBytes(home)), path: home });
}

/** Lanes that are made together, or just after the folder was found fit, go by one survey. */
export function recentSurvey(workspace: string, original: Original, layout: Layout): Promise<Survey> {
  const last = surveys.get(original);
  const holds = last?.isShown === layout.isShown && Date.now() - last.at < SURVEY_LASTS_MS;
  return holds ? last.found : newSurvey(workspace, original, layout);
}

function newSurvey(workspace: string, original: Original, layout: Layout): Promise<Survey> {
  const found = survey(workspace, original, layout);
  surveys.set(original, { at: Date.now(), isShown: layout.isShown, found });
  return found;
}

/** It stops counting past the limit, so that a folder of any size is refused in a moment. */
async function survey(workspace: string, original: Original, layout: Layout): Promise<Survey> {
  const { isShown, top, prefix, repository } = layout;
  const found: Survey = { bytes: 0, notCopied: [] };

  async function visit(key: Key): Promise<void> {
    const stats = original.leftOut.has(key) || found.bytes > LARGEST_COPY ? undefined : statsOf(workspace, key);
    if (stats?.isSymbolicLink() && !isShown && leadsAstray(workspace, top, key)) found.link ??= key;
    if (!stats?.isDirectory()) found.bytes += stats?.size ?? 0;
    else if (key !== "" && original.isDependency(workspace, key)) await visitDependencies(key);
    else for (const name of namesIn(workspace, key) ?? []) await visit(childOf(key, name));
    if (shouldYield()) await yieldToEventLoop();
  }

  async function visitDependencies(key: Key): Promise<void> {
    if (isBytecode(key)) return;
    const isCache = !isInstalled(workspace, key) && baseOf(key) !== ".git";
    const bytes = await sizeOfTree(workspace, key, isCache ? LARGEST_CACHE : LARGEST_COPY);
    // Its programs start with the path of the interpreter beside them. Builds, too, compile their paths in.
    const isTied = !isShown && isPythonEnvironment(workspace, key);
    if (isTied) found.tied ??= key;
    if (isTied || (isCache && (!isShown || bytes > LARGEST_CACHE))) found.notCopied.push(key);
    else found.bytes += bytes;
  }

  await visit("");
  if (repository) found.bytes += await sizeOfTree(repository.common, "objects", LARGEST_COPY);
  if (prefix && !isShown) found.bytes = Math.max(found.bytes, await sizeOfTree(top, "", LARGEST_COPY));
  return found;
}

async function sizeOfTree(folder: string, key: Key, most: number): Promise<number> {
  let bytes = 0;
  const waiting = [key];
  for (let next = waiting.pop(); next !== undefined && bytes <= most; next = waiting.pop()) {
    const stats = statsOf(folder, next);
    if (!stats?.isDirectory()) bytes += stats?.size ?? 0;
    else for (const name of namesIn(folder, next) ?? []) waiting.push(childOf(next, name));
    if (shouldYield()) await yieldToEventLoop();
  }
  return bytes;
}

/** An absolute link into the original leads back to it, a relative one out of it leads nowhere, and one to shared dependencies lets an install change them. */
function leadsAstray(workspace: string, top: string, key: Key): boolean {
  const target = tryRead(() => readlinkSync(diskPath(workspace, key), "utf8")) ?? "";
  const isWithin = isInside(top, resolve(dirname(join(workspace, shown(key))), target));
  return isAbsolute(target) ? isWithin || isInstalled(workspace, key) : !isWithin;
}

/** An active Python environment elsewhere that has the folder installed as editable. */
function tiedEnvironment(workspace: string): string | undefined {
  const names = (folder: string, key: Key): boolean =>
    tryRead(() => readFileSync(diskPath(folder, key), "utf8"))?.includes(workspace) ?? false;
  return [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].find(
    (folder) => folder && !isInside(workspace, folder) && pathFilesOf(folder, "").some((key) => names(folder, key)),
  );
}
