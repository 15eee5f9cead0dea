import * as z from "zod";
import { withoutKeys } from "../system/index.ts";
import { sessionId } from "./sessions/catalog.ts";
import { openStored } from "./stored.ts";

/** Unsent text, by key. Saving empty text removes the draft. */
export type Drafts = {
  all(): Record<string, string>;
  save(key: string, text: string): void;
  /** A session's id ends in a mark of its workspace's path, so its draft gets a new key when the folder moves. */
  follow(from: string, to: string): void;
};

export async function openDrafts(home: string): Promise<Drafts> {
  const stored = await openStored(home, "drafts", z.record(z.string(), z.string()));
  return {
    all: stored.get,
    save(key, text) {
      const { [key]: before = "", ...others } = stored.get();
      if (text !== before) stored.set(text ? { ...others, [key]: withoutKeys(text) } : others);
    },
    follow(from, to) {
      const rekey = (key: string): string => key.replace(sessionId(from, ""), sessionId(to, ""));
      stored.set(Object.fromEntries(Object.entries(stored.get()).map(([key, text]) => [rekey(key), text])));
    },
  };
}
