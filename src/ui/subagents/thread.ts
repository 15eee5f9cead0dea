import type { InputOf, Message } from "../../protocol/index.ts";
import { queryClient, queryFor } from "../query/cache.ts";
import { useEngineQuery } from "../query/hooks.ts";

const MAX_MESSAGES = 1000;

function pageOf(session: string, thread: string): InputOf<"history/page"> {
  return { session, thread, limit: MAX_MESSAGES };
}

export function loadThread(session: string, thread: string): Promise<void> {
  return queryClient.prefetchQuery(queryFor("history/page", pageOf(session, thread)));
}

/** A subagent's own conversation. Unless `enabled`, only as much of it as was loaded before. */
export function useThread(session: string, thread: string, enabled: boolean): Message[] {
  return useEngineQuery("history/page", pageOf(session, thread), { enabled }).data?.messages ?? [];
}

/** The row key of a subagent's call, whose id alone may also be one of its parent's. */
export function callKey(thread: string, call: string): string {
  return `${thread}/${call}`;
}
