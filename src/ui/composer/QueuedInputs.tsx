import { CornerDownRight, X } from "lucide-react";
import type { ReactNode } from "react";
import type { QueuedInput, SessionSummary } from "../../protocol/index.ts";
import { isUndecided } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { useHost } from "../attached/directory.ts";
import { waits } from "../attached/strings.ts";
import { Undecided } from "../attached/Undecided.tsx";
import { wordsOrImages } from "../attachments/strings.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { connected } from "../query/events.ts";
import { sendWaiting } from "../session/actions.ts";
import { isAtWork } from "../session/activity.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { outboxOf, returnToDraft } from "./drafts.ts";
import { text } from "./strings.ts";

/** What the person has sent and the model has not seen. Taking one back returns it to the composer. */
export function QueuedInputs({ session, feed }: { session: SessionSummary; feed: Feed }): ReactNode {
  const host = useHost(session.id);
  // The transcript shows a message as soon as a host has it, unless all that we see of the host is its queue.
  const isShown = ({ author, status }: QueuedInput): boolean =>
    author === "person" && (status?.state !== "running" || host?.route === "queue");
  const queued = useStore(feed.store, ({ live }) => live?.queued)?.filter(isShown) ?? [];
  const outbox = useStore(outboxOf(session.id));
  const stranded = useStore(connected) ? [] : outbox;
  if (queued.length + stranded.length === 0) return null;
  const atWork = isAtWork(session.status);

  async function takeBack(input: QueuedInput): Promise<void> {
    const cancelled = await attempt(api["turn/cancel"]({ session: session.id, input_id: input.id }));
    if (cancelled) returnToDraft(session.id, input.text, input.images);
  }

  const isHeld = host ? host.held : !atWork && !session.read_only;
  const isWaiting = ({ status }: QueuedInput): boolean => !status || status.state === "queued";

  function timing(input: QueuedInput): string {
    if (host && !isHeld) return isWaiting(input) ? waits.queued : waits.running;
    if (!atWork) return text.held;
    return input.delivery === "steer" ? text.afterStep : text.afterTurn;
  }

  return (
    <ul className="queued" aria-label={text.queued}>
      {queued.map((input) =>
        input.status && isUndecided(input.status) ? (
          <Undecided key={input.id} session={session.id} input={input} />
        ) : (
          <Waiting key={input.id} words={input.text} timing={timing(input)}>
            {isHeld && input === queued.find(isWaiting) && (
              <Button variant="quiet" onClick={() => sendWaiting(session.id)}>
                {text.sendNow}
              </Button>
            )}
            {isWaiting(input) && <IconButton icon={X} label={text.takeBack} onClick={() => takeBack(input)} />}
          </Waiting>
        ),
      )}
      {stranded.map((message) => (
        <Waiting key={message.key} words={message.text} timing={text.held}>
          <CopyButton value={message.text} />
        </Waiting>
      ))}
    </ul>
  );
}

function Waiting({ words, timing, children }: { words: string; timing: string; children?: ReactNode }): ReactNode {
  const start = wordsOrImages(words).slice(0, 1000);
  return (
    <li>
      <CornerDownRight />
      <span className="truncate spacer" title={start}>
        {start}
      </span>
      <span className="meta">{timing}</span>
      {children}
    </li>
  );
}
