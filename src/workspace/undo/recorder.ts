import { existsSync } from "node:fs";
import pLimit from "p-limit";
import type { Gap, TurnChanges } from "../../protocol/index.ts";
import { Failure, reportOf } from "../../protocol/index.ts";
import { type SessionScope, untoldFolder } from "../snapshots/places.ts";
import type { UndoNotice } from "./notice.ts";
import type { Recording, RecordingOptions, WriteCall } from "./recording.ts";

/** Makes one turn undoable. Until its first write it touches no file and loads no more code. */
export type Recorder = {
  /** Wraps each call that writes. Calls may overlap. Without a checkpoint it rejects, and `run` is not called. */
  around<T>(call: WriteCall, run: () => Promise<T>): Promise<T>;
  /** What undo could not restore. It takes the checkpoint, and rejects as `around` would. */
  gaps(): Promise<Gap[]>;
  /** Must be called when the turn ends, however it ends. Undefined if no write ran. */
  finish(): Promise<TurnChanges | undefined>;
};

export function createRecorder(options: RecordingOptions): Recorder {
  let recording: Recording | undefined;
  const inOrder = pLimit(1);

  function withCheckpoint<T>(work: (started: Recording) => T | Promise<T>): Promise<T> {
    return inOrder(async () => {
      recording ??= await (await import("./recording.ts")).Recording.start(options);
      return work(recording);
    }).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      const { code, message } = reportOf(error);
      throw new Failure(code, `This did not run, because no checkpoint for undo could be saved. ${message}`);
    });
  }

  return {
    async around(call, run) {
      await withCheckpoint((started) => started.enter(call));
      try {
        return await run();
      } finally {
        // The call has run, so its result stands. What was not recorded now is found by the next look, as unclear.
        await inOrder(async () => recording?.leave(call)).catch(() => {});
      }
    },
    gaps: () => withCheckpoint((started) => started.gaps()),
    finish: () =>
      inOrder(async () => {
        const finishing = recording;
        recording = undefined;
        return finishing?.finish();
      }),
  };
}

/** What was undone since the model last heard. Call `markTold` once the text is in the ledger. */
export async function takeUndoNotice(scope: SessionScope): Promise<UndoNotice | undefined> {
  return existsSync(untoldFolder(scope)) ? (await import("./notice.ts")).readNotice(scope) : undefined;
}
