import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, type UIEvent, useEffect, useLayoutEffect, useRef } from "react";

const ROW_PX = 28;
const NEAR_END_PX = 24;

type RowList = {
  scroller: RefObject<HTMLDivElement | null>;
  list: Virtualizer<HTMLDivElement, Element>;
  onScroll(event: UIEvent): void;
};

/** A list of `total` rows that keeps the chosen one in sight, or else its end until the reader scrolls up. */
export function useRowList(total: number, chosen: number | undefined): RowList {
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
