import { useEffect } from "react";
import { lineOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/records.ts";
import { api, subscribe } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore, perKey, useStore } from "../store.ts";

const MOST_MESSAGES = 1000;

/** Kept outside the rows, so that one which scrolls back into view has its height at once. */
const threadOf = perKey(() => createStore<Message[]>([]));

function hold(session: string, thread: string, more: Message[]): void {
  threadOf(`${session}/${thread}`).update((held) => {
    const byId = new Map([...more, ...held].map((message) => [message.id, message]));
    return [...byId.values()].sort((a, b) => lineOf(a.id) - lineOf(b.id));
  });
}

export async function loadThread(session: string, thread: string): Promise<void> {
  const page = await attempt(api["history/page"]({ session, thread, limit: MOST_MESSAGES }));
  hold(session, thread, page?.messages ?? []);
}

/** The row key of a subagent's call, whose id alone may also be one of its parent's. */
export function callKey(thread: string, call: string): string {
  return `${thread}/${call}`;
}

/** A subagent's own conversation, kept current while it is `wanted`. */
export function useThread(session: string, thread: string, wanted: boolean): Message[] {
  useEffect(() => {
    if (!wanted) return;
    void loadThread(session, thread);
    return subscribe((event) => {
      if (event.type === "connection" && event.state === "restored") void loadThread(session, thread);
      if (event.type === "thread" && event.session === session && event.thread === thread)
        hold(session, thread, [event.message]);
    });
  }, [session, thread, wanted]);

  return useStore(threadOf(`${session}/${thread}`));
}
