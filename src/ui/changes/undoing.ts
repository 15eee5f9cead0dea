import type { UndoReport } from "../../protocol/changes.ts";
import { api } from "../api.ts";
import { putSession } from "../app/directory.ts";
import { showSession } from "../app/navigation.ts";
import { returnToDraft } from "../composer/drafts.ts";
import { createStore } from "../store.ts";

/** `kind` is also the name of its title. */
export type Undoing =
  | { kind: "undoTurn" | "undoFile" | "undoUndo"; session: string; turn_id: string; file?: string }
  | { kind: "rewind"; session: string; message_id: string };

export type Choices = { force: boolean; include: string[] | "all" };

/** What the person has asked to undo. While it is set, its preview is shown. */
export const undoing = createStore<Undoing | undefined>(undefined);

export function preview(asked: Undoing, choices: Choices): Promise<UndoReport> {
  const { session } = asked;
  if (asked.kind === "rewind") return api["rewind/preview"]({ session, message_id: asked.message_id, ...choices });
  return api["undo/preview"]({ session, turn_id: asked.turn_id, file: asked.file, ...choices });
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
