import { FileDiff, MessagesSquare, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import type { EvidenceView } from "../../../protocol/index.ts";
import { showChanges, showLedger, showSession } from "../../app/navigation.ts";
import { localized } from "../../i18n/codes.ts";
import { Button } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Output } from "../../kit/Output.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { ChangedFiles } from "./ChangedFiles.tsx";
import { text } from "./strings.ts";

export function EvidenceDetails({ evidence, facts }: { evidence: EvidenceView; facts: string }): ReactNode {
  const { data, failure } = useEngineQuery("goal/evidence_detail", { goal: evidence.goal, evidence: evidence.id });
  if (!data) return failure && <Problem failure={failure} />;
  const { check, report, displaced, session, turn_id } = data;
  const hasCause = evidence.standing === "failed" || evidence.outcome === "review";
  return (
    <div className="evidence-details">
      <p className="meta">{facts}</p>
      {hasCause && <p>{localized({ message: evidence.summary, i18n: evidence.i18n })}</p>}
      {check && (
        <div className="goal-output">
          <code>
            <Literal>{check.line}</Literal>
          </code>
          {check.output.trim() && <Output>{check.output}</Output>}
        </div>
      )}
      {report && <p className="evidence-report">{text.said(report)}</p>}
      {evidence.attempt !== undefined && <ChangedFiles attempts={[evidence]} />}
      {displaced && <p className="meta">{text.displaced(displaced)}</p>}
      {session && <Links session={session} turn={turn_id} />}
    </div>
  );
}

/** Only the links to an attempt's changes, session and ledger. */
export function EvidenceLinks({ evidence }: { evidence: EvidenceView }): ReactNode {
  const { data } = useEngineQuery("goal/evidence_detail", { goal: evidence.goal, evidence: evidence.id });
  return data?.session && <Links session={data.session} turn={data.turn_id} />;
}

function Links({ session, turn }: { session: string; turn?: string }): ReactNode {
  function inSession(show: () => void): void {
    showSession(session);
    show();
  }
  return (
    <div className="goal-buttons">
      {turn && (
        <Button icon={FileDiff} onClick={() => inSession(() => showChanges({ turn }))}>
          {text.changes}
        </Button>
      )}
      <Button icon={MessagesSquare} onClick={() => showSession(session)}>
        {text.session}
      </Button>
      <Button icon={ScrollText} onClick={() => inSession(() => showLedger({ record: turn }))}>
        {text.ledger}
      </Button>
    </div>
  );
}
