import type { ReactNode } from "react";
import type { GoalStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { formatCost, formatCount } from "../../i18n/format.ts";
import { parseCount } from "../../settings/numbers.ts";
import { text as goalText } from "../strings.ts";
import { FormDialog } from "./FormDialog.tsx";
import { useForm } from "./form.ts";
import { isDurationOrEmpty, NumberField, parseDuration } from "./NumberField.tsx";
import { text } from "./strings.ts";

export function BudgetDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { id: goal, budget, used, quota } = status;
  const { typed, bind } = useForm({
    attempts: formatCount(budget.attempts),
    tokens: formatCount(budget.tokens),
    minutes: String(budget.minutes),
    cost: String(budget.cost ?? ""),
    slots: formatCount(quota.slots),
    window_hours: String(quota.window_hours),
  });
  const limits = {
    attempts: parseCount(typed.attempts),
    tokens: parseCount(typed.tokens),
    minutes: parseDuration(typed.minutes),
    slots: parseCount(typed.slots),
    window_hours: parseDuration(typed.window_hours),
  };
  const usedUp = (amount: number): string => text.used(formatCount(Math.round(amount)));
  return (
    <FormDialog
      title={goalText.changeBudget}
      action={text.save}
      valid={Object.values(limits).every(Boolean) && isDurationOrEmpty(typed.cost)}
      onSubmit={() => api["goal/budget"]({ goal, ...limits, cost: parseDuration(typed.cost) ?? null })}
      onClose={onClose}
    >
      <p>{text.budgetWhy}</p>
      <div className="goal-form-row">
        <NumberField whole label={goalText.attempts} hint={usedUp(used.attempts)} {...bind("attempts")} />
        <NumberField whole label={goalText.tokens} hint={usedUp(used.tokens)} {...bind("tokens")} />
        <NumberField label={goalText.minutes} hint={usedUp(used.minutes)} {...bind("minutes")} />
      </div>
      <NumberField
        label={text.maxCost}
        hint={status.cost ? text.used(formatCost(status.cost)) : text.maxCostHint}
        placeholder={text.noLimit}
        {...bind("cost")}
      />
      <p>{text.quotaWhy}</p>
      <div className="goal-form-row">
        <NumberField whole label={text.slots} hint={usedUp(quota.spent)} {...bind("slots")} />
        <NumberField label={text.windowHours} {...bind("window_hours")} />
      </div>
    </FormDialog>
  );
}
