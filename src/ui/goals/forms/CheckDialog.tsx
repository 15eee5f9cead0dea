import type { ReactNode } from "react";
import type { GoalStatus } from "../../../protocol/goals.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { text } from "./strings.ts";
import { useTyped } from "./typed.ts";

export function CheckDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { typed, bind } = useTyped({ check: status.check ?? "" });
  const save = (): Promise<unknown> => api["goal/set_check"]({ goal: status.id, check: typed.check.trim() || null });
  return (
    <FormDialog title={goalText.changeCheck} action={text.save} onSubmit={save} onClose={onClose}>
      <Field label={text.check} hint={text.checkHint}>
        <Lines className="mono goal-scope" {...bind("check")} />
      </Field>
    </FormDialog>
  );
}
