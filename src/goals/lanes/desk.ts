import { type Lane, takeLane } from "../../workspace/index.ts";
import type { Checker } from "../checks/checker.ts";
import { createGuard, type Guard } from "../checks/guard.ts";
import { rulesOf } from "../checks/rules.ts";
import { type Context, ownerOf } from "../context.ts";
import { journal } from "../kernel/journal.ts";
import type { Attempt, Baseline, Version, Work } from "../kernel/records.ts";
import { goalOf, todoOf } from "../kernel/store.ts";
import { workOf } from "../kernel/work.ts";
import { startFrom } from "./merge.ts";

/** Where an attempt's turn is taken: the agent's lane, or without one the folder. The caller releases the lane. */
export type Desk = { attempt: Attempt; guard: Guard; lane?: Lane };

export async function openDesk(context: Context, attempt: Attempt, checker: Checker): Promise<Desk> {
  const goal = goalOf(context.store, attempt.goal);
  const [work, owner] = [workOf(goal), ownerOf(context, goal.id)];
  if (!work || !attempt.turn) return { attempt, guard: createGuard(owner, goal.id) };

  const lane = await takeLane(owner, attempt.turn.agent);
  const guard = createGuard(owner, goal.id, lane.path);
  const bring = (version: Version): Promise<void> => bringLane(lane, version, work, checker);
  const takeBaseline = (): Promise<Baseline> =>
    guard.takeBaseline(rulesOf(context.store, goal), goal.grant?.write_scopes[attempt.turn?.agent ?? ""] ?? []);

  async function begin(turn: NonNullable<Attempt["turn"]>, tip: Version): Promise<Attempt> {
    const { unfinished } = todoOf(context.store, goal.id, attempt.todo ?? "");
    const { start, note } = await startFrom(context, goal.id, tip, unfinished);
    // A protected file may hold a conflict, as a manifest can, and what it must stay like is the tip's.
    const ofTip = start.marked?.length ? await lane.bring(tip.snapshot).then(takeBaseline) : undefined;
    await bring(start);
    const envelope = note ? `${turn.envelope}\n${note}` : turn.envelope;
    return journal(context.store, attempt, {
      start,
      baseline: ofTip ?? (await takeBaseline()),
      turn: { ...turn, envelope },
    });
  }

  /** If the lane's work is gone, so is the turn's claim to have done it. */
  async function takeUp(start: NonNullable<Attempt["start"]>): Promise<Attempt> {
    const left = lane.left?.brought === start.snapshot ? lane.left : undefined;
    const now = left ? { first: start.snapshot, ...start, snapshot: left.snapshot, commit: left.commit } : start;
    const isLost = !left && attempt.result?.claim.kind === "complete";
    const taken = journal(context.store, attempt, { start: now, ...(isLost && { result: undefined }) });
    await bring(now);
    return taken;
  }

  try {
    return { lane, guard, attempt: await (attempt.start ? takeUp(attempt.start) : begin(attempt.turn, work.tip)) };
  } catch (error) {
    await lane.release().catch(() => {});
    throw error;
  }
}

/** A failed `setup` holds nothing up here, since the agent can see to it. */
export function bringLane(lane: Lane, { snapshot, commit }: Version, { git }: Work, checker: Checker): Promise<void> {
  return lane.bring(snapshot, { commit: commit ?? git?.head, setup: async () => void (await checker.setUp(lane)) });
}
