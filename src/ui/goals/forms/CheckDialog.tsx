import type { ReactNode } from "react";
import type { GoalStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { useForm } from "./form.ts";
import { NumberField, parseDuration } from "./NumberField.tsx";
import { text } from "./strings.ts";

export function CheckDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { typed, bind } = useForm({ check: status.check ?? "", minutes: String(status.check_minutes) });
  const check_minutes = parseDuration(typed.minutes);

  function save(): Promise<unknown> {
    // An unchanged check is not sent, because during an attempt the engine accepts only a new time limit.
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
