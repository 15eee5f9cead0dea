import type { Conflict, ConflictCause, Gap } from "../../protocol/changes.ts";
import { childOf, isBelow, type Key, parentOf, shown } from "./names.ts";
import type { Net } from "./net.ts";
import type { Viewer } from "./present.ts";
import { isFolder, isUnsaved, type State, type Transition } from "./state.ts";
import { gapAt } from "./tree.ts";

/** `moves` is in order of path. */
export type Plan = { moves: Transition[]; conflicts: Conflict[]; gaps: Gap[] };

export type Circumstances = {
  force: boolean;
  /** An earlier rewind, in this session's parent, may have left a path at any of the agent's versions. */
  rewinding: boolean;
  /** Whether another session may have made this change. */
  isContested(net: Net): boolean;
  /** Where an earlier undo that was cut short left each path. */
  halfWay: ReadonlyMap<Key, State>;
};

/** Decides, for each change, between taking it back and leaving it. It changes nothing in the workspace. */
export async function planUndo(viewer: Viewer, nets: readonly Net[], circumstances: Circumstances): Promise<Plan> {
  const moves = new Map<Key, Transition>();
  const conflicts: Conflict[] = [];
  const gaps: Gap[] = [];

  function leave(key: Key, why: ConflictCause): void {
    moves.delete(key);
    conflicts.push({ path: shown(key), why });
  }

  const unseen = nets.filter(({ from }) => isUnsaved(from));
  for (const net of nets) {
    // What lies in a folder that was not saved only seems new.
    if (unseen.some(({ key }) => isBelow(key, net.key))) continue;
    const now = await viewer.stateOf(net.key);
    // After a clash, the version to go back to may itself hold some of the agent's work.
    if (now === net.from && (net.doubt !== "clash" || circumstances.force)) continue;
    if (isByProduct(net)) {
      gaps.push(...gapAt(net.key, net.from), ...gapAt(net.key, net.to));
      continue;
    }
    const why = objectionTo(net, now, circumstances);
    if (why) leave(net.key, why);
    else moves.set(net.key, { key: net.key, from: now, to: net.from });
  }

  for (const { key, from, to } of [...moves.values()].reverse()) {
    if (!isFolder(from) || isFolder(to)) continue;
    if ([...viewer.namesIn(key)].every((name) => moves.get(childOf(key, name))?.to === "absent")) continue;
    // A folder that holds something to be kept stays for its sake.
    if (to === "absent") moves.delete(key);
    else leave(key, "blocked");
  }

  for (const { key, to } of moves.values()) {
    const parent = moves.get(parentOf(key));
    const hasFolder = parent ? isFolder(parent.to) : viewer.isReachable(parentOf(key));
    if (to !== "absent" && !hasFolder) leave(key, "blocked");
  }
  return { moves: [...moves.values()], conflicts, gaps };
}

/** A folder such as `node_modules` that came or went. It is named, and is no reason to call the person. */
function isByProduct({ from, to }: Net): boolean {
  return [from, to].every((state) => state === "absent" || state.startsWith("unsaved regenerable"));
}

function objectionTo(net: Net, now: State, circumstances: Circumstances): ConflictCause | undefined {
  const { force, rewinding, isContested, halfWay } = circumstances;
  if (isUnsaved(net.from) || isUnsaved(now)) return "unsaved";
  if (force || halfWay.get(net.key) === now) return undefined;
  const isAgents = now === net.to || (rewinding && net.steps.some(({ to }) => to === now));
  if (!isAgents) return "changed_since";
  return net.doubt ?? (isContested(net) ? "other_session" : undefined);
}
