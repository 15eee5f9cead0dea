import { ArrowUp, ListEnd, Square } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { AttachmentView } from "../../protocol/attached.ts";
import { api } from "../api.ts";
import { describeCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { draftOf, returnToDraft } from "../composer/drafts.ts";
import { text as composerText } from "../composer/strings.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { stopTurn } from "../session/actions.ts";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";
import "../composer/composer.css";

/** It offers only what the host has declared. */
export function HostComposer({ view }: { view: AttachmentView }): ReactNode {
  const { id: attachment, capabilities, lifecycle } = view;
  const draft = useStore(draftOf(attachment));
  const blank = draft.trim() === "";
  const steers = capabilities.live_steering && lifecycle === "running";
  const isDirect = capabilities.live_steering && lifecycle !== "stale";

  async function send(delivery: "steer" | "queue"): Promise<void> {
    if (blank) return;
    draftOf(attachment).set("");
    const sent = await attempt(api["attach/send"]({ attachment, text: draft, delivery, key: crypto.randomUUID() }));
    if (!sent) returnToDraft(attachment, draft);
  }

  const sendAtOnce = (): void => void send(steers ? "steer" : "queue");

  function onKeyDown(event: KeyboardEvent): void {
    if (pressed(event, "Enter")) sendAtOnce();
    else if (pressed(event, "Alt+Enter")) void send("queue");
    else return;
    event.preventDefault();
  }

  const invitation = isDirect ? text.message : text.queueMessage;
  return (
    <div className="composer" data-pane>
      <textarea
        rows={1}
        aria-label={composerText.message}
        placeholder={steers ? composerText.steerHint : invitation}
        value={draft}
        onChange={(event) => draftOf(attachment).set(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="composer-bar">
        <span className="spacer" />
        {steers && !blank && (
          <Button variant="quiet" icon={ListEnd} onClick={() => send("queue")}>
            {composerText.queue}
          </Button>
        )}
        {!(steers && blank) && (
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={steers ? text.steer : composerText.send}
            keys="Enter"
            disabled={blank}
            onClick={sendAtOnce}
          />
        )}
        {capabilities.interrupt && lifecycle === "running" && (
          <IconButton
            variant="plain"
            className="composer-stop"
            icon={Square}
            label={describeCommand("stop").label}
            onClick={(event) => event.detail < 2 && stopTurn(attachment)}
          />
        )}
      </div>
    </div>
  );
}
