import type { Hit } from "../app/record-find.tsx";
import type { Feed } from "../session/feed.ts";
import { LIVE_ID } from "../session/feed-state.ts";
import { createStore, perKey } from "../store.ts";
import { callKey, loadThread } from "../subagents/thread.ts";
import { foldKey, keysShowing } from "./rows.ts";

/** A place to scroll to. With a `query`, its `nth` occurrence in those rows, or in a subagent's call, `inner`. */
export type Destination = { keys: string[]; inner?: string; query?: string; nth?: number };

export type Reading = {
  /** Whether the view keeps to the end as the session grows. */
  following: boolean;
  /** The keys of the rows that the person has unfolded. */
  open: ReadonlySet<string>;
  /** What is unfolded only to show the latest destination. */
  revealed: ReadonlySet<string>;
  destination?: Destination;
};

/** Each session's view state. It is kept while rows unmount, and while another session is shown. */
export const readingOf = perKey(() => createStore<Reading>({ following: true, open: new Set(), revealed: new Set() }));

/** Each session's latest `goTo`. An earlier one that finishes loading later is dropped. */
const latestJumps = new Map<string, symbol>();

export function setFollowing(session: string, following: boolean): void {
  readingOf(session).update((now) => (now.following === following ? now : { ...now, following }));
}

export function followLatest(session: string): void {
  readingOf(session).update((now) => ({ ...now, following: true, destination: undefined }));
}

/** Following stops, so that the row stays where it is as it grows. */
export function setOpen(session: string, keys: string[], open: boolean): void {
  readingOf(session).update((now) => {
    const next = new Set([...now.open, ...now.revealed]);
    for (const key of keys) next[open ? "add" : "delete"](key);
    return { following: false, open: next, revealed: new Set() };
  });
}

/** Loads a message, unfolds it and scrolls to it. */
export async function goTo(feed: Feed, id: string, hit?: Hit): Promise<void> {
  const { session } = feed;
  const { query, nth, within } = hit ?? {};
  const jump = Symbol();
  latestJumps.set(session, jump);
  setFollowing(session, false);
  await Promise.all([feed.reach(id === LIVE_ID ? undefined : id), within && loadThread(session, within.thread)]);
  if (latestJumps.get(session) !== jump) return;

  const message = feed.store.get().page?.messages.find((each) => each.id === id);
  const ownKeys = message ? keysShowing(message, query) : [id];
  const keys = within ? [within.dispatch] : ownKeys;
  const inner = within?.call && callKey(within.thread, within.call);
  const revealed = new Set([...keys, ...keys.map(foldKey)]);
  if (inner) revealed.add(inner);
  const destination = { keys, inner, query, nth };
  readingOf(session).update(({ open }) => ({ following: false, open, revealed, destination }));
}
