import { MessageSquareText } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { showConversation } from "../app/navigation.ts";
import { typedIn } from "../cards/Card.tsx";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { CommentBox } from "./CommentBox.tsx";
import { commentText } from "./comment-strings.ts";
import { isWritten, placeOf, sendComments, useComments } from "./comments.ts";

export function SessionComments({ session }: { session: string }): ReactNode {
  async function send(text: string): Promise<void> {
    await api["turn/send"]({ session, text, key: crypto.randomUUID() });
    showConversation();
  }
  return <CommentBar owner={session} action={commentText.send} send={send} />;
}

type GoalCommentsProps = { goal: string; todo?: string; onSent(): void };

/** They send back the work that waits for a review. If none does, or it is not clear which, they become a todo. */
export function GoalComments({ goal, todo, onSent }: GoalCommentsProps): ReactNode {
  const { data: status } = useEngineQuery("goal/status", { goal });
  if (!status) return null;
  const reviews = status.gates.filter(({ kind }) => kind === "review");
  const review = reviews.length === 1 ? reviews[0] : reviews.find((gate) => gate.todo === todo);

  async function send(comments: string): Promise<void> {
    // A note that was typed on the review's card would otherwise be lost with it.
    const text = `${review ? typedIn(review.id).get() : ""}\n\n${comments}`.trim();
    const isSentBack = review && (await api["gate/resolve"]({ gate: review.id, approve: false, text }));
    if (!isSentBack) await api["todo/add"]({ goal, text });
    onSent();
  }
  return <CommentBar owner={goal} action={review ? commentText.sendBack : commentText.addTodo} send={send} />;
}

type CommentBarProps = { owner: string; action: string; send(message: string): Promise<void> };

/** Counts the unsent comments and sends them. Its list also holds those whose lines are no longer on show. */
function CommentBar({ owner, action, send }: CommentBarProps): ReactNode {
  const all = useComments(owner);
  const comments = all.filter(isWritten);
  const [isOpen, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const { busy, failure, run } = useAction();
  if (all.length === 0) return <p className="review-strip review-hint meta">{commentText.hint}</p>;
  return (
    <section className="comment-bar" aria-label={commentText.unsent}>
      {isOpen && (
        <div className="comment-list">
          {all.map((comment) => (
            <CommentBox
              key={comment.id}
              owner={owner}
              comment={comment}
              label={commentText.heading(comment.path, placeOf(comment))}
              onLeave={() => toggle.current?.focus()}
            />
          ))}
        </div>
      )}
      {failure && <Problem failure={failure} />}
      <div className="review-strip">
        <Button
          ref={toggle}
          variant="quiet"
          icon={MessageSquareText}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {commentText.count(comments.length)}
        </Button>
        <span className="spacer" />
        <Button
          variant="primary"
          disabled={busy || comments.length === 0}
          onClick={() => run(() => sendComments(owner, comments, send))}
        >
          {action}
        </Button>
      </div>
    </section>
  );
}
