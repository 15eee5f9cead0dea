import { type ReactNode, useEffect, useState } from "react";
import type { ConflictCause, UndoReport } from "../../protocol/changes.ts";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import { useAction } from "../app/calls.ts";
import { Button } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useStore } from "../store.ts";
import { Report } from "./Report.tsx";
import { text } from "./strings.ts";
import { carryOut, preview, type Undoing, undoing } from "./undoing.ts";

const BEYOND_FORCE: ConflictCause[] = ["unsaved", "blocked", "failed"];

type Plan = { force: boolean; report?: UndoReport; failure?: FailureReport };

function close(): void {
  undoing.set(undefined);
}

export function UndoDialog(): ReactNode {
  const asked = useStore(undoing);
  return asked && <Steps key={JSON.stringify(asked)} asked={asked} />;
}

/** The preview, and then what came of it. */
function Steps({ asked }: { asked: Undoing }): ReactNode {
  const [outcome, setOutcome] = useState<UndoReport>();
  if (!outcome) return <Preview asked={asked} onDone={setOutcome} />;
  const { undo_id } = outcome;
  const actions = (
    <>
      {undo_id && (
        <Button
          size="large"
          onClick={() => undoing.set({ kind: "undoUndo", session: asked.session, turn_id: undo_id })}
        >
          {text.undoUndo}
        </Button>
      )}
      <Button size="large" variant="primary" onClick={close}>
        {text.done}
      </Button>
    </>
  );
  return (
    <Dialog title={text[asked.kind]} size="medium" actions={actions} onClose={close}>
      <Report report={outcome} heading={text.restored} />
    </Dialog>
  );
}

function usePlan(asked: Undoing, force: boolean): Plan | undefined {
  const [plan, setPlan] = useState<Plan>();
  useEffect(() => {
    let wanted = true;
    preview(asked, force).then(
      (report) => wanted && setPlan({ force, report }),
      (error) => wanted && setPlan({ force, failure: reportOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [asked, force]);
  return plan;
}

function Preview({ asked, onDone }: { asked: Undoing; onDone(outcome: UndoReport): void }): ReactNode {
  const [force, setForce] = useState(false);
  const plan = usePlan(asked, force);
  const action = useAction();
  const rewinds = asked.kind === "rewind";
  const report = plan?.report;
  const failure = action.failure ?? plan?.failure;
  const ready = report && plan.force === force && (rewinds || report.restored.length > 0) && !action.busy;

  const confirm = (): Promise<void> => action.run(async () => onDone(await carryOut(asked, force)));
  const actions = (
    <>
      <Button size="large" onClick={close}>
        {text.cancel}
      </Button>
      <Button size="large" variant="primary" disabled={!ready} onClick={confirm}>
        {rewinds ? text.confirmRewind : text.confirmUndo}
      </Button>
    </>
  );
  return (
    <Dialog title={text[asked.kind]} size="medium" actions={actions} onClose={close}>
      <div className="undo-preview" aria-busy={!plan}>
        <p>{rewinds ? text.rewindNote : text.undoNote}</p>
        {failure && <Problem failure={failure} />}
        {report && <Report report={report} heading={text.toRestore} />}
        {(force || report?.conflicts.some(({ why }) => !BEYOND_FORCE.includes(why))) && (
          <label>
            <input type="checkbox" checked={force} onChange={(event) => setForce(event.target.checked)} />
            {text.force}
          </label>
        )}
      </div>
    </Dialog>
  );
}
