import type { ReactNode } from "react";
import { Button } from "../kit/Button.tsx";
import { useDebounced } from "../kit/debounce.ts";
import { Empty } from "../kit/Empty.tsx";
import { useEngineQuery, useList } from "../query/hooks.ts";
import { SessionItem } from "./SessionItem.tsx";
import { text } from "./strings.ts";

const PAUSE_MS = 150;

export function SearchResults({ query, onClear }: { query: string; onClear(): void }): ReactNode {
  const settled = useDebounced(query, PAUSE_MS);
  const { data: hits } = useEngineQuery("session/search", settled ? { query: settled } : undefined);
  const all = useList("session/list");

  if (hits?.length === 0) return <Empty action={<Button onClick={onClear}>{text.clear}</Button>}>{text.noMatch}</Empty>;
  return (
    <ul>
      {hits?.map((hit) => {
        const session = all.find(({ id }) => id === hit.session.id);
        return session && <SessionItem key={session.id} session={session} excerpt={hit.excerpt} at={hit.message_id} />;
      })}
    </ul>
  );
}
