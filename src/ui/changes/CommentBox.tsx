import { Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { commentText } from "./comment-strings.ts";
import { type Comment, changeComments, isWritten } from "./comments.ts";
import "./review.css";

/** `onLeave` gives the focus a place when the person is done with the comment, or removes it. */
type CommentBoxProps = { owner: string; comment: Comment; label: string; takesFocus?: boolean; onLeave(): void };

/** Each key is kept as it is typed, so there is nothing to save. */
export function CommentBox({ owner, comment, label, takesFocus, onLeave }: CommentBoxProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!takesFocus) return;
    field.current?.focus({ preventScroll: true });
    field.current?.scrollIntoView({ block: "nearest" });
  }, [takesFocus]);

  function write(text: string): void {
    changeComments(owner, (all) => all.map((each) => (each.id === comment.id ? { ...each, text } : each)));
  }

  function remove(): void {
    onLeave();
    changeComments(owner, (all) => all.filter(({ id }) => id !== comment.id));
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Around the box, Esc closes a dialog and Mod+Enter accepts the work.
    if (!["Enter", "Mod+Enter", "Escape"].some((keys) => pressed(event, keys))) return;
    event.preventDefault();
    event.stopPropagation();
    if (isWritten(comment)) onLeave();
    else remove();
  }

  return (
    <div className="comment">
      <label>
        <span className="meta">{label}</span>
        <textarea
          ref={field}
          rows={1}
          placeholder={commentText.placeholder}
          value={comment.text}
          onChange={(event) => write(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      <IconButton icon={Trash2} label={commentText.remove} onClick={remove} />
    </div>
  );
}
