import { Circle, CirclePause, Clock, Hand, LoaderCircle, Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionStatus } from "../../protocol/index.ts";
import { text } from "./strings.ts";
import "./session.css";

const MARKS = {
  running: { Icon: LoaderCircle, words: "working", className: "tone-working spinning" },
  needs_you: { Icon: Hand, words: "needsYou", className: "tone-needs-you" },
  halted: { Icon: CirclePause, words: "halted", className: "tone-needs-you" },
  waiting: { Icon: Clock, words: "waiting", className: "" },
  unread: { Icon: Circle, words: "unread", className: "tone-working unread" },
  busy: { Icon: Lock, words: "busy", className: "" },
} as const;

/** The one place where a session's state gets its glyph and colour. */
export function StatusMark({ status }: { status: SessionStatus | "halted" }): ReactNode {
  if (status === "idle") return null;
  const { Icon, words, className } = MARKS[status];
  return (
    <span className={`status-mark ${className}`} role="img" aria-label={text[words]} title={text[words]}>
      <Icon />
    </span>
  );
}
