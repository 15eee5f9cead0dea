import { randomBytes } from "node:crypto";
import { Failure, type Text, t } from "../../protocol/index.ts";
import {
  applySnapshot,
  diffSnapshots,
  editSnapshot,
  keyFrom,
  mergeSnapshots,
  snapshotFolder,
  touchesManifest,
} from "../../workspace/index.ts";
import type { Checker } from "../checks/checker.ts";
import { type Context, ownerOf } from "../context.ts";
import { pathList } from "../kernel/prompt.ts";
import type { Change, Goal, Write } from "../kernel/records.ts";
import { changeGoal, goalOf } from "../kernel/store.ts";

// All that a goal writes to the person's folder goes through here. The caller holds the tip and the folder.

/** The folder as it is, and as it would be. At the `conflicts` it stays as it is. */
export type Plan = { from: string; to: string; conflicts: string[] };

const TRIES = 5;

/** Where the person's edit conflicts, theirs stays, and the goal's version is put beside it. */
export async function planMerge(context: Context, id: string, { base, snapshot }: Change): Promise<Plan> {
  const owner = ownerOf(context, id);
  const from = await snapshotFolder(owner);
  const merged = await mergeSnapshots(owner, { base, ours: from, theirs: snapshot }, { ignored: "ours" });
  const files = merged.conflicts.filter(({ theirs }) => theirs.startsWith("file"));
  const to = await editSnapshot(
    owner,
    merged.snapshot,
    new Map(files.map(({ path, theirs }) => [keyFrom(`${path}.${id}`), theirs])),
  );
  return { from, to, conflicts: merged.conflicts.map(({ path }) => path) };
}

export function keptNote(id: string, { conflicts }: Plan): Text[] {
  return conflicts.length > 0 ? [t("delivery.kept_yours", { id, paths: pathList(conflicts) })] : [];
}

/** Tries again for as long as `write` gives nothing, which it does if the person's edit overtook its plan. */
export async function untilWritten<Result>(write: () => Promise<Result | undefined>): Promise<Result> {
  for (let tries = 0; tries < TRIES; tries++) {
    const result = await write();
    if (result !== undefined) return result;
  }
  throw new Failure("unavailable", t("delivery.keeps_changing"));
}

/** Records the write, and then makes it. Gives what there is to say of it, or nothing if the plan is out of date. */
export function writeFolder(
  context: Context,
  id: string,
  { from, to, pending }: Plan & Required<Pick<Write, "pending">>,
  checker: Checker,
): Promise<Text[] | undefined> {
  const write = { id: `delivery-${randomBytes(4).toString("hex")}`, from, to, pending };
  changeGoal(context.store, id, (goal) => Object.assign(goal, { writes: [...(goal.writes ?? []), write] }));
  return finishWrite(context, id, checker);
}

export function pendingWrite({ writes }: Goal): Write | undefined {
  return writes?.at(-1)?.pending ? writes.at(-1) : undefined;
}

/** Does the rest of a write that a kill or a full disk cut short, if there is one. */
export async function finishWrite(context: Context, id: string, checker: Checker): Promise<Text[] | undefined> {
  const { store } = context;
  const write = pendingWrite(goalOf(store, id));
  if (!write) return [];
  const { pending, ...written } = write;
  const owner = ownerOf(context, id);
  const result = await applySnapshot(owner, { ...written, sessionId: id });
  const failed = result.state === "partial" && result.conflicts.find(({ why }) => why === "failed");
  if (failed) {
    throw new Failure(
      "disk",
      t("delivery.cannot_write", { path: failed.path, cause: failed.i18n ?? failed.message ?? "" }),
    );
  }

  const isWhole = result.state === "applied";
  const needsSetup = isWhole && touchesManifest(await diffSnapshots(owner, write.from, write.to));
  const setup = needsSetup ? await checker.setUp() : undefined;
  changeGoal(store, id, (goal) => {
    const earlier = goal.writes?.slice(0, -1) ?? [];
    goal.writes = result.state === "stale" || pending === "undo" ? earlier : [...earlier, written];
    if (isWhole) settle(goal, pending);
  });
  if (!isWhole) return undefined;
  return setup
    ? [t(setup.status === "passed" ? "delivery.set_up" : "delivery.setup_failed", { line: setup.line ?? "" })]
    : [];
}

function settle(goal: Goal, pending: Write["pending"]): void {
  const { work } = goal;
  goal.delivery = { state: pending === "undo" ? "undone" : "applied", at: Date.now(), branch: goal.delivery?.branch };
  if (pending === "undo") {
    Object.assign(goal, { writes: [], finished: false, activation: "stopped" });
    if (work) Object.assign(work, { base: work.origin, catch_up: undefined, waived: undefined, keep_apart: undefined });
  } else if (work && pending) {
    work.base = pending.base;
  }
}
