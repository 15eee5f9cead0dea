import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { Found } from "../../protocol/methods/history.ts";
import type { InputOf } from "../../protocol/methods.ts";
import { api } from "../api.ts";
import { FindBar } from "../kit/FindBar.tsx";
import { useFoundMarks } from "../kit/found.ts";
import { pressed } from "../kit/keys.ts";
import { attempt } from "./toasts.ts";

/** The `nth` occurrence of `query` in the record `id`. */
export type Hit = { id: string; query: string; nth: number };

type Search = InputOf<"history/find">;
type RecordFind = { query: string; bar: ReactNode; open(): void };

const MAX_QUERY_CHARS = 1000;
const NOTHING: Found = { total: 0, hits: [] };

/** Finds text in a view's records, marks it under `root`, and tells `onHit` which hit to show, if any. */
export function useRecordFind(
  scope: Omit<Search, "query">,
  root: RefObject<HTMLElement | null>,
  onHit: (hit: Hit | undefined) => void,
): RecordFind {
  const [openings, setOpenings] = useState(0);
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<{ among: Found; index: number }>();
  const isOpen = openings > 0;
  const query = isOpen ? typed : "";
  const found = useFound({ ...scope, query });
  // A conversation is read from its end, and a ledger from its start.
  const fromEnd = scope.view === "conversation" || scope.view === "questions";
  const start = fromEnd && found?.total ? found.total - 1 : 0;
  const index = chosen && chosen.among === found ? chosen.index : start;
  useFoundMarks(root, query);

  const show = useEffectEvent(onHit);
  useEffect(() => {
    if (isOpen && found) show(hitAt(found, index, query));
  }, [isOpen, found, index, query]);

  function close(): void {
    setOpenings(0);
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
      count={found?.total}
      index={index}
      focusKey={openings}
      onQuery={(next) => setTyped(next.slice(0, MAX_QUERY_CHARS))}
      onIndex={(next) => setChosen(found && { among: found, index: next })}
      onClose={close}
    />
  );
  return { query, bar, open: () => setOpenings(openings + 1) };
}

/** Undefined until the answer is in. The engine gets one search at a time, and then whatever was typed meanwhile. */
function useFound(search: Search): Found | undefined {
  const wanted = search.query ? JSON.stringify(search) : "";
  const [answer, setAnswer] = useState({ asked: "", found: NOTHING });
  const [searching, setSearching] = useState(false);

  useEffect(() => {
    if (searching || wanted === answer.asked) return;
    if (!wanted) return setAnswer({ asked: "", found: NOTHING });
    setSearching(true);
    void attempt(api["history/find"](JSON.parse(wanted))).then((found = NOTHING) => {
      setAnswer({ asked: wanted, found });
      setSearching(false);
    });
  }, [wanted, answer, searching]);

  return wanted === answer.asked ? answer.found : undefined;
}

function hitAt({ hits }: Found, index: number, query: string): Hit | undefined {
  let nth = index;
  for (const { id, count } of hits) {
    if (nth < count) return { id, query, nth };
    nth -= count;
  }
  return undefined;
}
