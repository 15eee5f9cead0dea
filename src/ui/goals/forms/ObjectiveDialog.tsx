import type { ReactNode } from "react";
import type { GoalStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { useForm } from "./form.ts";
import { text } from "./strings.ts";

export function ObjectiveDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { typed, bind } = useForm({ objective: status.objective });
  return (
    <FormDialog
      title={goalText.changeObjective}
      action={text.save}
      valid={typed.objective.trim() !== ""}
      onSubmit={() => api["goal/set_objective"]({ goal: status.id, ...typed })}
      onClose={onClose}
    >
      <Field label={text.objective} hint={text.objectiveHint}>
        <Lines className="goal-long" {...bind("objective")} />
      </Field>
    </FormDialog>
  );
}
