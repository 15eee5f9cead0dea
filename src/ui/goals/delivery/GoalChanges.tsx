import { FileDiff, FolderInput, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FolderChange, GoalStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { attempt } from "../../app/toasts.ts";
import { Button } from "../../kit/Button.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { FileRows } from "../evidence/ChangedFiles.tsx";
import { GoalDiffs } from "../evidence/GoalDiffs.tsx";
import { text as evidenceText } from "../evidence/strings.ts";
import { FormDialog } from "../forms/FormDialog.tsx";
import { text } from "./strings.ts";

type Preview = FolderChange & { verb: "apply" | "undo" };

/** The goal's whole change, where it now is, and the ways to read it, apply it and take it back. */
export function GoalChanges({ status }: { status: GoalStatus }): ReactNode {
  const { id: goal, delivery, in_place, undelivered } = status;
  const { data: changes = [], failure } = useEngineQuery("goal/changes", { goal });
  const [paths, setPaths] = useState<string[]>();
  const [preview, setPreview] = useState<Preview>();
  if (changes.length === 0) return failure && <Problem failure={failure} />;

  async function ask(verb: Preview["verb"]): Promise<void> {
    setPreview({ verb, ...(await api[`goal/${verb}`]({ goal, preview: true })) });
  }

  const isUndone = delivery?.state === "undone" && delivery.turns !== "some";
  const isInFolder = !isUndone && (in_place !== undefined || delivery?.state === "applied");
  return (
    <section className="goal-section" aria-label={evidenceText.files}>
      <header>
        <h2>{evidenceText.files}</h2>
      </header>
      <p className="meta">{whereItIs(status)}</p>
      {!isUndone && <FileRows files={changes} onOpen={(path) => setPaths([path])} />}
      <div className="goal-buttons goal-change-actions">
        <Button icon={FileDiff} onClick={() => setPaths(changes.map(({ path }) => path))}>
          {text.diff}
        </Button>
        {undelivered && (
          <Button icon={FolderInput} onClick={() => attempt(ask("apply"))}>
            {text.apply}
          </Button>
        )}
        {isInFolder && (
          <Button icon={Undo2} onClick={() => attempt(ask("undo"))}>
            {text.undo}
          </Button>
        )}
      </div>
      {paths && <GoalDiffs goal={goal} files={paths.map((path) => ({ path }))} onClose={() => setPaths(undefined)} />}
      {preview && <ConfirmWrite goal={goal} preview={preview} onClose={() => setPreview(undefined)} />}
    </section>
  );
}

function whereItIs({ delivery, undelivered, in_place }: GoalStatus): string {
  if (!delivery || delivery.turns === "some") return in_place ? text.applied : text.waiting;
  const { state, branch } = delivery;
  if (state === "branch") return text.branch(branch ?? "");
  const place = state === "applied" && undelivered ? text.waiting : text[state];
  return branch ? `${place} ${text.commits(branch)}` : place;
}

function ConfirmWrite({ goal, preview, onClose }: { goal: string; preview: Preview; onClose(): void }): ReactNode {
  const { verb, changed, conflicts } = preview;
  return (
    <FormDialog
      title={text[`${verb}Title`]}
      action={text[verb]}
      onSubmit={() => api[`goal/${verb}`]({ goal })}
      onClose={onClose}
    >
      <p>{text[`${verb}Note`]}</p>
      {changed.length > 0 ? <FileRows files={changed} /> : <p>{text.nothing}</p>}
      {conflicts.length > 0 && (
        <div>
          <p className="tone-needs-you">{text.conflicts}</p>
          <FileRows files={conflicts.map((path) => ({ path, change: "edited" }))} />
        </div>
      )}
    </FormDialog>
  );
}
