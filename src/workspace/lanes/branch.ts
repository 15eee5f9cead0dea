import { join } from "node:path";
import { Failure, t } from "../../protocol/index.ts";
import { childOf, foldersAbove, type Key } from "../snapshots/names.ts";
import { storeOf } from "../snapshots/places.ts";
import { materialize } from "../snapshots/snapshot.ts";
import { isFileOrLink } from "../snapshots/state.ts";
import { diffWhole, type SnapshotId } from "../snapshots/whole.ts";
import { git } from "../undo/git.ts";
import type { Repository } from "../undo/repository.ts";
import { type Commit, commitTree, gitIn, keptCommits, refsIn, sendCommits } from "./commits.ts";
import { ignoredIn, withRuleFiles } from "./ignored.ts";
import { repositoryOf } from "./original.ts";
import { type Owner, objectsIn } from "./store.ts";

export type BranchPlan = {
  name: string;
  /** Where it starts: a lane's commit, or by default the person's HEAD. */
  commit?: Commit;
  /** The snapshot that the first step is compared with. */
  base?: SnapshotId;
  /** Each becomes a commit of what changed since the one before, unless that is nothing. */
  steps?: { snapshot: SnapshotId; message: string }[];
};

const SCRATCH = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.safecrlf=false"];

/** Makes a new branch in the person's repository, and gives its name. Their HEAD, index and files stay as they are. */
export async function writeBranch(owner: Owner, { name, commit, base, steps = [] }: BranchPlan): Promise<string> {
  const repository = await repositoryOf(owner.workspace);
  if (!repository) throw new Failure("refused", t("lane.no_repository", { path: owner.workspace }));
  const { own, common } = repository;
  const refs = await refsIn(own);
  if (commit) await sendCommits(await keptCommits(owner, commit), common, [commit], Object.values(refs));

  let head = commit ?? refs.HEAD;
  let before = base;
  for (const { snapshot, message } of steps) {
    const tree = await treeAfter(owner, repository, head, before, snapshot);
    const isSame = head && tree === (await gitIn(own, ["rev-parse", `${head}^{tree}`]));
    if (!isSame) head = await commitTree(own, tree, head ? [head] : [], message);
    before = snapshot;
  }
  if (!head) throw new Failure("refused", t("lane.no_commit"));

  // A commit's id depends on its time, so an earlier try at this branch is known by its trees and messages.
  const contents = (tip: Commit): Promise<string> =>
    gitIn(own, ["log", `-${steps.length + 1}`, "--no-show-signature", "--format=%T %s", tip, "--"]);
  // A branch cannot have the name of a folder of branches.
  const wanted = foldersAbove(name).some((above) => refs[`refs/heads/${above}`]) ? name.replaceAll("/", "-") : name;
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? wanted : `${wanted}-${count}`;
    const taken = refs[`refs/heads/${candidate}`];
    if (!taken) await gitIn(own, ["update-ref", `refs/heads/${candidate}`, head, ""]);
    if (!taken || (await contents(taken)) === (await contents(head))) return candidate;
  }
}

/** Has git stage the files itself, in a scratch index, so that line ends and filters are as in any commit of theirs. */
async function treeAfter(
  owner: Owner,
  repository: Repository,
  parent: Commit | undefined,
  from: SnapshotId | undefined,
  to: SnapshotId,
): Promise<string> {
  const objects = objectsIn(storeOf(owner));
  const all = (await diffWhole(objects, from, to)).filter((change) => [change.from, change.to].some(isFileOrLink));
  const keys = all.map(({ key }) => key);
  const ignored = await ignoredIn(owner, to, keys);
  return withRuleFiles({ scope: owner, repository, id: to }, ".gitattributes", keys, async (top, prefix) => {
    const index = join(top, ".git-index");
    const run = (args: string[], input = ""): Promise<string> =>
      git(top, [`--git-dir=${repository.own}`, `--work-tree=${top}`, ...SCRATCH, ...args], {
        input,
        index,
        timeout: 0,
      });
    await run(["read-tree", parent ?? "--empty"]);
    const staged = (await run(["ls-files", "-z", "--stage"])).split("\0");
    const submodules = new Set(staged.flatMap((row) => /^160000 [^\t]*\t(.*)/s.exec(row)?.[1] ?? []));
    const changes = all
      .filter(({ key }) => !ignored.has(key))
      .map(({ key, to: state }) => ({ key: childOf(prefix, key), state }))
      .filter(({ key }) => !foldersAbove(key).some((folder) => submodules.has(folder)));
    const present = changes.filter(({ state }) => isFileOrLink(state));
    const [failed] = await materialize(
      { workspace: top, objects },
      new Map(present.map(({ key, state }) => [key, state])),
    );
    if (failed) throw new Failure("disk", t("lane.not_written", { path: failed.path, cause: failed.message ?? "" }));
    const list = (some: { key: Key }[]): string => some.map(({ key }) => `${key}\0`).join("");
    await run(
      ["update-index", "--force-remove", "-z", "--stdin"],
      list(changes.filter(({ state }) => !isFileOrLink(state))),
    );
    await run(["update-index", "--add", "--replace", "-z", "--stdin"], list(present));
    return (await run(["write-tree"])).trim();
  });
}
