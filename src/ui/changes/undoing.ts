import type { FailureReport, UndoReport } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { showSession } from "../app/navigation.ts";
import { returnToDraft } from "../composer/drafts.ts";
import { putSession } from "../query/events.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { createStore } from "../store.ts";

/** `kind` is also the key of the dialog's title in `strings.ts`. */
export type UndoRequest =
  | { kind: "undoTurn" | "undoFile" | "undoUndo"; session: string; turn_id?: string; file?: string }
  | { kind: "rewind"; session: string; message_id: string };

export type Choices = { force: boolean; include: string[] | "all" };

export type Preview = { report?: UndoReport; failure?: FailureReport; isCurrent: boolean };

/** What the person has asked to undo. While it is set, its preview is shown. */
export const undoing = createStore<UndoRequest | undefined>(undefined);

/** What the undo would do. `isCurrent` is false while the preview on show is still that of other choices. */
export function usePreview(request: UndoRequest, choices: Choices): Preview {
  const { kind, ...target } = request;
  const input = { ...target, ...choices };
  const result = useEngineQuery(kind === "rewind" ? "rewind/preview" : "undo/preview", input);
  return { report: result.data, failure: result.failure, isCurrent: result.input === input };
}

export async function applyUndo(request: UndoRequest, choices: Choices): Promise<UndoReport> {
  const { session } = request;
  if (request.kind !== "rewind")
    return api["undo/apply"]({ session, turn_id: request.turn_id, file: request.file, ...choices });
  const {
    fork,
    draft = "",
    images,
    report,
  } = await api["rewind/apply"]({ session, message_id: request.message_id, ...choices });
  putSession(fork);
  returnToDraft(fork.id, draft, images);
  showSession(fork.id);
  return report;
}
