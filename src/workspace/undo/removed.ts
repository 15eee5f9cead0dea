import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import type { Removed } from "../../protocol/index.ts";
import { Failure, systemCode, t } from "../../protocol/index.ts";
import { formatLine } from "../../system/index.ts";
import {
  baseOf,
  childOf,
  diskPath,
  foldersAbove,
  KEY_ENCODING,
  type Key,
  parentOf,
  shown,
} from "../snapshots/names.ts";
import { extract, objectsOf } from "../snapshots/objects.ts";
import { statsOf } from "../snapshots/observe.ts";
import { type Scope, storeOf } from "../snapshots/places.ts";
import { parseState } from "../snapshots/state.ts";
import {
  DELETED_SESSION,
  type Journal,
  journalPath,
  type Note,
  readJournals,
  type Step,
  UNDO_PREFIX,
} from "./journal.ts";
import { recoverCrashed } from "./recovery.ts";

// Whatever an undo removed or replaced can be got back, whichever session it was made in and whether or not that remains.

/** Latest first. */
export async function listRemoved(scope: Scope): Promise<Removed[]> {
  return (await undosOf(scope)).flatMap((undo) =>
    replacedBy(undo).map(({ key }) => ({ undo_id: undo.id, at: undo.start.at, path: shown(key) })),
  );
}

/** Writes the latest such version, or that of one undo. It overwrites nothing, so it gives the path that it chose. */
export async function recoverRemoved(scope: Scope, path: string, undoId?: string): Promise<string> {
  const undos = (await undosOf(scope)).filter(({ id }) => undoId === undefined || id === undoId);
  const step = undos.flatMap(replacedBy).find(({ key }) => shown(key) === path);
  if (!step) throw new Failure("not_found", t("undo.nothing_removed", { path }));
  const key = freeKey(scope.workspace, step.key);
  const target = diskPath(scope.workspace, key);
  const state = parseState(step.from);
  mkdirSync(diskPath(scope.workspace, parentOf(key)), { recursive: true });
  if (state.kind === "link") symlinkSync(Buffer.from(state.target, KEY_ENCODING), target);
  if (state.kind === "file") {
    await extract(objectsOf(storeOf(scope)), state.object, target).catch((error: unknown) => {
      if (systemCode(error) !== "EEXIST") rmSync(target, { force: true });
      throw error;
    });
    chmodSync(target, state.mode);
  }
  return shown(key);
}

/** Keeps of an undo only what it took away, which may be the person's. */
export function outliveSession(store: string, undo: Journal): void {
  const steps = replacedBy(undo).map((step): Step => ({ ...step, to: "absent" }));
  if (steps.length === 0) return;
  const notes: Note[] = [
    { note: "undo", at: undo.start.at, undoes: [], whole: false, plan: [] },
    { note: "steps", steps },
    { note: "end", crashed: false },
  ];
  const path = journalPath(store, { sessionId: DELETED_SESSION, id: undo.id });
  writeFileSync(`${path}.draft`, notes.map(formatLine).join(""), { mode: 0o600, flush: true });
  renameSync(`${path}.draft`, path);
}

async function undosOf(scope: Scope): Promise<Journal[]> {
  await recoverCrashed(scope);
  return readJournals(storeOf(scope), ({ id }) => id.startsWith(UNDO_PREFIX)).toReversed();
}

function replacedBy({ steps }: Journal): Step[] {
  return steps.filter(({ from }) => ["file", "link"].includes(parseState(from).kind));
}

/** The old name if it is free, else one beside it. If a file or link stands where its folder was, it goes above that. */
function freeKey(workspace: string, wanted: Key): Key {
  const above = foldersAbove(wanted).reverse();
  const blocked = above.find((folder) => statsOf(workspace, folder)?.isDirectory() === false);
  const key = blocked === undefined ? wanted : childOf(parentOf(blocked), baseOf(wanted));
  const ending = extname(baseOf(key));
  const stem = key.slice(0, key.length - ending.length);
  let free = key;
  for (let copy = 1; statsOf(workspace, free); copy++) free = `${stem}.recovered${copy > 1 ? `-${copy}` : ""}${ending}`;
  return free;
}
