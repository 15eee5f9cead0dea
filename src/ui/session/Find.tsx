import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { FindView, Found } from "../../protocol/methods/history.ts";
import { api } from "../api.ts";
import { useCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { FindBar } from "../kit/FindBar.tsx";
import { useFoundMarks } from "../kit/found.ts";
import { pressed } from "../kit/keys.ts";

/** The `nth` occurrence of `query` in the message `id`. */
export type Hit = { id: string; query: string; nth: number };

type FindProps = {
  session: string;
  view: FindView;
  /** Where occurrences are marked. */
  within: RefObject<HTMLElement | null>;
  /** Undefined when there is none to show. */
  onHit(hit: Hit | undefined): void;
};

const MAX_QUERY_CHARS = 1000;

/** Find over the whole session, which the engine searches. It starts at the latest hit. */
export function Find(props: FindProps): ReactNode {
  const [opened, setOpened] = useState(0);
  useCommand("find", () => setOpened(opened + 1));

  function close(): void {
    setOpened(0);
    props.onHit(undefined);
    props.within.current?.focus();
  }

  return opened > 0 && <OpenFind {...props} focusKey={opened} onClose={close} />;
}

function OpenFind(props: FindProps & { focusKey: number; onClose(): void }): ReactNode {
  const { session, view, within, focusKey, onHit, onClose } = props;
  const [query, setQuery] = useState("");
  const [result, setResult] = useState<Found & { query: string }>();
  const [index, setIndex] = useState(0);
  useFoundMarks(within, query);

  // The engine gets one search at a time, and then whatever has been typed meanwhile.
  const [searching, setSearching] = useState(false);
  useEffect(() => {
    if (searching || query === (result?.query ?? "")) return;
    setSearching(true);
    void (query ? attempt(api["history/find"]({ session, view, query })) : Promise.resolve(undefined)).then((found) => {
      setResult({ total: 0, hits: [], ...found, query });
      setIndex(Math.max(0, (found?.total ?? 0) - 1));
      setSearching(false);
    });
  }, [session, view, query, result, searching]);

  const current = result?.query === query ? result : undefined;
  const show = useEffectEvent(onHit);
  useEffect(() => current && show(hitAt(current, index)), [current, index]);

  // The bar is the top layer wherever the focus is, so Esc closes it rather than stopping the turn.
  const close = useEffectEvent(onClose);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || !pressed(event, "Escape")) return;
      event.preventDefault();
      close();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <FindBar
      query={query}
      count={current?.total}
      index={index}
      focusKey={focusKey}
      onQuery={(typed) => setQuery(typed.slice(0, MAX_QUERY_CHARS))}
      onIndex={setIndex}
      onClose={onClose}
    />
  );
}

function hitAt({ hits, query }: Found & { query: string }, index: number): Hit | undefined {
  let nth = index;
  for (const { id, count } of hits) {
    if (nth < count) return { id, query, nth };
    nth -= count;
  }
  return undefined;
}
