import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EvidenceView, GoalStatus } from "../../../protocol/index.ts";
import { wasUndone } from "../../../protocol/index.ts";
import { Mark } from "../marks.tsx";
import { ShowMore } from "../ShowMore.tsx";
import { EvidenceDetails } from "./EvidenceDetails.tsx";
import { outcomes, text } from "./strings.ts";
import "./evidence.css";

/** Newest first. */
export function EvidenceList({ status, evidence }: { status: GoalStatus; evidence: EvidenceView[] }): ReactNode {
  return (
    <section className="goal-section" aria-label={text.evidence}>
      <header>
        <h2>{text.evidence}</h2>
      </header>
      {evidence.length === 0 && <p className="meta">{text.none}</p>}
      <ShowMore items={evidence.toReversed()} first={8}>
        {(each) => <EvidenceRow key={each.id} evidence={each} status={status} />}
      </ShowMore>
    </section>
  );
}

function EvidenceRow({ evidence, status }: { evidence: EvidenceView; status: GoalStatus }): ReactNode {
  const [open, setOpen] = useState(false);
  const { standing, outcome, attempt } = evidence;
  const todo = status.todos.find(({ id }) => id === evidence.todo);
  const finishes = !evidence.todo && outcome === "verified";
  const isGone = wasUndone(evidence, status);
  return (
    <article className="evidence">
      <button type="button" className="list-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Mark of={isGone || outcome === "undone" ? "undone" : finishes ? "finished" : standing} />
        <span>{finishes ? text.finished : outcomes[outcome]}</span>
        {isGone && <span className="meta">{text.sinceUndone}</span>}
        <span className="truncate spacer meta">{todo?.text}</span>
        <span className="meta">{attempt && text.attempt(attempt)}</span>
        <ChevronRight />
      </button>
      {open && <EvidenceDetails evidence={evidence} status={status} />}
    </article>
  );
}
