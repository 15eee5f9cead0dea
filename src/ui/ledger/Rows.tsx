import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  type UIEvent,
  useEffect,
  useLayoutEffect,
  useRef,
} from "react";
import type { LedgerKind } from "../../protocol/index.ts";
import { formatCompact, formatDateTime, formatTime } from "../i18n/format.ts";
import { KEY_STEPS } from "../kit/keys.ts";
import { IdLink } from "./IdLink.tsx";
import { type Line, useLines } from "./lines.ts";
import { idOfLine } from "./place.ts";
import { tabNames, text } from "./strings.ts";
import { summaryOf } from "./summary.ts";

const ROW_PX = 28;
const NEAR_END_PX = 24;

type RowList = {
  scroller: RefObject<HTMLDivElement | null>;
  list: Virtualizer<HTMLDivElement, Element>;
  onScroll(event: UIEvent): void;
};

/** A list of `total` rows that keeps the chosen one in sight, or else its end until the reader scrolls up. */
function useRowList(total: number, chosen: number | undefined): RowList {
  const scroller = useRef<HTMLDivElement>(null);
  const reader = useRef({ following: chosen === undefined, top: 0 });
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    initialOffset: () => ((chosen ?? total) - 1) * ROW_PX,
    overscan: 10,
    paddingEnd: 8,
  });

  const height = list.getTotalSize();
  useLayoutEffect(() => {
    if (reader.current.following && chosen === undefined) scroller.current?.scrollTo({ top: height });
  }, [height, chosen]);

  const hasShown = useRef(false);
  useEffect(() => {
    const isNear = hasShown.current && list.getVirtualItems().some(({ index }) => index + 1 === chosen);
    hasShown.current = true;
    if (chosen === undefined) return;
    reader.current.following = false;
    // Far rows go to the middle, since the turn headings above them grow as they load.
    list.scrollToIndex(chosen - 1, { align: isNear ? "auto" : "center" });
  }, [list, chosen]);

  function onScroll({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }: UIEvent): void {
    const isAtEnd = scrollHeight - top - clientHeight <= NEAR_END_PX;
    reader.current = { top, following: isAtEnd || (reader.current.following && top >= reader.current.top) };
  }

  return { scroller, list, onScroll };
}

type RowsProps = { ledger: LedgerKind; total: number; chosen?: number; onChoose(line: number): void };

/** A virtual list of a ledger's lines. Only those in view are loaded and rendered. */
export function Rows({ ledger, total, chosen, onChoose }: RowsProps): ReactNode {
  const { scroller, list, onScroll } = useRowList(total, chosen);
  const rows = list.getVirtualItems();
  const lineAt = useLines(ledger, rows[0]?.index ?? Math.min(total, chosen ?? total) - 1, total);

  // Takes over the focus, which the ledger view held while the list was loading.
  useEffect(() => {
    if (document.activeElement?.matches(".ledger-body")) scroller.current?.focus();
  }, [scroller]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    onChoose(Math.max(1, Math.min(total, (chosen ?? total + 1) + step)));
  }

  return (
    <div
      ref={scroller}
      className="ledger-rows"
      role="tree"
      tabIndex={0}
      aria-label={tabNames[ledger]}
      aria-activedescendant={chosen ? `line-${chosen}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <div key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
            <TurnHeading line={lineAt(index + 1)} before={lineAt(index)} first={index === 0} />
            {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys */}
            <div
              id={`line-${index + 1}`}
              className="list-row ledger-row"
              role="treeitem"
              tabIndex={-1}
              aria-selected={index + 1 === chosen}
              aria-posinset={index + 1}
              aria-setsize={total}
              onClick={() => {
                scroller.current?.focus();
                onChoose(index + 1);
              }}
            >
              <span className="ledger-id">{idOfLine(ledger, index + 1)}</span>
              <Cells line={lineAt(index + 1)} />
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}

function turnOf(line: Line): string | undefined {
  return typeof line === "object" && "turn_id" in line ? line.turn_id : undefined;
}

function TurnHeading({ line, before, first }: { line: Line; before: Line; first: boolean }): ReactNode {
  const turn = turnOf(line);
  const begins = first || (typeof before === "object" && turnOf(before) !== turn);
  if (typeof line !== "object" || !turn || !begins) return null;
  return (
    <div className="ledger-turn meta">
      <strong>{text.turn}</strong>
      <IdLink id={turn} tabIndex={-1} />
      <span className="ledger-rule" />
      <time>{formatDateTime(line.at)}</time>
    </div>
  );
}

function Cells({ line }: { line: Line }): ReactNode {
  if (!line) return null;
  if (line === "damaged") return <span className="truncate tone-failed">{text.damagedRow}</span>;
  const { kind, gist, chars, stress } = summaryOf(line);
  return (
    <>
      <time className="ledger-time meta">{formatTime(line.at)}</time>
      <span className="ledger-kind truncate" data-stress={stress}>
        {kind}
      </span>
      <span className="ledger-gist truncate" data-stress={stress}>
        {gist}
      </span>
      {chars !== undefined && (
        <span className="ledger-size meta" title={text.characters(chars)}>
          {formatCompact(chars)}
        </span>
      )}
    </>
  );
}
