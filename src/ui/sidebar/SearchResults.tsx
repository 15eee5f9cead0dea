import { type ReactNode, useEffect, useState } from "react";
import type { SessionHit } from "../../protocol/methods/sessions.ts";
import { api } from "../api.ts";
import { sessions } from "../app/directory.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useStore } from "../store.ts";
import { SessionItem } from "./SessionItem.tsx";
import { text } from "./strings.ts";

const PAUSE_MS = 150;

export function SearchResults({ query, onClear }: { query: string; onClear(): void }): ReactNode {
  const [hits, setHits] = useState<SessionHit[]>();
  const all = useStore(sessions);

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const found = await attempt(api["session/search"]({ query }));
      if (wanted) setHits(found);
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);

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
