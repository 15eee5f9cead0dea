import type { ReactNode } from "react";
import type { GoalSummary } from "../../../protocol/goals.ts";
import { api } from "../../api.ts";
import { formatCount } from "../../i18n/format.ts";
import { Field, Input } from "../../kit/Field.tsx";
import { parseCount } from "../../settings/numbers.ts";
import { text as settingsText } from "../../settings/strings.ts";
import { LIMITS } from "../Meters.tsx";
import { text as goalText } from "../strings.ts";
import { FormDialog } from "./FormDialog.tsx";
import { text } from "./strings.ts";
import { useTyped } from "./typed.ts";

export function BudgetDialog({
  goal: { id, budget, used },
  onClose,
}: {
  goal: GoalSummary;
  onClose(): void;
}): ReactNode {
  const whole = (amount: number): string => formatCount(Math.ceil(amount));
  const { typed, bind } = useTyped({
    attempts: whole(budget.attempts),
    tokens: whole(budget.tokens),
    minutes: whole(budget.minutes),
  });
  const limits = Object.fromEntries(LIMITS.map((limit) => [limit, parseCount(typed[limit])]));
  const save = (): Promise<unknown> => api["goal/budget"]({ goal: id, ...limits });
  return (
    <FormDialog
      title={goalText.changeBudget}
      action={text.save}
      valid={Object.values(limits).every(Boolean)}
      onSubmit={save}
      onClose={onClose}
    >
      <p>{text.budgetWhy}</p>
      <div className="goal-form-row">
        {LIMITS.map((limit) => (
          <Field
            key={limit}
            label={goalText[limit]}
            hint={text.used(whole(used[limit]))}
            error={limits[limit] ? undefined : settingsText.notACount}
          >
            <Input inputMode="numeric" {...bind(limit)} />
          </Field>
        ))}
      </div>
    </FormDialog>
  );
}
