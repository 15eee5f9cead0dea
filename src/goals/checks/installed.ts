import { hash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { type Context, goalFolder } from "../context.ts";
import { goalOf } from "../kernel/store.ts";
import { entriesOf } from "./survey.ts";

// In place a check runs with the folder's installed packages, which no snapshot holds. A clean lane has the person's own.

/** `adopted` is the review after which they were taken. */
type Kept = { adopted?: string; stamps: Record<string, string> };

/** Each entry of these is a package or a program. */
const HOLDS_PACKAGES = /^(@.*|\.bin|\.pnpm)$/;
/** Running the tests or adding a package writes these. */
const BOOKKEEPING = /^(\..*|__pycache__|node_modules)$/;

/** The names of the Python environments at the top of the workspace. */
export function environmentsOf(workspace: string): string[] {
  return entriesOf(workspace, "")
    .map(({ name }) => name)
    .filter((name) => existsSync(join(workspace, name, "pyvenv.cfg")));
}

/** Where in an environment its packages may lie. */
export function sitePackagesIn(environment: string): string[] {
  const libraries = entriesOf(environment, "lib").map(({ name }) => `lib/${name}`);
  return ["Lib", ...libraries].map((library) => `${library}/site-packages`);
}

/** Takes the installed packages as the person's: before the work, and after each review that they accept. */
export async function noteInstalled({ store, home }: Context, id: string): Promise<void> {
  const { workspace, seen, used } = goalOf(store, id);
  const kept = keptFor(home, id);
  if (kept && used.attempts > 0 && kept.adopted === seen?.adopted) return;
  const stamps = await stampsOf(workspace, await packagesUnder(workspace, "."));
  mkdirSync(goalFolder(home, id), { recursive: true, mode: 0o700 });
  const draft = `${pathOf(home, id)}.new`;
  writeFileSync(draft, JSON.stringify({ adopted: seen?.adopted, stamps }));
  renameSync(draft, pathOf(home, id));
}

/** Those that have been edited, replaced or removed since, and new ones that hide them. To add any other is ordinary work. */
export async function changedInstalled({ store, home }: Context, id: string): Promise<string[]> {
  const { stamps = {} } = keptFor(home, id) ?? {};
  const [{ workspace }, known] = [goalOf(store, id), Object.keys(stamps)];
  const now = await stampsOf(workspace, known);
  const added = known.length > 0 ? (await packagesUnder(workspace, ".")).filter((path) => !(path in stamps)) : [];
  return [
    ...known.filter((path) => stamps[path] !== now[path]),
    ...added.filter((path) => hiddenBy(path).some((other) => other in stamps)),
  ];
}

/** Node takes the nearest package of a name, and `name.js` before the folder `name`. */
function hiddenBy(path: string): string[] {
  const [, above, name] = /^((?:.*\/)?)node_modules\/(.*?)(?:\.(?:js|json|node))?$/.exec(path) ?? [];
  const folders = above?.split("/") ?? [];
  return folders.map((_, depth) => [...folders.slice(0, depth), "node_modules", name].join("/"));
}

/** In every `node_modules` and Python environment, however deep. A link to a folder is followed only if it is one of them. */
async function packagesUnder(workspace: string, folder: string): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of entriesOf(workspace, folder)) {
    if (entry.isFile() || entry.name === ".git") continue;
    const path = posix.join(folder, entry.name);
    if (entry.name === "node_modules") found.push(packagesIn(workspace, path));
    else if (existsSync(join(workspace, path, "pyvenv.cfg")))
      for (const inner of ["bin", "Scripts", ...sitePackagesIn(join(workspace, path))])
        found.push(packagesIn(workspace, `${path}/${inner}`));
    else if (entry.isDirectory()) found.push(await packagesUnder(workspace, path));
  }
  await breathe();
  return found.flat();
}

function pathOf(home: string, id: string): string {
  return join(goalFolder(home, id), "installed.json");
}

function keptFor(home: string, id: string): Kept | undefined {
  return existsSync(pathOf(home, id)) ? JSON.parse(readFileSync(pathOf(home, id), "utf8")) : undefined;
}

function packagesIn(workspace: string, folder: string): string[] {
  return entriesOf(workspace, folder).flatMap(({ name }) => {
    if (HOLDS_PACKAGES.test(name)) return packagesIn(workspace, `${folder}/${name}`);
    return BOOKKEEPING.test(name) ? [] : [`${folder}/${name}`];
  });
}

async function stampsOf(workspace: string, packages: string[]): Promise<Kept["stamps"]> {
  /** No program can set the time of the last change of status. */
  function stampOf(path: string): string {
    const stats = lstatSync(join(workspace, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return `${path} ${stats?.size} ${stats?.ctimeMs}\n`;
    const names = entriesOf(workspace, path).map(({ name }) => name);
    return names.map((name) => (/^(__pycache__|\.cache)$/.test(name) ? "" : stampOf(`${path}/${name}`))).join("");
  }
  const stamps: Kept["stamps"] = {};
  for (const path of packages) {
    stamps[path] = hash("sha1", stampOf(path));
    await breathe();
  }
  return stamps;
}
