import { createContext, use, useEffect, useEffectEvent, useState } from "react";
import type { LedgerKind } from "../../protocol/methods/ledgers.ts";
import { api } from "../api.ts";
import type { LedgerTarget } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";

export type Tab = LedgerKind | "meta";

/** What the viewer shows. `id` is the chosen line of that ledger. */
export type Place = { thread?: string; tab: Tab; id?: string };

/** What every part of the viewer needs to know, and how it moves elsewhere. */
type Viewer = { session: string; thread?: string; query: string; follow(id: string): void; go(place: Place): void };

export const ViewerContext = createContext<Viewer | undefined>(undefined);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("This belongs inside the ledger viewer.");
  return viewer;
}

const LETTERS: Record<LedgerKind, string> = { messages: "m", trace: "e", context: "c", inbox: "i", tasks: "k" };
export const LEDGERS = Object.keys(LETTERS) as LedgerKind[];

export function idOfLine(ledger: LedgerKind, line: number): string {
  return `${LETTERS[ledger]}${line}`;
}

async function placeOfId(session: string, thread: string | undefined, id: string): Promise<Place> {
  // A line's own id needs no look-up, and so leads to a damaged line too.
  const named = LEDGERS.find((ledger) => id === idOfLine(ledger, Number(id.slice(1))));
  if (named) return { thread, tab: named, id };
  const { ledger, record } = await api["ledger/record"]({ session, thread, id });
  return { thread, tab: ledger, id: record.id };
}

async function placeOfTarget(session: string, { record, requestBehind, thread }: LedgerTarget): Promise<Place> {
  if (record) return placeOfId(session, thread, record);
  if (!requestBehind) return { thread, tab: "messages" };
  const request = await api["ledger/request"]({ session, thread, id: requestBehind });
  return { thread, tab: "context", id: request.record.id };
}

type Trail = Pick<Viewer, "follow" | "go"> & { place?: Place; back?(): void; select(id?: string): void };

/** The places that links have led through. Choosing a row moves within a place, and leaves no step to go back to. */
export function useTrail(session: string, target: LedgerTarget): Trail {
  const [trail, setTrail] = useState<Place[]>([]);
  const place = trail.at(-1);

  function go(next: Place): void {
    setTrail((places) => [...places, next]);
  }

  function select(id?: string): void {
    setTrail((places) => places.map((each, index) => (index === places.length - 1 ? { ...each, id } : each)));
  }

  const open = useEffectEvent(async (wanted: LedgerTarget) => {
    const found = await attempt(placeOfTarget(session, wanted));
    go(found ?? { thread: wanted.thread, tab: "messages", id: wanted.requestBehind });
  });
  useEffect(() => void open(target), [target]);

  return {
    place,
    go,
    select,
    follow: (id) => void attempt(placeOfId(session, place?.thread, id).then(go)),
    back: trail.length > 1 ? () => setTrail(trail.slice(0, -1)) : undefined,
  };
}
