import { type ReactNode, useState } from "react";
import { isPartial, type PathChange, type UndoReport, yieldsToForce } from "../../protocol/index.ts";
import { useAction } from "../app/calls.ts";
import { Button } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useStore } from "../store.ts";
import { Meanwhile, offeredBy } from "./Meanwhile.tsx";
import { Report } from "./Report.tsx";
import { text } from "./strings.ts";
import { applyUndo, type Choices, type Preview, type UndoRequest, undoing, usePreview } from "./undoing.ts";

function close(): void {
  undoing.set(undefined);
}

export function UndoDialog(): ReactNode {
  const request = useStore(undoing);
  return request && <Steps key={JSON.stringify(request)} request={request} />;
}

/** The preview, and then what came of it. They share one dialog and one main button, so the focus stays put. */
function Steps({ request }: { request: UndoRequest }): ReactNode {
  const [choices, setChoices] = useState<Choices>({ force: false, include: [] });
  const [outcome, setOutcome] = useState<UndoReport>();
  const preview = usePreview(request, choices);
  // Kept from the first preview, so that a file stays in this list once it is chosen.
  const [offered, setOffered] = useState<PathChange[]>();
  if (preview.report && !offered) setOffered(offeredBy(preview.report));
  const action = useAction();
  const rewinds = request.kind === "rewind";
  const ready = preview.report && preview.isCurrent && (rewinds || isWorthDoing(preview.report));
  const undoId = outcome?.undo_id;

  function confirm(): void {
    if (!action.busy) void action.run(async () => setOutcome(await applyUndo(request, choices)));
  }

  const actions = (
    <>
      {!outcome && (
        <Button size="large" onClick={close}>
          {text.cancel}
        </Button>
      )}
      {undoId && (
        <Button
          size="large"
          onClick={() => undoing.set({ kind: "undoUndo", session: request.session, turn_id: undoId })}
        >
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
    <Dialog title={text[request.kind]} size="medium" actions={actions} onClose={close}>
      <div className="undo-preview" aria-live="polite" aria-busy={!preview.report && !preview.failure}>
        {action.failure && <Problem failure={action.failure} />}
        {outcome && isPartial(outcome) && <p className="tone-needs-you">{text.partly}</p>}
        {outcome ? (
          <Report report={outcome} done />
        ) : (
          <PreviewStep
            note={rewinds ? text.rewindNote : text.undoNote}
            preview={preview}
            offered={offered ?? []}
            choices={choices}
            onChoose={setChoices}
          />
        )}
      </div>
    </Dialog>
  );
}

/** An undo with nothing left to restore is still offered, because it records the turn as undone. */
function isWorthDoing(report: UndoReport): boolean {
  const { restored, repository } = report;
  return restored.length > 0 || (repository !== undefined && !repository.kept) || !isPartial(report);
}

type PreviewProps = {
  note: string;
  preview: Preview;
  offered: PathChange[];
  choices: Choices;
  onChoose(choices: Choices): void;
};

function PreviewStep({ note, preview, offered, choices, onChoose }: PreviewProps): ReactNode {
  const { force, include } = choices;
  const canForce = force || preview.report?.conflicts.some(({ why }) => yieldsToForce(why));
  return (
    <>
      <p>{note}</p>
      {preview.failure && <Problem failure={preview.failure} />}
      {preview.report && (
        <Report report={preview.report}>
          <Meanwhile offered={offered} include={include} onChoose={(next) => onChoose({ force, include: next })} />
        </Report>
      )}
      {canForce && (
        <label>
          <input type="checkbox" checked={force} onChange={() => onChoose({ force: !force, include })} />
          {text.force}
        </label>
      )}
    </>
  );
}
