import { hash } from "node:crypto";
import { type OnOverlap, takeOut } from "./merge.ts";
import { type Objects, readObject, saveBytes, sizeOf } from "./objects.ts";
import { parseState, type State, type Transition } from "./state.ts";

/** `stuck` if the latest change was changed since, or an earlier one before the next, in a way that cannot be merged. */
export type Reverted = { state: State; stuck?: "changed_since" | "clash" };

const LARGEST_MERGE = 8 * 1024 ** 2;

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
    const onOverlap = !force ? "fail" : age === 0 ? "restore" : "keep";
    const merged = await merge(objects, run, state, onOverlap);
    if (!merged && !force) return { state: now, stuck: age === 0 ? "changed_since" : "clash" };
    state = merged ?? (age === 0 ? run.from : state);
  }
  return { state };
}

async function merge(
  objects: Objects,
  run: Transition,
  state: State,
  onOverlap: OnOverlap,
): Promise<State | undefined> {
  const [before, after, now] = [parseState(run.from), parseState(run.to), parseState(state)];
  if (after.kind !== "file" || now.kind !== "file") return undefined;
  // Of a file that the agent made, only what someone else wrote in it is left.
  if (before.kind !== "file" && (before.kind !== "absent" || onOverlap !== "keep")) return undefined;
  const old = before.kind === "file" ? before : undefined;
  const ids = [after.object, now.object, ...(old ? [old.object] : [])];
  if (ids.some((id) => (sizeOf(objects, id) ?? Number.POSITIVE_INFINITY) > LARGEST_MERGE)) return undefined;
  const [made, present, original = Buffer.alloc(0)] = ids.map((id) => readChecked(objects, id));
  const bytes =
    made && present && original && (await takeOut({ before: original, after: made, now: present }, onOverlap));
  return bytes
    ? `file ${old && now.mode === after.mode ? old.mode : now.mode} ${saveBytes(objects, bytes)}`
    : undefined;
}

/** Null if a power cut has damaged it. */
function readChecked(objects: Objects, id: string): Buffer | null {
  const bytes = readObject(objects, id);
  return hash("sha256", bytes) === id ? bytes : null;
}
