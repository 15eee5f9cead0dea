import type { ReactNode } from "react";
import type { GoalStatus } from "../../protocol/index.ts";
import { formatCompact, formatCost, formatCount, formatMoney } from "../i18n/format.ts";
import { Literal } from "../kit/Literal.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { nextStepOf } from "./state-strings.ts";
import { text } from "./strings.ts";

const LIMITS = ["attempts", "tokens", "minutes"] as const;
/** An objective that the header may cut short. */
const BEYOND_THE_HEADER = /\n|.{30}/;

/** What happens next, and how much there is left to spend. */
export function Meters({ status }: { status: GoalStatus }): ReactNode {
  const { todos, check, budget, used, quota, cost } = status;
  const { data: terms } = useEngineQuery("goal/terms", { goal: status.id });
  const running = todos.filter(({ status }) => status === "running");
  return (
    <section className="goal-summary" aria-label={text.summary}>
      <p>{running.length > 1 ? text.atWork(running.length) : nextStepOf(status)}</p>
      {running.length === 1 && <p className="meta truncate">{running[0]?.text}</p>}
      {BEYOND_THE_HEADER.test(status.objective) && <p className="goal-objective">{status.objective}</p>}
      {terms && (
        <p className="meta">
          {text.folder}{" "}
          <code>
            <Literal>{terms.workspace}</Literal>
          </code>
        </p>
      )}
      {check && (
        <p className="meta">
          {text.goalCheck}{" "}
          <code>
            <Literal>{check}</Literal>
          </code>
        </p>
      )}
      {cost && (
        <p className="meta">
          {text.cost(formatCost(cost))}
          {budget.cost && ` / ${formatMoney(budget.cost, cost.currency)}`}
        </p>
      )}
      <div className="goal-meters">
        {LIMITS.map((limit) => (
          <Meter key={limit} name={text[limit]} hint={text.budgetHint} used={used[limit]} most={budget[limit]} />
        ))}
        <Meter name={text.quota(quota.window_hours)} hint={text.quotaHint} used={quota.spent} most={quota.slots} />
      </div>
    </section>
  );
}

function formatAmount(amount: number): string {
  return amount < 10_000 ? formatCount(Math.round(amount)) : formatCompact(amount);
}

function Meter({ name, hint, used, most }: { name: string; hint: string; used: number; most: number }): ReactNode {
  return (
    <label className={used >= most ? "tone-needs-you" : ""} title={hint}>
      <span className="meta">{name}</span>
      <span>
        {formatAmount(used)} <span className="meta">/ {formatAmount(most)}</span>
      </span>
      <progress value={used} max={most} />
    </label>
  );
}
