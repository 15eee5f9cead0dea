import type { FailureReport } from "../../../protocol/index.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { text } from "./strings.ts";

export type ChatOption = { value: string; label: string };
type Chats = { chats: ChatOption[]; isLoaded: boolean; failure?: FailureReport };

/** The chats that an app's bot is in. Each load is a call to Lark. */
export function useChats(app: string | undefined): Chats {
  const { input, data = [], failure } = useEngineQuery("lark/chats", app ? { app } : undefined);
  // Another app's chats must not be offered while this one's are loading.
  if (!input || input.app !== app) return { chats: [], isLoaded: false };
  const chats = data.map(({ chat, name }) => ({ value: chat, label: name ?? text.pairedChat }));
  return { chats, isLoaded: true, failure };
}
