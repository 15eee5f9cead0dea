import type { FailureReport } from "../../../protocol/failure.ts";
import { useAnswer } from "../../app/calls.ts";
import { text } from "./strings.ts";

export type ChatOption = { value: string; label: string };

/** The chats that an app's bot is in. Each reading is a call to Lark. */
export function useChats(app: string | undefined, revision = 0): { chats: ChatOption[]; failure?: FailureReport } {
  const { value = [], failure } = useAnswer("lark/chats", app ? { app } : undefined, revision);
  return { chats: value.map(({ chat, name }) => ({ value: chat, label: name ?? text.pairedChat })), failure };
}
