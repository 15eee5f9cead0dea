import type { SessionNews } from "../../protocol/engine-events.ts";
import type { FailureReport } from "../../protocol/failure.ts";
import { advanceLive, type Live } from "../../protocol/live.ts";
import type { HistoryPage } from "../../protocol/methods/history.ts";
import { lineOf } from "../../protocol/records.ts";
import type { Worded } from "../../protocol/text.ts";

/** What the window holds of one session. `page` is one unbroken stretch of its history. */
export type FeedState = {
  page?: HistoryPage;
  live?: Live;
  failure?: FailureReport;
  /** Each once, though every turn may give it again. */
  warnings?: Worded[];
};

/** Stands for the reply on its way, which has no id until it is recorded. */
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

/** A stretch that stops short of the end takes no news: that would leave a gap. */
function extend(page: HistoryPage | undefined, news: Partial<HistoryPage>): HistoryPage | undefined {
  if (!page || page.has_after) return page;
  return joinPages(page, { messages: [], marks: [], has_before: true, has_after: false, damaged: 0, ...news });
}

/** Two stretches that meet or overlap, as one. Nothing is doubled. */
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

/** What to hold after a gap in the news, given the last page. What the person is reading stays. */
export function catchUp(held: HistoryPage | undefined, latest: HistoryPage): HistoryPage {
  const first = latest.messages[0];
  if (!held || !first) return latest;
  return lineOf(first.id) <= lastLine(held) + 1 ? joinPages(held, latest) : { ...held, has_after: true };
}

function lastLine({ messages }: HistoryPage): number {
  return lineOf(messages.at(-1)?.id ?? "m0");
}
