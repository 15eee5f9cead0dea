import { createHash } from "node:crypto";
import {
  diffSnapshots,
  editSnapshot,
  git,
  isFolder,
  parseState,
  readSnapshotFile,
  shown,
  type Transition,
} from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import type { Change } from "../kernel/records.ts";
import { goalOf } from "../kernel/store.ts";

// To git in a lane, the person's uncommitted work and all that has landed look like the agent's own changes. So an agent
// that discards its changes discards those too, and that must not land as if it were its work.

export const DISCARDING_COMMAND = /\bgit\b.*\b(reset|checkout|switch|restore|stash|clean)\b/;

/** Puts back, as the tip has them, the files that the turn left as the person's HEAD has them. */
export async function withoutDiscards(
  context: Context,
  goal: string,
  before: string,
  change: Change,
): Promise<{ change: Change; undiscarded?: string[] }> {
  const owner = ownerOf(context, goal);
  const head = goalOf(context.store, goal).work?.git?.head;
  if (!head) return { change };
  const committed = await blobsAt(owner.workspace, head);
  const ofTurn = await diffSnapshots(owner, before, change.snapshot);
  const [touched, written] = [new Set(ofTurn.map(({ key }) => key)), new Set(ofTurn.map(({ to }) => to))];

  function isDiscarded({ key, from, to }: Transition): boolean {
    if (!touched.has(key) || from === "absent" || isFolder(from)) return false;
    // What is gone may have been renamed.
    if (to === "absent") return !committed.has(key) && !written.has(from);
    const bytes =
      parseState(to).kind === "file" && committed.has(key) && readSnapshotFile(owner, change.snapshot, shown(key));
    const algorithm = head?.length === 40 ? "sha1" : "sha256";
    return (
      !!bytes &&
      createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === committed.get(key)
    );
  }

  const discarded = (await diffSnapshots(owner, change.base, change.snapshot)).filter(isDiscarded);
  if (discarded.length === 0) return { change };
  const snapshot = await editSnapshot(owner, change.snapshot, new Map(discarded.map(({ key, from }) => [key, from])));
  return { change: { ...change, snapshot }, undiscarded: discarded.map(({ key }) => shown(key)) };
}

/** Git's id of each file below the folder. */
async function blobsAt(folder: string, commit: string): Promise<Map<string, string>> {
  const listing = await git(folder, ["ls-tree", "-r", "-z", commit]);
  return new Map([...listing.matchAll(/ (\w+)\t([^\0]*)\0/g)].map(([, id = "", key = ""]) => [key, id]));
}
