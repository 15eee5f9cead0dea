import { createContext, use, useEffect, useEffectEvent, useState } from "react";
import type { LedgerKind } from "../../protocol/index.ts";
import { api } from "../api.ts";
import type { LedgerTarget } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";

export type Tab = LedgerKind | "meta" | "chart";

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
  // An id such as `m12` names its ledger and line. It needs no call, and so works for a damaged line too.
  const named = LEDGERS.find((ledger) => id === idOfLine(ledger, Number(id.slice(1))));
  if (named) return { thread, tab: named, id };
  const { ledger, record } = await api["ledger/record"]({ session, thread, id });
  return { thread, tab: ledger, id: record.id };
}

async function placeOfTarget(session: string, { record, requestBehind, thread, chart }: LedgerTarget): Promise<Place> {
  if (chart) return { thread, tab: "chart" };
  if (record) return placeOfId(session, thread, record);
  if (!requestBehind) return { thread, tab: "messages" };
  const request = await api["ledger/request"]({ session, thread, id: requestBehind });
  return { thread, tab: "context", id: request.record.id };
}

type Navigation = Pick<Viewer, "follow" | "go"> & { place?: Place; back?(): void; select(id?: string): void };

/** The viewer's back history. Following a link adds an entry, and choosing a row replaces the current one. */
export function useNavigation(session: string, target: LedgerTarget): Navigation {
  const [visited, setVisited] = useState<Place[]>([]);
  const place = visited.at(-1);

  function go(next: Place): void {
    setVisited((places) => [...places, next]);
  }

  function select(id?: string): void {
    setVisited((places) => places.map((each, index) => (index === places.length - 1 ? { ...each, id } : each)));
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
    back: visited.length > 1 ? () => setVisited(visited.slice(0, -1)) : undefined,
  };
}
