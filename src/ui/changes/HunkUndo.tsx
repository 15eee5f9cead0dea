import { Redo2, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type InputOf, reportOf, type UndoReport } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { localized } from "../i18n/codes.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { text as kit } from "../kit/strings.ts";
import { conflictCauses, text } from "./strings.ts";

/** What came of the latest: an undo that can be taken back, or why nothing happened. */
type Outcome = { undo_id: string; path: string } | { refusal: string };

export type HunkUndo = { undo(request: InputOf<"undo/apply">): void; redo(undoId: string): void; strip: ReactNode };

/** A hunk is its own preview, so one click undoes it. `strip` then says what happened, and offers the way back. */
export function useHunkUndo(session: string): HunkUndo {
  const [outcome, setOutcome] = useState<Outcome>();
  const isBusy = useRef(false);

  async function apply(request: InputOf<"undo/apply">): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    const refused = (error: unknown): Outcome => ({ refusal: localized(reportOf(error)) });
    setOutcome(await api["undo/apply"](request).then((report) => outcomeOf(report, request.file), refused));
    isBusy.current = false;
  }

  const redo = (turn_id: string): void => void apply({ session, turn_id });
  const strip = outcome && <Strip outcome={outcome} onRedo={redo} onClose={() => setOutcome(undefined)} />;
  return { undo: (request) => void apply(request), redo, strip };
}

/** Bringing a hunk back, which names no file, shows in the diff and needs no words. */
function outcomeOf({ undo_id, conflicts: [conflict] }: UndoReport, path?: string): Outcome | undefined {
  if (conflict) return { refusal: text.keptBecause(conflict.path, conflictCauses[conflict.why]) };
  return undo_id && path ? { undo_id, path } : undefined;
}

type StripProps = { outcome: Outcome; onRedo(undoId: string): void; onClose(): void };

function Strip({ outcome, onRedo, onClose }: StripProps): ReactNode {
  // The button that had the focus goes with its hunk.
  useEffect(() => {
    if (outcome && document.activeElement === document.body)
      document.querySelector<HTMLElement>(".commented")?.focus({ preventScroll: true });
  }, [outcome]);
  const isRefused = "refusal" in outcome;
  return (
    <div className="review-strip" role={isRefused ? "alert" : "status"}>
      <span className={isRefused ? "spacer tone-failed" : "spacer"}>
        {isRefused ? outcome.refusal : text.hunkUndone(outcome.path)}
      </span>
      {!isRefused && (
        <Button variant="quiet" icon={Redo2} onClick={() => onRedo(outcome.undo_id)}>
          {text.undoUndo}
        </Button>
      )}
      <IconButton icon={X} label={kit.close} onClick={onClose} />
    </div>
  );
}
