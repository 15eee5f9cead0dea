import type { ReactNode } from "react";
import { text as goalText } from "../goals/strings.ts";
import { formatCount, formatMoney } from "../i18n/format.ts";
import { useList } from "../query/hooks.ts";
import { text } from "./strings.ts";

const LIMITS = ["attempts", "tokens", "minutes"] as const;

/** Each limit that was reached, and what a yes raises it to. */
export function BudgetSpent({ goal }: { goal: string }): ReactNode {
  const summary = useList("goal/list", (all) => all.find(({ id }) => id === goal));
  if (!summary) return null;
  const { used, budget, cost } = summary;
  const money = (amount: number): string => (cost ? formatMoney(amount, cost.currency) : amount.toFixed(2));
  const lines = LIMITS.filter((limit) => used[limit] >= budget[limit]).map((limit) => {
    const [spent, most] = [Math.ceil(used[limit]), budget[limit]];
    return (
      <p key={limit}>{text.spent(goalText[limit], formatCount(spent), formatCount(most), formatCount(most + spent))}</p>
    );
  });
  if (budget.cost && used.cost && used.cost >= budget.cost) {
    const raised = money(budget.cost + used.cost);
    lines.push(<p key="cost">{text.spent(goalText.money, money(used.cost), money(budget.cost), raised)}</p>);
  }
  return lines;
}
