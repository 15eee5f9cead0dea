import type { Objects } from "../snapshots/objects.ts";
import { merge } from "../snapshots/snapshot.ts";
import type { State, Transition } from "../snapshots/state.ts";

/** `stuck` if the latest change was changed since, or an earlier one before the next, in a way that cannot be merged. */
export type Reverted = { state: State; stuck?: "changed_since" | "clash" };

/**
 * What is left of `now` once these changes are taken out, the latest first. Force replaces what is on disk, which an
 * undo saves. It never drops what someone wrote between two changes, as that is nowhere else.
 */
export async function revert(objects: Objects, runs: Transition[], now: State, force: boolean): Promise<Reverted> {
  let state = now;
  for (const [age, run] of runs.toReversed().entries()) {
    if (state === run.to || state === run.from) {
      state = run.from;
      continue;
    }
    const onOverlap = !force ? "fail" : age === 0 ? "theirs" : "ours";
    // A file that the agent made is merged only to keep what someone else wrote in it between two runs.
    const isMergeable = run.from !== "absent" || onOverlap === "ours";
    const versions = { base: run.to, ours: state, theirs: run.from };
    const merged = isMergeable ? await merge(objects, versions, onOverlap) : undefined;
    if (!merged && !force) return { state: now, stuck: age === 0 ? "changed_since" : "clash" };
    state = merged ?? (age === 0 ? run.from : state);
  }
  return { state };
}
