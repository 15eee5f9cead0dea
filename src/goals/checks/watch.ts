import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { decodeText } from "../../system/index.ts";
import type { Baseline, Digests, Goal, Watch } from "../kernel/records.ts";
import { manifestOf } from "./manifest.ts";
import { shadowsIn } from "./python.ts";
import { type Finding, isFile } from "./search.ts";
import { entriesOf, liftedBy } from "./survey.ts";

// A watched file can decide a check, but may also be the work. So a change stays, and sends a pass to review.

type Pyproject = {
  project?: { dependencies?: unknown; "optional-dependencies"?: unknown; "entry-points"?: { pytest11?: unknown } };
  "dependency-groups"?: unknown;
  tool?: { pytest?: unknown };
};

/** It stops at a control character, which Python may take for the end of the line. */
const COMMENT_LINE = /^[#;]\P{Cc}*?$/gmu;

/** Of a file that has other uses, the part that a runner reads. */
const RUNNER_PARTS: Record<string, (bytes: Buffer) => unknown> = {
  "package.json": (bytes) => {
    const { jest, mocha, ava, babel } = manifestOf(bytes) ?? {};
    return (jest ?? mocha ?? ava ?? babel) && [jest, mocha, ava, babel];
  },
  "pyproject.toml": async (bytes) => {
    const { tool, project } = await pyprojectOf(bytes);
    const plugins = project?.["entry-points"]?.pytest11;
    return (tool?.pytest ?? plugins) && [tool?.pytest, plugins];
  },
  "setup.cfg": pytestSections,
  "tox.ini": pytestSections,
  "entry_points.txt": pytestSections,
};

/** Undefined if there is nothing to watch. */
export async function watchOf(workspace: string, found: Finding[]): Promise<Omit<Watch, "goal" | "check"> | undefined> {
  const paths = (wanted: Finding["kind"]): string[] => [
    ...new Set(found.filter(({ kind }) => kind === wanted).map(({ path }) => path)),
  ];
  const [files, roots] = [paths("watched"), paths("root")];
  if (files.length + roots.length === 0) return undefined;
  const watched = { files, roots, installed: roots.length > 0 ? await pythonRequirements(workspace) : [] };
  return { ...watched, seen: await digestsOf(workspace, watched) };
}

/** The watched paths that are not as the person last had them, each with its digest now. */
export async function doubtsOf({ workspace, protect }: Goal, watch: Watch, baseline: Baseline): Promise<Digests> {
  const [now, isLifted] = await Promise.all([digestsOf(workspace, watch), liftedBy(protect)]);
  const isChanged = (path: string): boolean => (now[path] ?? "") !== (watch.seen[path] ?? "");
  // Only the person can have changed a protected file.
  const isFree = (path: string): boolean => isLifted(path) || Object.hasOwn(baseline.protected, path);
  const changed = [...Object.keys(now), ...watch.files].filter((path) => isChanged(path) && !isFree(path));
  return Object.fromEntries(changed.sort().map((path) => [path, now[path] ?? ""]));
}

async function digestsOf(workspace: string, watched: Pick<Watch, "files" | "roots" | "installed">): Promise<Digests> {
  const { files, roots, installed } = watched;
  // Only that such a module is there counts. One that the person has is the work, and may change.
  const digests = roots.flatMap((root) => shadowsIn(workspace, root, installed)).map((path) => [path, "module"]);
  for (const path of [...files, ...roots.flatMap((root) => pluginListsIn(workspace, root))]) {
    const digest = await digestOf(join(workspace, path));
    if (digest) digests.push([path, digest]);
  }
  return Object.fromEntries(digests);
}

async function digestOf(path: string): Promise<string | undefined> {
  if (!isFile(path)) return undefined;
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes) return "unreadable";
  const partOf = RUNNER_PARTS[basename(path)];
  if (!partOf) return hash("sha256", bytes);
  const part = await partOf(bytes);
  return part === undefined ? undefined : hash("sha256", JSON.stringify(part));
}

/** pytest loads the plugins that these name. */
function pluginListsIn(workspace: string, root: string): string[] {
  const distributions = entriesOf(workspace, root).filter(({ name }) => /\.(dist|egg)-info$/i.test(name));
  return distributions.map(({ name }) => posix.join(root, name, "entry_points.txt"));
}

function pytestSections(bytes: Buffer): string[] | undefined {
  const sections = bytes
    .toString()
    .replaceAll("\r\n", "\n")
    .replace(COMMENT_LINE, "")
    .split(/^(?=\[[^\]\r\n]+\]\s*$)/m);
  const own = sections.filter((section) => /\[+(tool:)?pytest(11)?\]/.test(section)).map((section) => section.trim());
  return own.length > 0 ? own : undefined;
}

async function pyprojectOf(bytes: Buffer): Promise<Pyproject> {
  const { parse } = await import("smol-toml");
  try {
    return parse(new TextDecoder().decode(bytes));
  } catch {
    // Python may read what we cannot, so all of it counts.
    return { tool: { pytest: bytes.toString("latin1") } };
  }
}

/** The packages that the project requires, by the names that most of them are imported under. */
async function pythonRequirements(workspace: string): Promise<string[]> {
  const names = entriesOf(workspace, "").map(({ name }) => name);
  const read = (name: string): Buffer => readFileSync(join(workspace, name));
  const lists = names.filter((name) => /^requirements.*\.txt$/i.test(name) && isFile(join(workspace, name)));
  const pyproject = isFile(join(workspace, "pyproject.toml")) ? await pyprojectOf(read("pyproject.toml")) : {};
  const { project, "dependency-groups": groups } = pyproject;
  const declared = [project?.dependencies, project?.["optional-dependencies"], groups].flatMap((list) =>
    Object.values(list ?? {}).flat(),
  );
  const texts = await Promise.all(lists.map((name) => decodeText(read(name))));
  const lines = [...declared, ...texts.flatMap(({ text }) => text.split("\n"))];
  return lines.flatMap((line) => /^\w[\w-]*/.exec(`${line}`)?.[0].toLowerCase().replaceAll("-", "_") ?? []);
}
