import { CornerDownRight, X } from "lucide-react";
import type { ReactNode } from "react";
import { type AttachedMessage, type AttachmentView, isUndecided } from "../../protocol/attached.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { returnToDraft } from "../composer/drafts.ts";
import { text as composerText } from "../composer/strings.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { text, waits } from "./strings.ts";

type Waiting = AttachedMessage & { state: keyof typeof waits };

/** What the host has not answered. The transcript shows a message as soon as a live host or a worker has it. */
export function WaitingMessages({ view, messages }: { view: AttachmentView; messages: AttachedMessage[] }): ReactNode {
  const { id: attachment, route, held } = view;
  const waiting = messages.filter(
    (message): message is Waiting =>
      message.state === "queued" ||
      isUndecided(message) ||
      (message.state === "running" && route === "queue") ||
      (message.state === "failed" && message === messages.at(-1)),
  );
  if (waiting.length === 0) return null;

  function decide({ id: message }: AttachedMessage, decision: "requeue" | "dead_letter"): Promise<unknown> {
    return api["attach/decide"]({ attachment, message, decision });
  }

  function takeBack(message: AttachedMessage): void {
    void attempt(decide(message, "dead_letter").then(() => returnToDraft(attachment, message.text)));
  }

  return (
    <ul className="queued host-waiting" aria-label={composerText.queued}>
      {waiting.map((message) => (
        <li key={message.id}>
          <CornerDownRight />
          <div className="spacer truncate" title={message.reply}>
            {message.text.slice(0, 1000)}
            <p className={isUndecided(message) ? "meta tone-needs-you" : "meta"}>{waits[message.state]}</p>
          </div>
          {isUndecided(message) && (
            <>
              <Button onClick={() => attempt(decide(message, "requeue"))}>{text.requeue}</Button>
              <Button variant="quiet" onClick={() => attempt(decide(message, "dead_letter"))}>
                {text.deadLetter}
              </Button>
            </>
          )}
          {message.state === "queued" && held && (
            <Button variant="quiet" onClick={() => attempt(api["attach/resume"]({ attachment }))}>
              {composerText.sendNow}
            </Button>
          )}
          {message.state === "queued" && (
            <IconButton icon={X} label={composerText.takeBack} onClick={() => takeBack(message)} />
          )}
        </li>
      ))}
    </ul>
  );
}
