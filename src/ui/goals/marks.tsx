import {
  BadgeCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Clock,
  Hand,
  LoaderCircle,
  type LucideIcon,
  MessageSquareQuote,
  Undo2,
  UserCheck,
} from "lucide-react";
import type { ReactNode } from "react";
import type { GoalState, Standing } from "../../protocol/index.ts";
import { standings, states } from "./state-strings.ts";
import "../session/session.css";

const MARKS: Record<GoalState | Standing | "undone", { Icon: LucideIcon; className: string }> = {
  ready: { Icon: CircleDashed, className: "" },
  running: { Icon: LoaderCircle, className: "tone-working spinning" },
  waiting: { Icon: Clock, className: "" },
  needs_you: { Icon: Hand, className: "tone-needs-you" },
  stopped: { Icon: CirclePause, className: "" },
  finished: { Icon: BadgeCheck, className: "tone-verified" },
  undone: { Icon: Undo2, className: "" },
  verified: { Icon: BadgeCheck, className: "tone-verified" },
  reviewed: { Icon: UserCheck, className: "tone-verified" },
  // Work that only the agent says is done must not look verified.
  reported: { Icon: MessageSquareQuote, className: "" },
  failed: { Icon: CircleX, className: "tone-failed" },
};

/** The one place where a goal's state, or the standing of its work, gets its glyph and colour. */
export function Mark({ of }: { of: GoalState | Standing | "undone" }): ReactNode {
  const { Icon, className } = MARKS[of];
  const label = { ...states, ...standings }[of];
  return (
    <span className={`status-mark ${className}`} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}
