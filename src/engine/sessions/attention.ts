import * as z from "zod";
import type { Client } from "../handlers.ts";
import { openStored } from "../stored.ts";

/** What the person is looking at, which results they have yet to see, and which work they still wait for. */
export type Attention = {
  /** Gives the function to call when the client leaves. */
  addClient(client: Client): () => void;
  isInView(session: string): boolean;
  unread: SessionSet;
  /**
   * Those that were set to work here, and have not finished, been stopped by the person or been dismissed. A session is
   * added before its work begins, so that a kill leaves it in.
   */
  awaited: SessionSet;
  /** The result is unread unless somebody is looking. */
  noteResult(session: string): void;
};

/** It outlives the engine. */
type SessionSet = { has(session: string): boolean; add(session: string): void; delete(session: string): void };

export async function openAttention(home: string): Promise<Attention> {
  const [unread, awaited] = await Promise.all([openSet(home, "unread"), openSet(home, "awaited")]);
  const clients = new Set<Client>();
  const isInView = (session: string): boolean => [...clients].some(({ viewing }) => viewing === session);

  return {
    addClient(client) {
      clients.add(client);
      return () => clients.delete(client);
    },
    isInView,
    unread,
    awaited,
    noteResult(session) {
      if (!isInView(session)) unread.add(session);
    },
  };
}

async function openSet(home: string, name: string): Promise<SessionSet> {
  const stored = await openStored(home, name, z.object({ sessions: z.array(z.string()).default([]) }));
  const has = (session: string): boolean => stored.get().sessions.includes(session);

  function save(sessions: string[]): void {
    try {
      stored.set({ sessions });
    } catch {
      // The disk is full, say. A mark is not worth failing a turn or a Stop for.
    }
  }

  return {
    has,
    add(session) {
      if (!has(session)) save([...stored.get().sessions, session]);
    },
    delete(session) {
      if (has(session)) save(stored.get().sessions.filter((other) => other !== session));
    },
  };
}
