import type { SessionNews } from "../../protocol/index.ts";
import { reportOf } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { createStore, type Store } from "../store.ts";
import { advanceFeed, catchUp, type FeedState, joinPages } from "./feed-state.ts";

/** One session's history and streaming reply, kept current by events. Its store changes at most once a frame. */
export type Feed = {
  session: string;
  store: Store<FeedState>;
  /** Opens the session and follows it, until the returned function is called. */
  start(): () => void;
  loadEarlier(): Promise<void>;
  loadLater(): Promise<void>;
  /** Loads the page that has this message, or without an id the last page, unless it is already loaded. */
  reach(id?: string): Promise<void>;
  dismissNotices(): void;
};

type FeedEvent = SessionNews & { seq: number };

export function createFeed(session: string): Feed {
  let state: FeedState = {};
  const store = createStore(state);
  let frame: number | undefined;
  let openedAt = 0;
  let buffered: FeedEvent[] | undefined;
  let loads = Promise.resolve();

  function publish(): void {
    frame = undefined;
    store.set(state);
  }

  function apply(event: FeedEvent): void {
    if (buffered) buffered.push(event);
    else if (event.seq > openedAt) state = advanceFeed(state, event);
    if (frame === undefined) frame = requestAnimationFrame(publish);
  }

  /** Loads run one at a time. Events that arrive during one are buffered, and applied on top of its result. */
  function load(fetch: () => Promise<Partial<FeedState>>): Promise<void> {
    loads = loads.then(async () => {
      const waiting: FeedEvent[] = [];
      buffered = waiting;
      const change = await fetch().catch((error) => ({ failure: reportOf(error) }));
      state = { ...state, ...change };
      buffered = undefined;
      waiting.forEach(apply);
      store.set(state);
    });
    return loads;
  }

  async function open(): Promise<Partial<FeedState>> {
    const { live, seq, ...latest } = await api["history/open"]({ session });
    openedAt = seq;
    return { live, page: catchUp(state.page, latest), failure: undefined };
  }

  async function earlier(): Promise<Partial<FeedState>> {
    const { page } = state;
    if (!page?.has_before) return {};
    return { page: joinPages(await api["history/page"]({ session, before: page.messages[0]?.id }), page) };
  }

  async function later(): Promise<Partial<FeedState>> {
    const { page } = state;
    if (!page?.has_after) return {};
    return { page: joinPages(page, await api["history/page"]({ session, after: page.messages.at(-1)?.id })) };
  }

  async function around(id?: string): Promise<Partial<FeedState>> {
    const isLoaded = id ? state.page?.messages.some((message) => message.id === id) : !state.page?.has_after;
    return isLoaded ? {} : { page: await api["history/page"]({ session, around: id }) };
  }

  return {
    session,
    store,
    start() {
      void load(open);
      return subscribe((event) => {
        if (event.type === "connection" && event.state === "restored") void load(open);
        // A failure outside any turn is most often about the settings. One that still holds comes again.
        if (event.type === "settings" && state.failure) void load(open);
        if (!("seq" in event && "session" in event) || event.session !== session) return;
        if (event.type === "outdated") void load(open);
        else if (event.type !== "session_removed") apply(event);
      });
    },
    loadEarlier: () => load(earlier),
    loadLater: () => load(later),
    reach: (id) => load(() => around(id)),
    dismissNotices: () => void load(async () => ({ failure: undefined, warnings: undefined })),
  };
}
