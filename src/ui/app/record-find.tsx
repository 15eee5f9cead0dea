import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { Found } from "../../protocol/methods/history.ts";
import type { InputOf } from "../../protocol/methods.ts";
import { FindBar } from "../kit/FindBar.tsx";
import { useFoundMarks } from "../kit/found.ts";
import { useAnswer } from "./calls.ts";

type Scope = Omit<InputOf<"history/find">, "query">;
type RecordFind = { query: string; bar: ReactNode; open(): void; close(): void };

const MAX_QUERY_CHARS = 1000;

function recordOfHit({ hits }: Found, index: number): string | undefined {
  let seen = 0;
  return hits.find(({ count }) => {
    seen += count;
    return index < seen;
  })?.id;
}

/** Finds text in a view's records, marks it under `root`, and tells `onHit` which record to show. */
export function useRecordFind(
  scope: Scope,
  root: RefObject<HTMLElement | null>,
  onHit: (id: string) => void,
): RecordFind {
  const [openings, setOpenings] = useState(0);
  const [typed, setTyped] = useState("");
  const [wanted, setWanted] = useState(0);
  const query = openings > 0 ? typed : "";
  const { value: found } = useAnswer("history/find", query ? { ...scope, query } : undefined, openings);
  const index = wanted < (found?.total ?? 0) ? wanted : 0;
  useFoundMarks(root, query);

  const showHit = useEffectEvent(onHit);
  useEffect(() => {
    const id = found && recordOfHit(found, index);
    if (id) showHit(id);
  }, [found, index]);

  function search(next: string): void {
    setTyped(next.slice(0, MAX_QUERY_CHARS));
    setWanted(0);
  }

  function close(): void {
    setOpenings(0);
    root.current?.focus();
  }

  const bar = openings > 0 && (
    <FindBar
      query={query}
      count={found?.total}
      index={index}
      focusKey={openings}
      onQuery={search}
      onIndex={setWanted}
      onClose={close}
    />
  );
  return { query, bar, open: () => setOpenings(openings + 1), close };
}
