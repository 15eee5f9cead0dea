import { UnfoldVertical } from "lucide-react";
import { Fragment, type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { DiffText, useColours } from "./DiffText.tsx";
import { type Bar, type Row, sideBySide, withBars } from "./diff-rows.ts";
import { type DiffLine, linesOfPatch } from "./patch.ts";
import { text } from "./strings.ts";
import "./diff.css";

const ROWS_A_CHUNK = 100;
const ROW_PX = 20;
export const SIGNS = { added: "+", removed: "−", same: "", raw: "" };

/** One file's unified diff. `path` gives its language. */
export function Diff({ diff, path }: { diff: string; path?: string }): ReactNode {
  const lines = useMemo(() => linesOfPatch(diff), [diff]);
  return <DiffLines lines={lines} path={path} />;
}

type DiffLinesProps = {
  lines: DiffLine[];
  path?: string;
  /** The lines are a document's text. */
  prose?: boolean;
  split?: boolean;
  /** What comes under a line, by its index. */
  notes?: ReadonlyMap<number, ReactNode>;
  /** The indexes of the lines that stand out. */
  chosen?: ReadonlySet<number>;
  /** The hunks that no longer hold. */
  faded?: number[];
  /** In place of a line's plain number. */
  renderNumber?(line: DiffLine, number: number | undefined): ReactNode;
  /** What ends the bar above a hunk. */
  renderAction?(hunk: number): ReactNode;
};

/** Draws every diff: in one column or two, with unchanged lines folded. */
export function DiffLines(props: DiffLinesProps): ReactNode {
  const { lines, path, prose, split, notes, chosen, faded, renderNumber, renderAction } = props;
  const box = useRef<HTMLDivElement>(null);
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const colours = useColours(lines, prose ? undefined : path);
  const wanted = [...unfolded, ...(notes?.keys() ?? [])].join();
  const rows = useMemo(() => {
    const items = withBars(lines, new Set(wanted ? wanted.split(",").map(Number) : []));
    return split ? sideBySide(items) : items;
  }, [lines, wanted, split]);

  function unfold(fold: number): void {
    setUnfolded([...unfolded, fold]);
    box.current?.focus({ preventScroll: true });
  }

  function cell(line: DiffLine | undefined, number: number | undefined, isEcho = false): ReactNode {
    if (!line) return <div className="diff-absent" />;
    return (
      <div
        className={`diff-line diff-${line.kind}`}
        data-chosen={chosen?.has(line.index) || undefined}
        data-faded={faded?.includes(line.hunk ?? -1) || undefined}
      >
        {renderNumber && !isEcho ? renderNumber(line, number) : <span className="diff-number">{number}</span>}
        <span className="diff-sign">{SIGNS[line.kind]}</span>
        <DiffText line={line} tokens={colours[line.index]} prose={prose} />
      </div>
    );
  }

  function draw(row: Row, at: number): ReactNode {
    if (row.kind === "bar") {
      const action = row.hunk === undefined ? undefined : renderAction?.(row.hunk);
      return <BarRow key={`bar ${row.hunk}`} bar={row} isFirst={at === 0} action={action} onUnfold={unfold} />;
    }
    const own = row.kind === "pair" ? [...new Set([row.left, row.right])] : [row];
    return (
      <Fragment key={own.find(Boolean)?.index}>
        {row.kind === "pair" ? (
          <div className="diff-pair">
            {cell(row.left, row.left?.old, row.left === row.right)}
            {cell(row.right, row.right?.next)}
          </div>
        ) : (
          cell(row, row.next ?? row.old)
        )}
        {own.map(
          (line) =>
            line &&
            notes?.has(line.index) && (
              <div key={line.index} className={split && line.next ? "diff-under-right" : undefined}>
                {notes.get(line.index)}
              </div>
            ),
        )}
      </Fragment>
    );
  }

  const starts = Array.from({ length: Math.ceil(rows.length / ROWS_A_CHUNK) }, (_, index) => index * ROWS_A_CHUNK);
  return (
    <div ref={box} className={prose ? "diff diff-prose" : "diff"} tabIndex={-1} onPointerDown={noteColumn}>
      {starts.map((start) => (
        <Chunk key={start} isFirst={start === 0} rows={rows.slice(start, start + ROWS_A_CHUNK)}>
          {(row, at) => draw(row, start + at)}
        </Chunk>
      ))}
    </div>
  );
}

function noteColumn({ currentTarget: diff, clientX }: PointerEvent<HTMLElement>): void {
  const { left, width } = diff.getBoundingClientRect();
  diff.dataset.column = clientX < left + width / 2 ? "left" : "right";
}

type ChunkProps = { rows: Row[]; isFirst: boolean; children(row: Row, at: number): ReactNode };

/** Keeps room for its rows until they are about to come into sight, in whatever box scrolls them. */
function Chunk({ rows, isFirst, children }: ChunkProps): ReactNode {
  const room = useRef<HTMLDivElement>(null);
  const [isDrawn, setDrawn] = useState(isFirst);
  useEffect(() => {
    const options = { rootMargin: "100%", scrollMargin: "100%" };
    const observer = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && setDrawn(true),
      options,
    );
    if (room.current) observer.observe(room.current);
    return () => observer.disconnect();
  }, []);
  return isDrawn ? rows.map(children) : <div ref={room} style={{ height: rows.length * ROW_PX }} />;
}

type BarProps = { bar: Bar; isFirst: boolean; action: ReactNode; onUnfold(fold: number): void };

function BarRow({ bar: { hidden, fold }, isFirst, action, onUnfold }: BarProps): ReactNode {
  if (!action && fold === undefined && (isFirst || hidden <= 0)) return null;
  return (
    <div className="diff-bar meta">
      {fold === undefined ? (
        <span>{hidden > 0 && text.unchanged(hidden)}</span>
      ) : (
        <button type="button" className="diff-fold" onClick={() => onUnfold(fold)}>
          <UnfoldVertical />
          {text.unchanged(hidden)}
        </button>
      )}
      {action}
    </div>
  );
}
