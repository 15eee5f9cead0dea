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

const BEYOND_FORCE: ConflictCause[] = ["unsaved", "last_copy", "blocked", "failed"];

type Plan = { force: boolean; report?: UndoReport; failure?: FailureReport };

function close(): void {
  undoing.set(undefined);
}

export function UndoDialog(): ReactNode {
  const asked = useStore(undoing);
  return asked && <Steps key={JSON.stringify(asked)} asked={asked} />;
}

/** The preview, and then what came of it. They share one dialog and one main button, so the focus stays put. */
function Steps({ asked }: { asked: Undoing }): ReactNode {
  const [force, setForce] = useState(false);
  const [outcome, setOutcome] = useState<UndoReport>();
  const plan = usePlan(asked, force);
  const action = useAction();
  const rewinds = asked.kind === "rewind";
  const ready = plan?.report && plan.force === force && (rewinds || plan.report.restored.length > 0);
  const undoId = outcome?.undo_id;

  function confirm(): void {
    if (!action.busy) void action.run(async () => setOutcome(await carryOut(asked, force)));
  }

  const actions = (
    <>
      {!outcome && (
        <Button size="large" onClick={close}>
          {text.cancel}
        </Button>
      )}
      {undoId && (
        <Button size="large" onClick={() => undoing.set({ kind: "undoUndo", session: asked.session, turn_id: undoId })}>
          {text.undoUndo}
        </Button>
      )}
      <Button
        size="large"
        variant="primary"
        disabled={!ready}
        aria-busy={action.busy}
        onClick={outcome ? close : confirm}
      >
        {outcome ? text.done : text[rewinds ? "confirmRewind" : "confirmUndo"]}
      </Button>
    </>
  );
  return (
    <Dialog title={text[asked.kind]} size="medium" actions={actions} onClose={close}>
      <div className="undo-preview" aria-live="polite" aria-busy={!plan}>
        {action.failure && <Problem failure={action.failure} />}
        {outcome ? (
          <Report report={outcome} heading={text.restored} />
        ) : (
          <Preview note={rewinds ? text.rewindNote : text.undoNote} plan={plan} force={force} onForce={setForce} />
        )}
      </div>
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

type PreviewProps = { note: string; plan?: Plan; force: boolean; onForce(force: boolean): void };

function Preview({ note, plan, force, onForce }: PreviewProps): ReactNode {
  const canForce = force || plan?.report?.conflicts.some(({ why }) => !BEYOND_FORCE.includes(why));
  return (
    <>
      <p>{note}</p>
      {plan?.failure && <Problem failure={plan.failure} />}
      {plan?.report && <Report report={plan.report} heading={text.toRestore} />}
      {canForce && (
        <label>
          <input type="checkbox" checked={force} onChange={(event) => onForce(event.target.checked)} />
          {text.force}
        </label>
      )}
    </>
  );
}
