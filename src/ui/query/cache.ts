import {
  notifyManager,
  type Query,
  QueryCache,
  QueryClient,
  QueryObserver,
  type UseQueryOptions,
} from "@tanstack/react-query";
import type { InputOf, MethodName, OutputOf } from "../../protocol/index.ts";
import { readEvidence, reportOf } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { toast } from "../app/toasts.ts";

// The engine's answers, cached by method and input. `events.ts` keeps them current, and `hooks.ts` shows them.

/** However many events make a query stale, this long passes between one answer and the next call. */
const REFETCH_GAP_MS = 100;

/** For a query whose screen has no place of its own for a failure. */
const TOAST = { meta: { toast: true } };

/** Called for again only when an event makes it stale, and not whenever a component mounts. */
const FRESH = { staleTime: Infinity };

/** Outlasts its row, so that a row that scrolls back into view has its height at once. */
const KEPT = { gcTime: Infinity };

/** Where a method's query differs from the defaults below. */
const OPTIONS: { [Name in MethodName]?: Partial<UseQueryOptions<OutputOf<Name>>> } = {
  "workspace/list": { ...FRESH, ...TOAST },
  "session/list": { ...FRESH, ...TOAST },
  "need/list": { ...FRESH, ...TOAST },
  "goal/list": { ...FRESH, ...TOAST },
  "settings/get": FRESH,
  // Another process can save a rule, and no event tells of that.
  "policy/rules": { refetchInterval: 1500 },
  "preferences/get": TOAST,
  "computer/drafts": TOAST,
  "session/search": TOAST,
  "skill/list": TOAST,
  "workspace/listFiles": TOAST,
  "history/find": TOAST,
  "history/questions": TOAST,
  "history/page": { ...KEPT, ...TOAST },
  "summary/turn": { ...KEPT, ...FRESH },
  "goal/evidence": {
    // Evidence only grows, so only the pages after the cached ones are read.
    queryFn({ client, queryKey }) {
      const { goal } = queryKey[1] as InputOf<"goal/evidence">;
      return readEvidence(api, goal, client.getQueryData(queryKey));
    },
  },
};

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { meta }) => meta?.toast && toast.set(reportOf(error)) }),
  defaultOptions: {
    queries: {
      // The engine is on this machine, and the socket itself sends a call again after a drop.
      networkMode: "always",
      retry: false,
      // An answer goes with its screen, so a form never starts from an old one.
      gcTime: 0,
      // It compares lists by position, so each reordering would copy every session.
      structuralSharing: false,
    },
  },
});

// With the default, a timer, an event would miss the frame in which it arrives.
notifyManager.setScheduler(queueMicrotask);

export function queryFor<Name extends MethodName>(
  name: Name,
  input: InputOf<Name> | undefined,
): UseQueryOptions<OutputOf<Name>> {
  const method = api[name] as (input: unknown) => Promise<OutputOf<Name>>;
  return { queryKey: [name, input], queryFn: () => method(input), ...OPTIONS[name] };
}

/** Keeps a method's answer loaded for as long as the window is open. Resolves once the first call has settled. */
export async function keepLoaded<Name extends MethodName>(
  name: Name,
  input: InputOf<Name>,
  onData?: (data: OutputOf<Name>) => void,
): Promise<OutputOf<Name> | undefined> {
  const observer = new QueryObserver(queryClient, { ...queryFor(name, input), notifyOnChangeProps: ["data"] });
  observer.subscribe(({ data }) => data !== undefined && onData?.(data));
  return (await observer.refetch({ cancelRefetch: false })).data;
}

/** The cached answers of a method whose input has these fields. */
function matching<Name extends MethodName>(name: Name, input: Partial<InputOf<Name>>): Query[] {
  return queryClient.getQueryCache().findAll({ queryKey: [name, input] });
}

/**
 * Changes the matching answers without a call. A call that is under way may bring an answer from before the change,
 * so `change` is applied to that too: applying it twice must be harmless. It gives undefined to change nothing.
 */
export function update<Name extends MethodName>(
  name: Name,
  input: Partial<InputOf<Name>>,
  change: (data: OutputOf<Name> | undefined) => OutputOf<Name> | undefined,
): void {
  for (const { queryKey, promise } of matching(name, input)) {
    const apply = (): void => void queryClient.setQueryData<OutputOf<Name>>(queryKey, change);
    apply();
    promise?.then(apply, apply);
  }
}

/** Makes the matching answers stale. Those on show are called for again. */
export function invalidate<Name extends MethodName>(name: Name, input: Partial<InputOf<Name>> = {}): void {
  matching(name, input).forEach(refetchSoon);
}

export function invalidateAll(): void {
  queryClient.getQueryCache().getAll().forEach(refetchSoon);
}

const scheduled = new WeakSet<Query>();

/**
 * The library alone would make one call for each event, or would take the answer to a call from before the event as
 * fresh. So this waits until no call is under way and the gap has passed, and the events until then share one call.
 */
async function refetchSoon(query: Query): Promise<void> {
  if (scheduled.has(query)) return;
  scheduled.add(query);
  do {
    await query.promise?.catch(() => {});
    const age = Date.now() - Math.max(query.state.dataUpdatedAt, query.state.errorUpdatedAt);
    await new Promise((resolve) => setTimeout(resolve, REFETCH_GAP_MS - Math.max(age, 0)));
  } while (query.promise);
  scheduled.delete(query);
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
}
