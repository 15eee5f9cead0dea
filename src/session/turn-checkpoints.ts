import { existsSync } from "node:fs";
import type { Gap, Preview } from "../protocol/index.ts";
import { causeOf, t, worded } from "../protocol/index.ts";
import { createRecorder, lanesIn, type Recorder } from "../workspace/index.ts";
import type { SessionAddress, Store } from "./ledger/store.ts";
import type { Shell } from "./shell/shell.ts";

/** A turn's checkpoints stay open while its deferred subagents work, so that one undo covers their files too. */
export type TurnCheckpoints = {
  around: Recorder["around"];
  /** What undo could not bring back, of all that a call may change. */
  gapsFor(preview: Preview): Promise<Gap[]>;
  /** Of what these real paths hold, what cannot be saved even for a call that names them. */
  unsavable(targets: string[]): Promise<Gap[]>;
  /** Those of an earlier turn, opened again for a subagent of its that resumes. */
  of(turnId: string): TurnCheckpoints;
  /** Keeps them open until `work` has ended. The last holder's promise resolves once they are finished. */
  hold<T>(work: () => Promise<T>): Promise<T>;
};

export function turnCheckpoints(
  parts: SessionAddress & { workdir: string; lane?: { own: boolean }; store: Store; shell: Shell },
  turnId: string,
  signal?: AbortSignal,
  addedFolders?: () => string[],
): TurnCheckpoints {
  const { workspace, workdir, lane, home, id, shell, store } = parts;
  const { emit } = store.thread;
  const backgroundRunning = (): boolean => shell.background().length > 0;
  const stopper = new AbortController();
  const recorder = createRecorder({
    workspace: workdir,
    original: lane && workspace,
    home,
    sessionId: id,
    turnId,
    backgroundRunning,
    addedFolders,
    signal: stopper.signal,
  });
  // Whoever lent the lane has its snapshots, but none of an added folder.
  const isRecorded = (): boolean => lane?.own !== false || (addedFolders?.().length ?? 0) > 0;
  let holders = 0;
  // Stop cuts a long first checkpoint short, unless a subagent still needs it.
  signal?.addEventListener("abort", () => holders <= 1 && stopper.abort());

  async function finish(): Promise<void> {
    try {
      const changes = await recorder.finish();
      if (changes) emit({ type: "changes", changes });
    } catch (error) {
      emit({
        type: "warning",
        ...worded(t("undo.last_checkpoint_failed", { cause: causeOf(error) })),
      });
    }
    // Old lanes must go even if nobody uses another. What fails is tried again after the next turn.
    if (lane || !existsSync(lanesIn(home))) return;
    const { reclaimLanes } = await import("../workspace/index.ts");
    await reclaimLanes(home).catch(() => {});
  }

  return {
    around: (call, run) => (isRecorded() ? recorder.around(call, run) : run()),
    async gapsFor(preview) {
      if (preview.kind === "text" || !isRecorded()) return [];
      const gaps = await recorder.gaps();
      if (preview.kind === "command") return gaps;
      // A file that a tool names is saved, whatever its size and wherever it lies.
      const lasting = gaps.filter(({ why }) => why !== "large" && why !== "crowded" && why !== "regenerable");
      return lasting.filter(({ path }) => `${preview.path}/`.startsWith(`${path}/`));
    },
    async unsavable(targets) {
      if (targets.length === 0 || !isRecorded()) return [];
      const { unsavable } = await import("../workspace/index.ts");
      return unsavable({ workspace: workdir, home }, targets, addedFolders?.() ?? []);
    },
    of: (earlierId) => turnCheckpoints(parts, earlierId, undefined, addedFolders),
    async hold(work) {
      holders++;
      try {
        return await work();
      } finally {
        if (--holders === 0) await finish();
      }
    },
  };
}
