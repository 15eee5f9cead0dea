import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Halt, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { showSession } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";
import { failureSentence } from "../i18n/codes.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { sentenceOf, WayOn } from "../transcript/TurnEnd.tsx";
import { titleOf } from "./actions.ts";
import { StatusMark } from "./StatusMark.tsx";
import { text } from "./strings.ts";

/** A halted session on "Needs you": why it halted, and the way on. */
export function HaltedItem({ session }: { session: SessionSummary }): ReactNode {
  const { id, halt } = session;
  if (!halt) return null;
  return (
    <article aria-label={titleOf(session)}>
      <header>
        <Button variant="quiet" icon={MessagesSquare} onClick={() => showSession(id)}>
          <span className="truncate">{titleOf(session)}</span>
        </Button>
        <time className="meta">{formatDateTime(session.updated_at)}</time>
      </header>
      {/* The next entry moves up under the pointer, and must not take the second click of a double click. */}
      <div className="notice halted" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
        <StatusMark status="halted" />
        <span className="spacer">{whyOf(halt)}</span>
        <WayOn session={id} failure={"failure" in halt ? halt.failure : undefined} />
        <Button variant="quiet" onClick={() => attempt(api["session/dismiss"]({ session: id }))}>
          {text.dismiss}
        </Button>
      </div>
    </article>
  );
}

function whyOf(halt: Halt): string {
  if (halt.reason === "unsent") return text.unsent;
  return "failure" in halt ? failureSentence(halt.failure.code) : sentenceOf(halt);
}
