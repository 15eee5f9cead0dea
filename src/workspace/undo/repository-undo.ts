import { chmodSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RepositoryChange, RepositoryReport } from "../../protocol/index.ts";
import { systemCode } from "../../protocol/index.ts";
import { renameWithRetry } from "../../system/index.ts";
import { KEY_ENCODING, type Key } from "../snapshots/names.ts";
import { extract } from "../snapshots/objects.ts";
import type { Site } from "../snapshots/observe.ts";
import { git } from "./git.ts";
import type { Journal } from "./journal.ts";
import {
  BRANCHES,
  branchesElsewhere,
  branchOf,
  findRepository,
  isRef,
  OPERATION_FILES,
  OPERATION_FOLDERS,
  type Parts,
  type Repository,
  type RepositoryStep,
  readParts,
  STASH_LOG,
  stagedDifferently,
  stagesTheSame,
  TAGS,
} from "./repository.ts";

/** All that some turns did to the repository. With `gaps`, it may have been changed between two of their commands. */
export type NetRepositoryChange = Pick<RepositoryStep, "from" | "to" | "staged" | "meanwhile"> & {
  gaps: [Parts, Parts][];
};

/** `move` is there if it can be put back. */
export type RepositoryPlan = {
  report: RepositoryReport;
  move?: { repository: Repository; change: NetRepositoryChange };
};

/** The files whose entries in the index changed. They are also `merging` if that opened a merge that is still open. */
export type StagedFiles = { staged: ReadonlySet<Key>; merging: ReadonlySet<Key> };

const REASON = "longhaul undo";
const ABORTS = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
};

export function repositoryChangeOf(journals: readonly Journal[]): NetRepositoryChange | undefined {
  const steps = journals.flatMap(({ repository }) => repository);
  const change: NetRepositoryChange = { from: {}, to: {}, staged: false, meanwhile: false, gaps: [] };
  for (const step of steps) {
    change.gaps.push([change.to, step.from]);
    change.from = { ...step.from, ...change.from };
    change.to = { ...change.to, ...step.to };
    change.staged ||= step.staged;
    change.meanwhile ||= step.meanwhile;
  }
  change.staged &&= change.from.index !== change.to.index;
  return describeRepository(change).length > 0 ? change : undefined;
}

export function describeRepository({ from, to, staged }: NetRepositoryChange): RepositoryChange[] {
  const differs = (name: string): boolean => from[name] !== to[name];
  const changes: RepositoryChange[] = [];
  if (differs("HEAD")) changes.push({ part: "head", from: headOf(from), to: headOf(to) });
  for (const name of movedRefs({ from, to })) {
    changes.push({
      part: name.startsWith(TAGS) ? "tag" : "branch",
      name: nameOfRef(name),
      from: short(from[name]),
      to: short(to[name]),
    });
  }
  if (staged) changes.push({ part: "index", from: "", to: "" });
  if (differs("stashes"))
    changes.push({ part: "stashes", from: `${stashesOf(from).length}`, to: `${stashesOf(to).length}` });
  if (Object.keys(ABORTS).some(differs))
    changes.push({ part: "operation", from: operationOf(from), to: operationOf(to) });
  return changes;
}

export async function stagedFilesOf({ workspace, objects }: Site, change?: NetRepositoryChange): Promise<StagedFiles> {
  const repository = change?.staged && findRepository(workspace);
  if (!repository) return { staged: new Set(), merging: new Set() };
  const { from, to } = change;
  // Run in the workspace, git gives paths relative to it.
  const staged = new Set(await stagedDifferently(workspace, objects, from.index, to.index));
  const now = readParts(repository, objects);
  const isOpen = Object.keys(ABORTS).some((name) => to[name] && to[name] !== from[name] && to[name] === now[name]);
  return { staged, merging: isOpen ? staged : new Set() };
}

