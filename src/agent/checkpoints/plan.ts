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

/** A plan in the making. */
type Draft = { viewer: Viewer; moves: Map<Key, Transition>; conflicts: Map<Key, ConflictCause>; gaps: Gap[] };

/** A smaller file is unlikely to hold, even packed, one that was too large to save. */
const SMALLEST_ARCHIVE = 64 * 1024;

/** Decides, for each change, between taking it back and leaving it. It changes nothing in the workspace. */
export async function planUndo(viewer: Viewer, nets: readonly Net[], circumstances: Circumstances): Promise<Plan> {
  const draft: Draft = { viewer, moves: new Map(), conflicts: new Map(), gaps: [] };
  const unseen = nets.filter(({ from }) => isUnsaved(from));
  for (const net of nets) {
    // What lies in a folder that was not saved only seems new.
    if (!unseen.some(({ key }) => isBelow(key, net.key))) await weigh(draft, net, circumstances);
  }
  keepFilledFolders(draft);
  leaveWithoutFolder(draft);
  keepRenamedFolders(draft, unseen);
  keepLastCopies(draft, nets);
  // Those copies need their folders too.
  keepFilledFolders(draft);

  const conflicts = [...draft.conflicts].map(([key, why]) => ({ path: shown(key), why }));
  return { moves: [...draft.moves.values()], conflicts, gaps: draft.gaps };
}

async function weigh(draft: Draft, net: Net, circumstances: Circumstances): Promise<void> {
  const now = await draft.viewer.stateOf(net.key);
  // After a clash, the version to go back to may itself hold some of the agent's work.
  if (now === net.from && (net.doubt !== "clash" || circumstances.force)) return;
  if (isByProduct(net)) {
    draft.gaps.push(...gapAt(net.key, net.from), ...gapAt(net.key, net.to));
    return;
  }
  const why = objectionTo(net, now, circumstances);
  if (why) leave(draft, net.key, why);
  else draft.moves.set(net.key, { key: net.key, from: now, to: net.from });
}

function leave({ moves, conflicts }: Draft, key: Key, why: ConflictCause): void {
  moves.delete(key);
  conflicts.set(key, why);
}

/** A folder that holds something to be kept stays for its sake. */
function keepFilledFolders(draft: Draft): void {
  const { viewer, moves } = draft;
  for (const { key, from, to } of [...moves.values()].reverse()) {
    if (!isFolder(from) || isFolder(to)) continue;
    if ([...viewer.namesIn(key)].every((name) => moves.get(childOf(key, name))?.to === "absent")) continue;
    if (to === "absent") moves.delete(key);
    else leave(draft, key, "blocked");
  }
}

function leaveWithoutFolder(draft: Draft): void {
  const { viewer, moves } = draft;
  for (const { key, to } of moves.values()) {
    const parent = moves.get(parentOf(key));
    const hasFolder = parent ? isFolder(parent.to) : viewer.isReachable(parentOf(key));
    if (to !== "absent" && !hasFolder) leave(draft, key, "blocked");
  }
}

/** After `mv node_modules old`, all of `old` seems new, and nothing was saved that could take its place. */
function keepRenamedFolders(draft: Draft, unseen: readonly Net[]): void {
  const { viewer, moves } = draft;
  const unsaved = unseen.map(({ from }) => from);
  for (const { key, from } of moves.values()) {
    if (!isFolder(from) || !viewer.isOneOf(key, unsaved)) continue;
    for (const inner of moves.keys()) if (isBelow(key, inner)) moves.delete(inner);
    leave(draft, key, "last_copy");
  }
}

/** Where a file was renamed or packed and cannot come back, removing the new one would lose what it held. */
function keepLastCopies(draft: Draft, nets: readonly Net[]): void {
  const lost = nets.filter(({ key, to }) => to === "absent" && draft.conflicts.has(key)).map(({ from }) => from);
  const lostFiles = new Set(lost.filter((state) => state.startsWith("file")));
  const lostLarge = lost.some((state) => state.startsWith("unsaved large"));
  for (const { key, from, to } of draft.moves.values()) {
    if (to !== "absent" || isFolder(from)) continue;
    const mayBeArchive = lostLarge && draft.viewer.sizeOf(key) > SMALLEST_ARCHIVE;
    if (lostFiles.has(from) || mayBeArchive) leave(draft, key, "last_copy");
  }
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
