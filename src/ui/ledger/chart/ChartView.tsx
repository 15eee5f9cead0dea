import { ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Chart } from "../../../protocol/index.ts";
import { lineOf } from "../../../protocol/index.ts";
import { formatCost, formatDateTime } from "../../i18n/format.ts";
import { IconButton } from "../../kit/Button.tsx";
import { Empty } from "../../kit/Empty.tsx";
import { KEY_STEPS, pressed } from "../../kit/keys.ts";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { Inspector } from "../Inspector.tsx";
import { idOfLine, useViewer } from "../place.ts";
import { text as ledgerText } from "../strings.ts";
import { Plots } from "./Plots.tsx";
import { indexAt, xOf } from "./plot.ts";
import { text } from "./strings.ts";
import "./chart.css";

const STEPS: Record<string, number> = { ...KEY_STEPS, ArrowLeft: -1, ArrowRight: 1 };

/** `id` is the request that is open. */
type Choice = { id?: string; onSelect(id?: string): void };

/** The size and cost of every request, and beside them the chosen one. */
export function ChartView({ id, onSelect }: Choice): ReactNode {
  const { session, thread } = useViewer();
  const { data: chart, failure } = useEngineQuery("ledger/chart", { session, thread });
  if (failure) return <Problem failure={failure} />;
  if (!chart) return null;
  const last = chart.points.at(-1);
  if (!last) return <Empty>{text.none}</Empty>;

  const choose = (line?: number): void => onSelect(line === undefined ? undefined : idOfLine("context", line));
  return (
    <div className="ledger-log">
      <Graph chart={chart} id={id} onSelect={onSelect} />
      {id && <Inspector ledger="context" line={lineOf(id)} total={lineOf(last.id)} onChoose={choose} />}
    </div>
  );
}

function Graph({ chart, id, onSelect }: Choice & { chart: Chart }): ReactNode {
  const { points, cost } = chart;
  const slider = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number>();
  // Where the keys have taken the cursor. It follows the open request, and until there is one keeps to the latest.
  const [cursor, setCursor] = useState<{ index: number; id?: string }>();
  const opened = points.findIndex((point) => point.id === id);
  if (cursor && cursor.id !== id) setCursor({ index: opened < 0 ? cursor.index : opened, id });
  if (!cursor && opened >= 0) setCursor({ index: opened, id });
  const index = Math.min(hovered ?? cursor?.index ?? Infinity, points.length - 1);
  const point = points[index];
  const previousCut = points.findLast(({ cut }, at) => cut && at < index);
  const nextCut = points.find(({ cut }, at) => cut && at > index);

  useEffect(() => slider.current?.focus(), []);
  if (!point) return null;

  function indexUnder({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return indexAt((clientX - left) / width, points.length);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step) setCursor({ index: Math.max(0, Math.min(points.length - 1, index + step)), id });
    else if (pressed(event, "Enter") || pressed(event, " ")) onSelect(point?.id);
    else return;
    event.preventDefault();
    setHovered(undefined);
  }

  const title = text.request(index + 1, points.length);
  const facts = [
    formatDateTime(point.at),
    ledgerText.characters(point.chars),
    cost && text.spent(formatCost({ ...cost, amount: point.spent })),
    point.cut && text.wasCut,
  ]
    .filter(Boolean)
    .join(" · ");

  return (
    <div className="chart">
      <header>
        <h2 className="truncate spacer">{title}</h2>
        <IconButton
          icon={ChevronLeft}
          label={text.previousCut}
          disabled={!previousCut}
          onClick={() => onSelect(previousCut?.id)}
        />
        <IconButton
          icon={ChevronRight}
          label={text.nextCut}
          disabled={!nextCut}
          onClick={() => onSelect(nextCut?.id)}
        />
        <p className="meta">{facts}</p>
      </header>
      <div className="chart-plots">
        <Plots chart={chart} />
        <div
          ref={slider}
          role="slider"
          tabIndex={0}
          aria-label={text.requests}
          aria-description={text.howTo}
          aria-valuemin={1}
          aria-valuemax={points.length}
          aria-valuenow={index + 1}
          aria-valuetext={`${title} · ${facts}`}
          onPointerMove={(event) => setHovered(indexUnder(event))}
          onPointerLeave={() => setHovered(undefined)}
          onClick={(event) => onSelect(points[indexUnder(event)]?.id)}
          onKeyDown={onKeyDown}
        >
          <div className="chart-cursor" style={{ left: `${100 * xOf(index, points.length)}%` }} />
        </div>
      </div>
      <p className="meta">{cost ? text.howTo : `${text.noPrice} ${text.howTo}`}</p>
    </div>
  );
}
