import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { Found, InputOf, MarkdownReader, Within } from "../../protocol/index.ts";
import { loadMarkdownReader, occurrencesOf } from "../../protocol/index.ts";
import { FindBar } from "../kit/FindBar.tsx";
import { useFoundMarks } from "../kit/found.ts";
import { pressed } from "../kit/keys.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { type FeedState, LIVE_ID } from "../session/feed-state.ts";
import { createStore, type Store, useStore } from "../store.ts";
import { attempt } from "./toasts.ts";

/** The `nth` occurrence of `query` in the record `id`, or `within` a subagent that this record started. */
export type Hit = { id: string; query: string; nth: number; within?: Within };

type Search = InputOf<"history/find">;
type RecordFind = { query: string; bar: ReactNode; open(): void };

const MAX_QUERY_CHARS = 1000;
const NOTHING: Found = { total: 0, hits: [] };
const NO_FEED = createStore<FeedState>({});

/**
 * Finds text in a view's records, marks it under `root`, and tells `onHit` which hit to show, if any. With a `feed` it
 * also finds the text in the reply that is streaming.
 */
export function useRecordFind(
  scope: Omit<Search, "query">,
  root: RefObject<HTMLElement | null>,
  onHit: (hit: Hit | undefined) => void,
  feed: Store<FeedState> = NO_FEED,
): RecordFind {
  const [openings, setOpenings] = useState(0);
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<{ search: string; index: number }>();
  const isOpen = openings > 0;
  const query = isOpen ? typed : "";
  const search = query && JSON.stringify({ ...scope, query } satisfies Search);
  const found = withReply(useRecorded(search), useCountInReply(feed, query));
  useFoundMarks(root, query);

  function choose(index: number): void {
    setChosen({ search, index });
    onHit(found && hitAt(found, index, query));
  }

  // Only a new search moves the view. Hits that arrive later are counted, and the chosen one stays.
  const isNew = isOpen && found !== undefined && chosen?.search !== search;
  const chooseFirst = useEffectEvent(() => {
    // A conversation is read from its end, and a ledger from its start.
    const fromEnd = scope.view === "conversation" || scope.view === "questions";
    choose(fromEnd && found?.total ? found.total - 1 : 0);
  });
  useEffect(() => {
    if (isNew) chooseFirst();
  }, [isNew, search]);

  function close(): void {
    setOpenings(0);
    setChosen(undefined);
    onHit(undefined);
    root.current?.focus();
  }

  // The bar is the top layer wherever the focus is, so Esc closes it rather than stopping the turn.
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !pressed(event, "Escape")) return;
    event.preventDefault();
    close();
  });
  useEffect(() => {
    if (isOpen) document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [isOpen]);

  const bar = isOpen && (
    <FindBar
      query={query}
      count={isNew ? undefined : found?.total}
      index={Math.min(chosen?.index ?? 0, (found?.total ?? 0) - 1)}
      focusKey={openings}
      onQuery={(next) => setTyped(next.slice(0, MAX_QUERY_CHARS))}
      onIndex={choose}
      onClose={close}
    />
  );
  return { query, bar, open: () => setOpenings(openings + 1) };
}

/** Undefined until it is known. */
function useCountInReply(feed: Store<FeedState>, query: string): number | undefined {
  const reply = useStore(feed, ({ live }) => (query ? live?.reply : undefined));
  const [read, setRead] = useState<MarkdownReader>();
  const isWanted = Boolean(reply);
  useEffect(() => {
    if (isWanted) void attempt(loadMarkdownReader().then((loaded) => setRead(() => loaded)));
  }, [isWanted]);
  if (!reply) return 0;
  return read && ([reply.reasoning, ...read(reply.text)].join("\n").match(occurrencesOf(query))?.length ?? 0);
}

function withReply(found: Found | undefined, count: number | undefined): Found | undefined {
  if (!found || count === undefined) return undefined;
  return { total: found.total + count, hits: [...found.hits, { id: LIVE_ID, count }] };
}

/**
 * The hits among the records, or undefined until the answer to `search`, which is JSON, is in. The engine gets one
 * search at a time, and then whatever was typed meanwhile.
 */
function useRecorded(search: string): Found | undefined {
  const [asked, setAsked] = useState(search);
  const { input, data = NOTHING } = useEngineQuery("history/find", asked ? JSON.parse(asked) : undefined);
  const answered = input ? JSON.stringify(input) : "";
  if (answered === asked && asked !== search) setAsked(search);
  return answered === search ? data : undefined;
}

function hitAt({ hits }: Found, index: number, query: string): Hit | undefined {
  let nth = index;
  for (const { id, count, within } of hits) {
    if (nth < count) return { id, query, nth, within };
    nth -= count;
  }
  return undefined;
}
