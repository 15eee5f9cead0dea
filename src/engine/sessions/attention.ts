import * as z from "zod";
import type { Client } from "../handlers.ts";
import { openStored } from "../stored.ts";

/** What the person is looking at, and which results they have yet to see. */
export type Attention = {
  /** Gives the function to call when the client leaves. */
  addClient(client: Client): () => void;
  isInView(session: string): boolean;
  isUnread(session: string): boolean;
  /** The result is unread unless somebody is looking. */
  noteResult(session: string): void;
  markRead(session: string): void;
};

export async function openAttention(home: string): Promise<Attention> {
  const stored = await openStored(home, "unread", z.object({ sessions: z.array(z.string()).default([]) }));
  const clients = new Set<Client>();
  const isInView = (session: string): boolean => [...clients].some(({ viewing }) => viewing === session);
  const isUnread = (session: string): boolean => stored.get().sessions.includes(session);

  return {
    addClient(client) {
      clients.add(client);
      return () => clients.delete(client);
    },
    isInView,
    isUnread,
    noteResult(session) {
      if (isUnread(session) || isInView(session)) return;
      stored.set({ sessions: [...stored.get().sessions, session] });
    },
    markRead(session) {
      if (isUnread(session)) stored.set({ sessions: stored.get().sessions.filter((other) => other !== session) });
    },
  };
}
