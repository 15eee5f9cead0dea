import { memo, type ReactNode } from "react";
import type { Chart } from "../../../protocol/index.ts";
import { formatCompact, formatDateTime, formatMoney } from "../../i18n/format.ts";
import { ceilingOf, stepsOf, ticksOf } from "./plot.ts";
import { text } from "./strings.ts";

/** All that stays as it is while the cursor moves. */
export const Plots = memo(function Plots({ chart: { points, cost } }: { chart: Chart }): ReactNode {
  const sizes = points.map(({ chars }) => chars);
  const budgets = points.map(({ budget = 0 }) => budget);
  const spent = points.map((point) => point.spent);
  const cuts = points.flatMap(({ cut }, index) => (cut ? [index] : []));
  // A budget that is far off would flatten the sizes, so the axis reaches it only once they come near.
  const reach = 4 * ceilingOf(sizes);
  const most = ceilingOf([...sizes, ...budgets.filter((budget) => budget <= reach)].map((size) => size * 1.08));
  const dearest = ceilingOf(spent);
  const times = [points[0], points.at(-1)].map((point) => point && formatDateTime(point.at));

  return (
    <>
      <h3>
        <span className="spacer">{text.context}</span>
        {budgets.some((budget) => budget > 0 && budget <= most) && (
          <span className="meta chart-key chart-budget">{text.budget}</span>
        )}
        <span className="meta chart-key chart-cuts">{text.cuts(cuts.length)}</span>
      </h3>
      <Plot values={sizes} ceiling={most} format={formatCompact} className="chart-sizes">
        <path className="chart-budget" d={stepsOf(budgets, most)} />
        <path className="chart-cuts" d={ticksOf(cuts, points.length)} />
      </Plot>
      {cost && (
        <>
          <h3>{text.cost}</h3>
          <Plot
            values={spent}
            ceiling={dearest}
            format={(sum) => formatMoney(sum, cost.currency)}
            className="chart-costs"
          />
        </>
      )}
      <div className="meta chart-times">
        <time>{times[0]}</time>
        <time>{times[1]}</time>
      </div>
    </>
  );
});

type PlotProps = {
  values: number[];
  ceiling: number;
  format(value: number): string;
  className: string;
  children?: ReactNode;
};

function Plot({ values, ceiling, format, className, children }: PlotProps): ReactNode {
  const line = stepsOf(values, ceiling);
  return (
    <div className={`chart-plot ${className}`}>
      <div className="meta chart-axis">
        {[ceiling, ceiling / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <path className="chart-grid" d="M0 0H1M0 0.5H1M0 1H1" />
        <path className="chart-area" d={`${line}V1H0Z`} />
        <path d={line} />
        {children}
      </svg>
    </div>
  );
}
