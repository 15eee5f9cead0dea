import type { UndoReport } from "../../protocol/changes.ts";
import type { FailureReport } from "../../protocol/failure.ts";
import { api } from "../api.ts";
import { showSession } from "../app/navigation.ts";
import { returnToDraft } from "../composer/drafts.ts";
import { putSession } from "../query/events.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { createStore } from "../store.ts";

/** `kind` is also the name of its title. */
export type Undoing =
  | { kind: "undoTurn" | "undoFile" | "undoUndo"; session: string; turn_id: string; file?: string }
  | { kind: "rewind"; session: string; message_id: string };

export type Choices = { force: boolean; include: string[] | "all" };

export type Preview = { report?: UndoReport; failure?: FailureReport; isCurrent: boolean };

/** What the person has asked to undo. While it is set, its preview is shown. */
export const undoing = createStore<Undoing | undefined>(undefined);

/** What the undo would do. `isCurrent` is false while the preview on show is still that of other choices. */
export function usePreview(asked: Undoing, choices: Choices): Preview {
  const { kind, ...target } = asked;
  const input = { ...target, ...choices };
  const result = useEngineQuery(kind === "rewind" ? "rewind/preview" : "undo/preview", input);
  return { report: result.data, failure: result.failure, isCurrent: result.input === input };
}

export async function carryOut(asked: Undoing, choices: Choices): Promise<UndoReport> {
  const { session } = asked;
  if (asked.kind !== "rewind")
    return api["undo/apply"]({ session, turn_id: asked.turn_id, file: asked.file, ...choices });
  const {
    fork,
    draft = "",
    images,
    report,
  } = await api["rewind/apply"]({ session, message_id: asked.message_id, ...choices });
  putSession(fork);
  returnToDraft(fork.id, draft, images);
  showSession(fork.id);
  return report;
}
