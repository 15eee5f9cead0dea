import type { SessionNews } from "../../protocol/engine-events.ts";
import { reportOf } from "../../protocol/failure.ts";
import { api, subscribe } from "../api.ts";
import { createStore, type Store } from "../store.ts";
import { advanceFeed, catchUp, type FeedState, joinPages } from "./feed-state.ts";

/** One session as it unfolds. Its store changes at most once a frame. */
export type Feed = {
  session: string;
  store: Store<FeedState>;
  /** Opens the session and follows it, until the returned function is called. */
  start(): () => void;
  loadEarlier(): Promise<void>;
  loadLater(): Promise<void>;
  /** Makes sure that the stretch held has this message, or with none the latest. */
  reach(id?: string): Promise<void>;
  dismissNotices(): void;
};

type Heard = SessionNews & { seq: number };

export function createFeed(session: string): Feed {
  let state: FeedState = {};
  const store = createStore(state);
  let frame: number | undefined;
  let openedAt = 0;
  let heldBack: Heard[] | undefined;
  let loads = Promise.resolve();

  function paint(): void {
    frame = undefined;
    store.set(state);
  }

  function hear(news: Heard): void {
    if (heldBack) heldBack.push(news);
    else if (news.seq > openedAt) state = advanceFeed(state, news);
    if (frame === undefined) frame = requestAnimationFrame(paint);
  }

  /** Loads run one at a time, and news waits for each, so that neither overtakes the other. */
  function load(fetch: () => Promise<Partial<FeedState>>): Promise<void> {
    loads = loads.then(async () => {
      const waiting: Heard[] = [];
      heldBack = waiting;
      const change = await fetch().catch((error) => ({ failure: reportOf(error) }));
      state = { ...state, ...change };
      heldBack = undefined;
      waiting.forEach(hear);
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
    const held = id ? state.page?.messages.some((message) => message.id === id) : !state.page?.has_after;
    return held ? {} : { page: await api["history/page"]({ session, around: id }) };
  }

  return {
    session,
    store,
    start() {
      void load(open);
      return subscribe((event) => {
        if (event.type === "connection" && event.state === "restored") void load(open);
        if (!("seq" in event && "session" in event) || event.session !== session) return;
        if (event.type === "outdated") void load(open);
        else if (event.type !== "session_removed") hear(event);
      });
    },
    loadEarlier: () => load(earlier),
    loadLater: () => load(later),
    reach: (id) => load(() => around(id)),
    dismissNotices: () => void load(async () => ({ failure: undefined, warnings: undefined })),
  };
}
