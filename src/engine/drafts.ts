import * as z from "zod";
import { withoutKeys } from "../system/keys.ts";
import { openStored } from "./stored.ts";

/** Unsent text, by key. Saving empty text removes the draft. */
export type Drafts = { all(): Record<string, string>; save(key: string, text: string): void };

export async function openDrafts(home: string): Promise<Drafts> {
  const stored = await openStored(home, "drafts", z.record(z.string(), z.string()));
  return {
    all: stored.get,
    save(key, text) {
      const { [key]: before = "", ...others } = stored.get();
      if (text !== before) stored.set(text ? { ...others, [key]: withoutKeys(text) } : others);
    },
  };
}
