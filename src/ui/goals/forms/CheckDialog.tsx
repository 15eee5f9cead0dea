import type { ReactNode } from "react";
import type { GoalStatus } from "../../../protocol/goals.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { NumberField, parseSpan } from "./NumberField.tsx";
import { text } from "./strings.ts";
import { useTyped } from "./typed.ts";

export function CheckDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { typed, bind } = useTyped({ check: status.check ?? "", minutes: String(status.check_minutes) });
  const check_minutes = parseSpan(typed.minutes);

  function save(): Promise<unknown> {
    // The time limit alone can be changed while an attempt is under way.
    const line = typed.check.trim();
    const check = line === (status.check ?? "") ? undefined : line || null;
    return api["goal/set_check"]({ goal: status.id, check, check_minutes });
  }

  const valid = check_minutes !== undefined;
  return (
    <FormDialog title={goalText.changeCheck} action={text.save} valid={valid} onSubmit={save} onClose={onClose}>
      <Field label={text.check} hint={text.checkHint}>
        <Lines className="mono goal-short" {...bind("check")} />
      </Field>
      <NumberField label={text.checkMinutes} hint={text.checkMinutesHint} {...bind("minutes")} />
    </FormDialog>
  );
}
