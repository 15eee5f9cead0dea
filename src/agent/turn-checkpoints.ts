import { relative, sep } from "node:path";
import type { Gap } from "../protocol/changes.ts";
import type { Preview } from "../protocol/events.ts";
import { reportOf } from "../protocol/failure.ts";
import { createRecorder, type Recorder } from "./checkpoints/recorder.ts";
import type { SessionParts } from "./turn-setup.ts";

/** A turn's checkpoints stay open while its deferred subagents work, so that one undo covers their files too. */
export type TurnCheckpoints = {
  around: Recorder["around"];
  /** What undo could not bring back, of all that a call may change. */
  gapsFor(preview: Preview): Promise<Gap[]>;
  /** Of what these real paths hold, what cannot be saved even for a call that names them. */
  unsavable(targets: string[]): Promise<Gap[]>;
  /** Keeps them open until `work` has ended. The last holder's promise resolves once they are finished. */
  hold<T>(work: () => Promise<T>): Promise<T>;
};

export function turnCheckpoints(
  { workspace, home, id, shell, store }: SessionParts,
  turnId: string,
  signal?: AbortSignal,
  addedFolders?: () => string[],
): TurnCheckpoints {
  const { emit } = store.thread;
  const backgroundRunning = (): boolean => shell.background().length > 0;
  const stopper = new AbortController();
  const recorder = createRecorder({
    workspace,
    home,
    sessionId: id,
    turnId,
    backgroundRunning,
    addedFolders,
    signal: stopper.signal,
  });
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
        message: `The turn's last checkpoint failed, so undo may report conflicts. ${reportOf(error).message}`,
      });
    }
  }

  return {
    around: recorder.around,
    async gapsFor(preview) {
      if (preview.kind === "text") return [];
      const gaps = await recorder.gaps();
      return preview.kind === "command" ? gaps : gaps.filter(({ path }) => `${preview.path}/`.startsWith(`${path}/`));
    },
    async unsavable(targets) {
      const keys = targets.map((target) => relative(workspace, target).replaceAll(sep, "/"));
      const gaps = (await recorder.gaps()).filter(({ why }) => why === "large" || why === "unreadable");
      return gaps.filter(({ path }) => keys.some((key) => key === "" || `${path}/`.startsWith(`${key}/`)));
    },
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
