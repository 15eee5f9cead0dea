import pLimit from "p-limit";
import type { UndoRequest } from "../protocol/index.ts";
import { causeOf, Failure, reportOf, type Text, t } from "../protocol/index.ts";
import type { Lane, Scope, SessionScope } from "../workspace/index.ts";

/** With `follows`, a lane that holds no work starts again from the person's folder. One that `isInUse` is left alone. */
type Entering = { follows: boolean; isInUse?: boolean; signal?: AbortSignal };

/** The lane of a session that works in a copy. It is taken at its first use, and held while the session is open. */
export type Copy = {
  /** The lane, with the session's work in it. */
  enter(options: Entering): Promise<Lane>;
  change<Result>(change: (scope: SessionScope) => Promise<Result>): Promise<Result>;
  /** Saves the work. What fails is a warning, since the lane keeps its files until they are saved. */
  save(): Promise<void>;
  /** Runs an undo or its preview where the turn's changes were made: in the lane, or in the person's folder. */
  forUndo<Result>(request: UndoRequest, undo: (scope: SessionScope) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
};

export function createCopy(scope: SessionScope, warn: (text: Text) => void): Copy {
  let taking: Promise<Lane> | undefined;
  let isReady = false;
  const inOrder = pLimit(1);
  const warnOf = (error: unknown): void => warn(causeOf(error));

  async function enter({ follows, isInUse, signal }: Entering): Promise<Lane> {
    const { resumeWork, takeSessionLane } = await import("../workspace/index.ts");
    taking ??= takeSessionLane(scope).catch((error: unknown) => {
      taking = undefined;
      throw error;
    });
    const lane = await taking;
    if (isReady && isInUse) return lane;
    // A background command may have written since the last turn. Only a lane that is gone may go unsaved.
    if (isReady)
      await lane.capture().catch((error: unknown) => {
        if (reportOf(error).code !== "not_found") throw error;
        warnOf(error);
      });
    isReady = false;
    try {
      await resumeWork(scope, lane, follows, signal);
      isReady = true;
    } catch (error) {
      // A turn that was stopped does nothing but record that.
      if (!signal?.aborted) throw error;
    }
    return lane;
  }

  async function save(): Promise<void> {
    if (isReady) await (await taking)?.capture().catch(warnOf);
  }

  return {
    enter: (options) => inOrder(() => enter(options)),
    save: () => inOrder(save),
    change: (change) => inOrder(() => save().then(() => change(scope))),
    forUndo: (request, undo) =>
      inOrder(async () => {
        const { wasInLane } = await import("../workspace/index.ts");
        if (!(await wasInLane(scope, request))) return undo(scope);
        const { path } = await enter({ follows: false });
        return undo({ ...scope, workspace: path, original: scope.workspace }).finally(save);
      }),
    close: () => inOrder(async () => (await taking)?.release().catch(warnOf)),
  };
}

export async function requireCopy(scope: Scope): Promise<void> {
  const { laneObstacle } = await import("../workspace/index.ts");
  const { proposeSetup } = await import("../workspace/index.ts");
  const cause = await laneObstacle(scope, { setup: proposeSetup(scope.workspace) !== undefined });
  if (cause) throw new Failure("refused", t("lane.impossible", { cause }));
}

export async function requireApplied(scope: SessionScope): Promise<void> {
  const { copyStatus } = await import("../workspace/index.ts");
  if ((await copyStatus(scope)).changes.length > 0) throw new Failure("refused", t("lane.unapplied"));
}
