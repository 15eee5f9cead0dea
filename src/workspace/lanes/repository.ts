import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KEY_ENCODING, type Key } from "../snapshots/names.ts";
import { namesIn, statsOf, tryRead } from "../snapshots/observe.ts";
import type { Repository } from "../undo/repository.ts";
import { type Mirroring, mirror, remove } from "./mirror.ts";

// Each repository in a lane is a plain `.git` folder of its own, whether the person's is that, a worktree's or a
// submodule's. Nothing in it leads back to theirs.

/** What belongs to one working tree, of the names in a git folder. */
const OWN = /^([A-Z_]+|index|sharedindex\..*|rebase-merge|rebase-apply|sequencer)$/;
const SETTINGS = /^config(\.worktree)?$/;
/** Links to other working trees, and the state of programs that run on the person's. */
const NOT_COPIED = /^(worktrees|modules|gc\.pid|fsmonitor--daemon.*)$|\.lock$/;

/** A copy has other inodes. Without the last two, git would read every file to find that nothing changed. */
const LANE_SETTINGS = "\n[core]\n\tbare = false\n\tfsmonitor = false\n\tcheckStat = minimal\n\ttrustctime = false\n";

const MOST_TRIES = 3;

type Copying = Pick<Mirroring, "since" | "signal"> & { update?(job: Mirroring): Promise<void> };

/** Makes `.git` in `folder` a copy of the repository. `update` can take the place of a plain mirroring. */
export async function copyRepository(repository: Repository, folder: string, copying: Copying): Promise<void> {
  const { own, common } = repository;
  const stamps = (): string =>
    [statsOf(own, "index"), statsOf(own, "logs/HEAD"), statsOf(common, "objects/pack")]
      .map((each) => each?.ctimeMs)
      .join();
  // A commit or a repack that the person makes meanwhile could leave the copy naming objects that it lacks.
  for (let tries = 0, before = ""; tries < MOST_TRIES && before !== stamps(); tries++) {
    before = stamps();
    await copyOnce(repository, folder, tries === 0 ? copying : { ...copying, since: Number.POSITIVE_INFINITY });
  }
}

async function copyOnce({ own, common }: Repository, folder: string, copying: Copying): Promise<void> {
  const { update = (job: Mirroring) => mirror(job, ""), ...options } = copying;
  const to = await makeGitFolder(folder);
  const leaves = (key: Key): boolean => OWN.test(key) || SETTINGS.test(key);
  await update({ ...options, from: common, to, leaves, omits: (key) => NOT_COPIED.test(key) });
  const names = new Set([own, to].flatMap((each) => namesIn(each, "") ?? []));
  for (const name of names) if (OWN.test(name)) await mirror({ ...options, from: own, to }, name);
  copySettings(join(common, "config"), join(to, "config"));
  copySettings(join(own, "config.worktree"), join(to, "config.worktree"));
}

async function makeGitFolder(folder: string): Promise<string> {
  if (!statsOf(folder, ".git")?.isDirectory()) await remove(folder, ".git");
  mkdirSync(join(folder, ".git"), { recursive: true });
  return join(folder, ".git");
}

function copySettings(from: string, to: string): void {
  const read = (path: string): string | undefined => tryRead(() => readFileSync(path, KEY_ENCODING));
  const settings = read(from)?.replace(/^\s*worktree\s*=.*$/gim, "");
  const wanted = settings === undefined ? undefined : settings + LANE_SETTINGS;
  if (read(to) === wanted) return;
  rmSync(to, { force: true, recursive: true });
  if (wanted) writeFileSync(to, wanted, KEY_ENCODING);
}
