import type { FailureReport, HistoryPage, SessionNews, Worded } from "../../protocol/index.ts";
import { advanceLive, type Live, lineOf } from "../../protocol/index.ts";

/** What is loaded of one session. `page` is a range of its history with no gaps. */
export type FeedState = {
  page?: HistoryPage;
  live?: Live;
  failure?: FailureReport;
  /** Without duplicates, although every turn may repeat a warning. */
  warnings?: Worded[];
};

/** Stands for the reply that is streaming, which has no id until it is recorded. */
export const LIVE_ID = "live";

export function advanceFeed(state: FeedState, news: SessionNews): FeedState {
  switch (news.type) {
    case "live":
    case "delta": {
      const turnBegan = news.type === "live" && news.change.turn;
      return { ...state, live: state.live && advanceLive(state.live, news), ...(turnBegan && { failure: undefined }) };
    }
    case "message":
      return { ...state, page: extend(state.page, { messages: [news.message] }) };
    case "trace":
      if (news.trace.event !== "done" && news.trace.event !== "permission") return state;
      return { ...state, page: extend(state.page, { marks: [news.trace] }) };
    case "warning":
      if (state.warnings?.some(({ message }) => message === news.message)) return state;
      return { ...state, warnings: [...(state.warnings ?? []), { message: news.message, i18n: news.i18n }] };
    case "failure":
      return { ...state, failure: news.failure };
    default:
      return state;
  }
}

/** Appends new records, unless the page stops short of the history's end: that would leave a gap. */
function extend(page: HistoryPage | undefined, news: Partial<HistoryPage>): HistoryPage | undefined {
  if (!page || page.has_after) return page;
  return joinPages(page, { messages: [], marks: [], has_before: true, has_after: false, damaged: 0, ...news });
}

/** Joins two pages that meet or overlap, without duplicates. */
export function joinPages(earlier: HistoryPage, later: HistoryPage): HistoryPage {
  const last = lastLine(earlier);
  const known = new Set(earlier.marks.map(({ id }) => id));
  return {
    messages: [...earlier.messages, ...later.messages.filter(({ id }) => lineOf(id) > last)],
    marks: [...earlier.marks, ...later.marks.filter(({ id }) => !known.has(id))],
    has_before: earlier.has_before,
    has_after: later.has_after,
    damaged: Math.max(earlier.damaged, later.damaged),
  };
}

/** After missed events: joins the latest page to the loaded one if they meet, and else keeps what the person is reading. */
export function catchUp(loaded: HistoryPage | undefined, latest: HistoryPage): HistoryPage {
  const first = latest.messages[0];
  if (!loaded || !first) return latest;
  return lineOf(first.id) <= lastLine(loaded) + 1 ? joinPages(loaded, latest) : { ...loaded, has_after: true };
}

function lastLine({ messages }: HistoryPage): number {
  return lineOf(messages.at(-1)?.id ?? "m0");
}
