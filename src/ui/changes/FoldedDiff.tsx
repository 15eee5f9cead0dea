import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { DiffRow } from "../kit/Diff.tsx";
import { text as kit } from "../kit/strings.ts";
import { sideBySide, withFolds } from "./folds.ts";
import { text } from "./strings.ts";

const MIN_SPLIT_PX = 800;
const ROWS_AT_ONCE = 1000;

/** Two columns where they fit. `after` is the whole new text, from which folded lines come. */
export function FoldedDiff({ diff, after }: { diff: string; after?: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [wide, setWide] = useState(false);
  const [open, setOpen] = useState<ReadonlySet<number>>(new Set());
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  // A file that was added or deleted has only one side.
  const split = wide && after !== undefined;
  const rows = useMemo(() => {
    const items = withFolds(diff, after, open);
    return split ? sideBySide(items) : items;
  }, [diff, after, open, split]);

  useLayoutEffect(() => {
    const measure = (): void => setWide((box.current?.clientWidth ?? 0) >= MIN_SPLIT_PX);
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, []);

  function unfold(first: number): void {
    setOpen(new Set([...open, first]));
    box.current?.focus({ preventScroll: true });
  }

  return (
    <div ref={box} className="diff" tabIndex={-1}>
      {rows.slice(0, shown).map((row, index) => {
        if (row.kind === "fold") {
          return (
            <button key={index} type="button" className="diff-fold meta" onClick={() => unfold(row.first)}>
              <UnfoldVertical />
              {text.unchanged(row.count)}
            </button>
          );
        }
        if (row.kind !== "pair") return <DiffRow key={index} line={row} />;
        return (
          <div key={index} className="diff-pair">
            {row.left ? <DiffRow line={row.left} /> : <div />}
            {row.right ? <DiffRow line={row.right} /> : <div />}
          </div>
        );
      })}
      {rows.length > shown && (
        <button type="button" className="more-lines" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {kit.moreLines(Math.min(ROWS_AT_ONCE, rows.length - shown))}
        </button>
      )}
    </div>
  );
}
