import { useEffect, useState } from "react";
import { advanceItems } from "../../protocol/attached.ts";
import type { EngineEvent } from "../../protocol/engine-events.ts";
import type { AttachedConversation } from "../../protocol/methods/attached.ts";
import { api, subscribe } from "../api.ts";

function advance(
  known: AttachedConversation,
  event: Extract<EngineEvent, { attachment: string }>,
): AttachedConversation {
  if (event.seq <= known.seq || event.type === "attachment_removed") return known;
  if (event.type !== "attached_message") return { ...known, items: advanceItems(known.items, event) };
  const { message } = event;
  const messages = known.messages.some(({ id }) => id === message.id) ? known.messages : [...known.messages, message];
  return { ...known, messages: messages.map((each) => (each.id === message.id ? message : each)) };
}

/** The conversation as it unfolds. It is read again whenever the host is stale, since the reason is not broadcast. */
export function useConversation(attachment: string): AttachedConversation | undefined {
  const [conversation, setConversation] = useState<AttachedConversation>();

  useEffect(() => {
    let heardWhileReading: Parameters<typeof advance>[1][] | undefined;

    async function read(): Promise<void> {
      const heard: typeof heardWhileReading = [];
      heardWhileReading = heard;
      // It fails only for an attachment that has just gone, and then this is no longer shown.
      const opened = await api["attach/open"]({ attachment }).catch(() => undefined);
      heardWhileReading = undefined;
      if (opened) setConversation(heard.reduce(advance, opened));
    }

    void read();
    return subscribe((event) => {
      if (event.type === "connection" && event.state === "restored") void read();
      if (event.type === "attachment" && event.view.id === attachment && event.view.lifecycle === "stale") void read();
      if (!("attachment" in event) || event.attachment !== attachment) return;
      heardWhileReading?.push(event);
      setConversation((known) => known && advance(known, event));
    });
  }, [attachment]);

  return conversation;
}