/** Undefined if there is nothing to put back. `needed` says that files which are kept need it as it is. */
export async function planRepository(
  site: Site,
  change: NetRepositoryChange,
  { chosen, needed }: { chosen: boolean; needed: boolean },
): Promise<RepositoryPlan | undefined> {
  const changes = describeRepository(change);
  const repository = findRepository(site.workspace);
  const now = repository ? readParts(repository, site.objects) : {};
  const pushed = repository ? await remotesHolding(repository, change) : [];
  const report = { changes, ...(pushed.length > 0 && { pushed }) };
  const keep = (kept: RepositoryReport["kept"]): RepositoryPlan => ({
    report: { ...report, kept, commands: hasGoneOn(change.to, now) ? commandsOnTop(change, now) : commandsFor(change) },
  });
  if (!repository) return keep("moved");

  const isSame = async (name: string, one = "", other = ""): Promise<boolean> =>
    name === "index" ? stagesTheSame(repository, site.objects, one, other) : one === other;
  const every = async (parts: Parts, test: (name: string) => Promise<boolean>): Promise<boolean> =>
    !(await Promise.all(Object.keys(parts).map(test))).includes(false);

  if (await every(change.from, (name) => isSame(name, now[name], change.from[name]))) return undefined;
  // An undo that was killed may have put back some of the parts.
  const isUnmoved = await every(
    change.to,
    async (name) =>
      (await isSame(name, now[name], change.to[name])) || (name !== "HEAD" && now[name] === change.from[name]),
  );
  const isInUse = branchesElsewhere(repository).some((name) => change.from[name] !== change.to[name]);
  if (!isUnmoved || isInUse) return keep("moved");
  for (const [left, found] of change.gaps) {
    if (!(await every(left, async (name) => !(name in found) || isSame(name, left[name], found[name]))))
      return keep("moved");
  }
  const isRebase = OPERATION_FOLDERS.some((name) => change.from[name] || change.to[name]);
  // Undo does not restore the files above the workspace that would go with it.
  if (isRebase || repository.root !== site.workspace) return keep("by_hand");
  if (change.meanwhile && !chosen) return keep("meanwhile");
  return needed ? keep("files_kept") : { report, move: { repository, change } };
}

/** Commits are never removed, and the reflog still names them. */
export async function putBack(
  { objects }: Site,
  { own, common, root }: Repository,
  { from, to }: NetRepositoryChange,
): Promise<void> {
  const differs = (name: string): boolean => from[name] !== to[name];
  // Git's own lock, so this fails while git is at work.
  const lock = join(own, "index.lock");
  if (from.index && differs("index")) {
    await extract(objects, from.index, lock).catch((error: unknown) => {
      if (systemCode(error) !== "EEXIST") rmSync(lock, { force: true });
      throw error;
    });
    chmodSync(lock, statSync(own).mode & 0o666);
    renameWithRetry(lock, join(own, "index"));
  } else if (differs("index")) rmSync(join(own, "index"), { force: true });

  const setRef = (name: string, commit?: string): Promise<string> =>
    git(root, ["update-ref", "--no-deref", "-m", REASON, ...(commit ? [name, commit] : ["-d", name])]);
  // Removals go first, since `a` and `a/b` cannot both exist.
  const refs = movedRefs({ from, to });
  const removals = refs.filter((name) => !from[name]).map((name) => `delete ${name}\n`);
  const updates = refs.filter((name) => from[name]).map((name) => `update ${name} ${from[name]}\n`);
  for (const lines of [removals, updates].filter(({ length }) => length > 0)) {
    const input = Buffer.from(lines.join("")).toString(KEY_ENCODING);
    await git(root, ["update-ref", "--no-deref", "-m", REASON, "--stdin"], { input });
  }
  if (differs("stashes")) {
    await setRef("refs/stash", stashesOf(from).at(-1));
    write(join(common, STASH_LOG), from.stashes);
  }
  for (const name of OPERATION_FILES.filter(differs)) write(join(own, name), from[name]);
  const branch = branchOf(from);
  if (differs("HEAD"))
    await (branch ? git(root, ["symbolic-ref", "-m", REASON, "HEAD", branch]) : setRef("HEAD", from.HEAD));
}

type Move = Pick<NetRepositoryChange, "from" | "to">;

function movedRefs({ from, to }: Move): string[] {
  return Object.keys(to).filter((name) => isRef(name) && from[name] !== to[name]);
}

function nameOfRef(ref: string): string {
  return ref.slice(ref.startsWith(TAGS) ? TAGS.length : BRANCHES.length);
}

/** The commits that a change brought to the branch that it left checked out. Before a first commit `start` is "". */
function commitsOf({ from, to }: Move): { start: string; end: string } | undefined {
  const branch = branchOf(to) ?? "HEAD";
  const [start, end] = [short(from[branch]) || short(from[branchOf(from) ?? "HEAD"]), short(to[branch])];
  return end && end !== start && from[branch] !== to[branch] ? { start, end } : undefined;
}

