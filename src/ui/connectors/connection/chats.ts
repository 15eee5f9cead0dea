import type { FailureReport } from "../../../protocol/failure.ts";
import { useAnswer } from "../../app/calls.ts";
import { text } from "./strings.ts";

export type ChatOption = { value: string; label: string };
type Chats = { chats: ChatOption[]; isRead: boolean; failure?: FailureReport };

/** The chats that an app's bot is in. Each reading is a call to Lark. */
export function useChats(app: string | undefined, revision = 0): Chats {
  const { input, value = [], failure } = useAnswer("lark/chats", app ? { app } : undefined, revision);
  // Another app's chats must not be offered while this one's are being read.
  if (!input || input.app !== app) return { chats: [], isRead: false };
  const chats = value.map(({ chat, name }) => ({ value: chat, label: name ?? text.pairedChat }));
  return { chats, isRead: true, failure };
}
