import type { Feed } from "../session/feed.ts";
import { LIVE_ID } from "../session/feed-state.ts";
import { createStore, perKey } from "../store.ts";
import { foldKey, keysShowing } from "./rows.ts";

/** A place to scroll to. With a `query`, its `nth` occurrence in those rows. */
export type Destination = { keys: string[]; query?: string; nth?: number };

export type Reading = {
  /** Whether the view keeps to the end as the session grows. */
  following: boolean;
  /** The keys of the rows that the person has unfolded. */
  open: ReadonlySet<string>;
  /** What is unfolded only to show the latest destination. */
  revealed: ReadonlySet<string>;
  destination?: Destination;
};

/** How each session is being read. It outlasts the rows, and a visit to another session. */
export const readingOf = perKey(() => createStore<Reading>({ following: true, open: new Set(), revealed: new Set() }));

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
export async function goTo(feed: Feed, id: string, found?: { query: string; nth: number }): Promise<void> {
  setFollowing(feed.session, false);
  await feed.reach(id === LIVE_ID ? undefined : id);
  const message = feed.store.get().page?.messages.find((each) => each.id === id);
  const keys = message ? keysShowing(message, found?.query) : [id];
  const revealed = new Set([...keys, ...keys.map(foldKey)]);
  readingOf(feed.session).update(({ open }) => ({ following: false, open, revealed, destination: { keys, ...found } }));
}