/** The remote branches that hold some of those commits. */
async function remotesHolding({ root }: Repository, { from, to }: Move): Promise<string[]> {
  const { start, end } = commitsOf({ from, to }) ?? {};
  if (!end) return [];
  const ask = async (...args: string[]): Promise<string[]> =>
    (await git(root, args).catch(() => "")).split("\n").filter(Boolean);
  const oldest = (await ask("rev-list", "--topo-order", start ? `${start}..${end}` : end, "--")).at(-1);
  const refs = oldest
    ? await ask("for-each-ref", "--format=%(refname:lstrip=2)", "--contains", oldest, "refs/remotes")
    : [];
  return refs.filter((name) => !name.endsWith("/HEAD")).map((name) => Buffer.from(name, KEY_ENCODING).toString());
}

function hasGoneOn(left: Parts, now: Parts): boolean {
  const branch = branchOf(left);
  return now.HEAD !== left.HEAD || (branch !== undefined && (now[branch] ?? "") !== left[branch]);
}

/**
 * A reset would drop the later commits too, so a new one reverses the turn's. `git revert` would refuse, since undo
 * has restored the files already. This does the same in the index alone.
 */
function commandsOnTop({ from, to }: Move, now: Parts): string[] {
  const { start, end } = commitsOf({ from, to }) ?? {};
  const hasCommits = Boolean(start);
  const reverse = [
    `git diff-tree -p --binary ${end} ${start} | git apply --cached --3way`,
    `git commit -m "Revert ${start}..${end}"`,
  ];
  return [
    ...(hasCommits && branchOf(to) && now.HEAD !== to.HEAD ? [`git switch ${quoted(headOf(to))}`] : []),
    ...(hasCommits ? reverse : ["git commit --patch"]),
    ...commandsForRefs({ from, to }),
  ];
}

/** For the refs that were not checked out. Git refuses each command if its ref has moved since. */
function commandsForRefs({ from, to }: Move): string[] {
  const others = movedRefs({ from, to }).filter((name) => name !== branchOf(from) && name !== branchOf(to));
  return others.map((name) => {
    const [old, left] = [short(from[name]), short(to[name])];
    if (!left) return `git ${name.startsWith(TAGS) ? "tag" : "branch"} ${quoted(nameOfRef(name))} ${old}`;
    return old ? `git update-ref ${quoted(name)} ${old} ${left}` : `git update-ref -d ${quoted(name)} ${left}`;
  });
}

/** What the person can run instead. None of it changes a file of theirs without git's own checks. */
export function commandsFor({ from, to, staged }: NetRepositoryChange): string[] {
  const opened = operationOf(to) !== operationOf(from) && operationOf(to);
  if (opened === "rebase") return ["git rebase --abort"];
  const branch = branchOf(from);
  const commit = branch && from[branch] !== to[branch] && from[branch];
  const dropped = stashesOf(from).filter((stash) => !stashesOf(to).includes(stash));
  const commands = [
    opened && `git ${opened} --quit`,
    from.HEAD !== to.HEAD && `git switch ${branch ? quoted(headOf(from)) : `--detach ${headOf(from)}`}`,
    commit ? `git reset ${short(commit)}` : staged && "git reset",
    ...commandsForRefs({ from, to }),
    ...dropped.map((stash) => `git stash store ${short(stash)}`),
    stashesOf(to).some((stash) => !stashesOf(from).includes(stash)) && "git stash list",
  ].filter((command) => typeof command === "string" && command !== "") as string[];
  return commands.length > 0 ? commands : ["git reflog"];
}

/** A branch's name may hold what a shell would run. */
function quoted(name: string): string {
  return /^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}

function headOf(parts: Parts): string {
  return branchOf(parts)?.slice(BRANCHES.length) ?? short(parts.HEAD);
}

/** Oldest first. */
function stashesOf({ stashes = "" }: Parts): string[] {
  return [...stashes.matchAll(/^\w+ (\w+)/gm)].map(([, commit = ""]) => commit);
}

function operationOf(parts: Parts): string {
  return Object.entries(ABORTS).findLast(([name]) => parts[name])?.[1] ?? "";
}

function short(commit = ""): string {
  return /^[0-9a-f]*/.exec(commit)?.[0].slice(0, 10) ?? "";
}

/** A link in its place is replaced, not followed. */
function write(path: string, text = ""): void {
  rmSync(path, { force: true });
  if (!text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: "wx" });
}
