import { Failure } from "../../protocol/failure.ts";
import { t } from "../../protocol/text.ts";
import type { Chat } from "../goals/chat.ts";
import type { Line } from "./line.ts";

/** A connector's way to an attached agent: the same queue as the window's. */
export function chatOver(line: Line): Chat {
  const { queue } = line;
  return {
    send: async (input) => void line.send(input),
    async withdraw(key) {
      const entry = queue.byKey(key);
      if (entry?.state === "queued" || entry?.state === "timed_out") queue.decide(entry.id, "dead_letter");
      return !entry || queue.get(entry.id).state === "dead_letter";
    },
    async answerTo(key, signal) {
      do {
        const entry = queue.byKey(key);
        if (!entry || entry.state === "dead_letter") return undefined;
        const id = entry.turn ?? entry.id;
        if (entry.state === "completed") return { id, text: entry.reply };
        if (entry.state === "interrupted" || entry.state === "failed") return { id };
      } while (await line.nextChange(signal));
      signal.throwIfAborted();
      throw new Failure("unavailable", t("attached.detached"));
    },
  };
}
