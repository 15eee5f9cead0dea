import { useEffect, useState } from "react";
import { lineOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/records.ts";
import { api, subscribe } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore, perKey, useStore } from "../store.ts";

const MOST_MESSAGES = 1000;

/** Kept outside the rows, so that one which scrolls back into view has its height at once. */
const threadOf = perKey(() => createStore<Message[]>([]));

function merged(held: Message[], more: Message[]): Message[] {
  const byId = new Map([...more, ...held].map((message) => [message.id, message]));
  return [...byId.values()].sort((a, b) => lineOf(a.id) - lineOf(b.id));
}

/** A subagent's own conversation, kept current while it is `wanted`. */
export function useThread(session: string, thread: string, wanted: boolean): Message[] {
  const [store] = useState(() => threadOf(`${session}/${thread}`));

  useEffect(() => {
    if (!wanted) return;
    const add = (messages: Message[]): void => store.update((held) => merged(held, messages));
    async function load(): Promise<void> {
      const page = await attempt(api["history/page"]({ session, thread, limit: MOST_MESSAGES }));
      add(page?.messages ?? []);
    }
    void load();
    return subscribe((event) => {
      if (event.type === "connection" && event.state === "restored") void load();
      if (event.type === "thread" && event.session === session && event.thread === thread) add([event.message]);
    });
  }, [store, session, thread, wanted]);

  return useStore(store);
}
