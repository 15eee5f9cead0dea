import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { offsetOfFound } from "../kit/found.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { type Destination, readingOf, setFollowing } from "./reading.ts";
import type { Row } from "./rows.ts";

type List = Virtualizer<HTMLDivElement, Element>;
type Scroller = RefObject<HTMLDivElement | null>;

const NEAR_END_PX = 24;
const PADDING_START_PX = 8;
/** Another page loads when the view is this close to either end of the loaded messages. */
const LOAD_AHEAD_PX = 1200;
const ESTIMATES: Partial<Record<Row["kind"], number>> = { person: 72, answer: 120, end: 40 };

/** The row at the top of the view, how far into it, and the heights that were measured around it. */
type Place = { key: string; id: string; offset: number; heights: ReadonlyMap<unknown, number> };

/** Each session's scroll position, restored when the person comes back to it. */
const places = new Map<string, Place>();

function distanceToEnd(element: HTMLElement): number {
  return element.scrollHeight - element.scrollTop - element.clientHeight;
}

/** The transcript's virtual list. It follows new output, loads pages at both ends, scrolls to hits and restores its position. */
export function useTranscriptList(feed: Feed, rows: Row[], scroller: Scroller): List {
  const [left] = useState(() => places.get(feed.session));
  const ready = useReturn(feed, left) && rows.length > 0;
  const estimate = (row?: Row): number => left?.heights.get(row?.key) ?? ESTIMATES[row?.kind ?? "call"] ?? 28;

  /** Where the person left off, or else the end. Starting there spares rendering rows only to leave them. */
  function initialOffset(): number {
    const index = readingOf(feed.session).get().following ? -1 : rows.findIndex(({ key }) => key === left?.key);
    const above = index < 0 ? rows : rows.slice(0, index);
    return above.reduce((sum, row) => sum + estimate(row), PADDING_START_PX + (left?.offset ?? 0));
  }

  const list = useVirtualizer({
    enabled: ready,
    initialOffset,
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimate(rows[index]),
    overscan: 6,
    paddingStart: PADDING_START_PX,
    paddingEnd: 24,
    // Anchoring keeps the view still when a page is added above. The library's following is off: `useFollowing` does that.
    anchorTo: "end",
    scrollEndThreshold: Number.NEGATIVE_INFINITY,
  });
  useFollowing(feed, scroller);
  usePlace(feed.session, rows, list);
  useDestination(feed, rows, list);
  usePaging(feed, list);
  return list;
}

function useFollowing(feed: Feed, scroller: Scroller): void {
  const { session } = feed;
  const reading = useStore(readingOf(session));
  const hasAfter = useStore(feed.store, ({ page }) => page?.has_after);
  const lastTop = useRef(0);

  useEffect(() => {
    if (reading.following && hasAfter) void feed.reach();
  }, [feed, reading.following, hasAfter]);

  // The list renders again whenever a row or the view changes size.
  useLayoutEffect(() => {
    if (!scroller.current || !reading.following) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  });

  // Unfolding stops following. If the end is still in view once the row has been measured, it goes on.
  const [openAtFirst] = useState(reading.open);
  useEffect(() => {
    // At first the list is empty, which would pass for being at the end.
    if (reading.open === openAtFirst) return;
    const timer = setTimeout(() => {
      const atEnd = scroller.current && distanceToEnd(scroller.current) < 1 && !feed.store.get().page?.has_after;
      if (atEnd && !readingOf(session).get().destination) setFollowing(session, true);
    }, 150);
    return () => clearTimeout(timer);
  }, [feed, session, scroller, reading.open, openAtFirst]);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    const stop = (): void => setFollowing(session, false);

    function onScroll(this: HTMLElement): void {
      const moved = this.scrollTop - lastTop.current;
      const nearEnd = distanceToEnd(this) <= NEAR_END_PX && !feed.store.get().page?.has_after;
      lastTop.current = this.scrollTop;
      if (moved < 0 && !nearEnd) stop();
      if (moved > 0 && nearEnd) setFollowing(session, true);
    }

    function isSelecting(): boolean {
      const selection = getSelection();
      return selection?.isCollapsed === false && element?.contains(selection.anchorNode) === true;
    }

    element.addEventListener("scroll", onScroll, options);
    element.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && element.scrollTop > 0 && stop(), options);
    document.addEventListener("selectionchange", () => isSelecting() && stop(), options);
    return () => listening.abort();
  }, [feed, session, scroller]);
}

function usePaging(feed: Feed, list: List): void {
  const loading = useRef(false);
  useEffect(() => {
    const { page, failure } = feed.store.get();
    const element = list.scrollElement;
    if (!page || !element || failure || loading.current) return;
    const earlier = page.has_before && element.scrollTop < LOAD_AHEAD_PX;
    const later = page.has_after && distanceToEnd(element) < LOAD_AHEAD_PX;
    if (!earlier && !later) return;
    loading.current = true;
    void (earlier ? feed.loadEarlier() : feed.loadLater()).then(() => {
      loading.current = false;
    });
  });
}

/** Whether the loaded messages include the position to restore. */
function useReturn(feed: Feed, left: Place | undefined): boolean {
  const [held, setHeld] = useState(!left || readingOf(feed.session).get().following);
  useEffect(() => {
    if (!held) void feed.reach(left?.id).then(() => setHeld(true));
  }, [feed, left, held]);
  return held;
}

function usePlace(session: string, rows: Row[], list: List): void {
  useLayoutEffect(() => {
    const scrolled = list.scrollOffset ?? 0;
    const top = list.getVirtualItemForOffset(scrolled);
    const row = top && rows[top.index];
    if (!row) return;
    places.set(session, { key: row.key, id: row.id, offset: scrolled - top.start, heights: list.itemSizeCache });
  });

  useEffect(() => () => readingOf(session).update((now) => ({ ...now, destination: undefined })), [session]);
}

function useDestination(feed: Feed, rows: Row[], list: List): void {
  const destination = useStore(readingOf(feed.session), (reading) => reading.destination);
  const reached = useRef<Destination>(undefined);

  useLayoutEffect(() => {
    if (!destination || !list.scrollElement || reached.current === destination) return;
    const index = rows.findIndex(({ key }) => destination.keys.includes(key));
    if (index < 0) return;
    reached.current = destination;
    list.scrollToIndex(index, { align: destination.query ? "center" : "start" });
    // The rows there are rendered in the next frame, and measured in the one after.
    requestAnimationFrame(() => requestAnimationFrame(() => showOccurrence(list, destination)));
  });
}

function showOccurrence(list: List, { query, nth = 0 }: Destination): void {
  const offset = list.scrollElement && query ? offsetOfFound(list.scrollElement, query, nth) : undefined;
  if (offset !== undefined) list.scrollToOffset(offset);
}
