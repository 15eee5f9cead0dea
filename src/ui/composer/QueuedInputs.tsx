import { CornerDownRight, X } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { QueuedInput } from "../../protocol/records.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { wordsOrImages } from "../attachments/strings.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { connected } from "../query/events.ts";
import { continueTurn } from "../session/actions.ts";
import { isAtWork } from "../session/activity.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { outboxOf, returnToDraft } from "./drafts.ts";
import { text } from "./strings.ts";

/** What the person has sent and the model has not seen. Taking one back returns it to the composer. */
export function QueuedInputs({ session, feed }: { session: SessionSummary; feed: Feed }): ReactNode {
  const queued = useStore(feed.store, ({ live }) => live?.queued)?.filter(({ author }) => author === "person") ?? [];
  const outbox = useStore(outboxOf(session.id));
  const stranded = useStore(connected) ? [] : outbox;
  if (queued.length + stranded.length === 0) return null;
  const atWork = isAtWork(session.status);

  async function takeBack(input: QueuedInput): Promise<void> {
    const cancelled = await attempt(api["turn/cancel"]({ session: session.id, input_id: input.id }));
    if (cancelled) returnToDraft(session.id, input.text, input.images);
  }

  function timing({ delivery }: QueuedInput): string {
    if (!atWork) return text.held;
    return delivery === "steer" ? text.afterStep : text.afterTurn;
  }

  return (
    <ul className="queued" aria-label={text.queued}>
      {queued.map((input, index) => (
        <Waiting key={input.id} words={input.text} timing={timing(input)}>
          {!atWork && !session.read_only && index === 0 && (
            <Button variant="quiet" onClick={() => continueTurn(session.id)}>
              {text.sendNow}
            </Button>
          )}
          <IconButton icon={X} label={text.takeBack} onClick={() => takeBack(input)} />
        </Waiting>
      ))}
      {stranded.map((message) => (
        <Waiting key={message.key} words={message.text} timing={text.offline} />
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
