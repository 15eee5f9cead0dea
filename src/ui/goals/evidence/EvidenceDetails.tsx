import { FileDiff, MessagesSquare, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EvidenceView, Exchange, GoalStatus } from "../../../protocol/index.ts";
import { peekAtSession, showChanges, showLedger, showSession } from "../../app/navigation.ts";
import { formatDateTime } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Output } from "../../kit/Output.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { approveLabels, denyLabels, titles } from "../../needs/strings.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { withoutCode } from "../state-strings.ts";
import { ChangedFiles } from "./ChangedFiles.tsx";
import { filesOf, GoalDiffs } from "./GoalDiffs.tsx";
import { text } from "./strings.ts";

export function EvidenceDetails({ evidence, status }: { evidence: EvidenceView; status: GoalStatus }): ReactNode {
  const { data, failure } = useEngineQuery("goal/evidence_detail", { goal: evidence.goal, evidence: evidence.id });
  if (!data) return failure && <Problem failure={failure} />;
  const { asked = [], check, report, displaced } = data;
  const facts = [status.agents.length > 1 && evidence.agent, formatDateTime(evidence.at)];
  const isRepeated = asked.some(({ question }) => question.message.includes(evidence.summary));
  const hasCause = !isRepeated && (evidence.standing !== "reported" || evidence.outcome !== "asked");
  return (
    <div className="evidence-details">
      <p className="meta">{facts.filter(Boolean).join(" · ")}</p>
      {hasCause && <p>{withoutCode({ message: evidence.summary, i18n: evidence.i18n })}</p>}
      {asked.map((exchange, index) => (
        <Asked key={index} exchange={exchange} />
      ))}
      {check && (
        <div className="goal-output">
          <code>
            <Literal>{check.line}</Literal>
          </code>
          {check.output.trim() && <Output>{check.output}</Output>}
        </div>
      )}
      {report && <p className="evidence-report">{text.said(report)}</p>}
      {(evidence.attempt !== undefined || evidence.changed) && (
        <ChangedFiles goal={evidence.goal} attempts={[evidence]} />
      )}
      {displaced && <p className="meta">{text.displaced(displaced)}</p>}
      <EvidenceLinks evidence={evidence} />
    </div>
  );
}

function Asked({ exchange: { kind, question, state, answer } }: { exchange: Exchange }): ReactNode {
  const isDecided = state === "approved" || state === "rejected";
  const verdict = isDecided ? text.chose((state === "approved" ? approveLabels : denyLabels)[kind]) : text[state];
  return (
    <blockquote className="gate-report">
      <p className="meta">{titles[kind]}</p>
      <p className="evidence-report">
        <Literal>{withoutCode(question)}</Literal>
      </p>
      {!(kind === "question" && state === "approved") && <p>{verdict}</p>}
      {answer && <p className="evidence-report">{text.wrote(answer)}</p>}
    </blockquote>
  );
}

/** Only the links to an attempt's changes, session and ledger. */
export function EvidenceLinks({ evidence }: { evidence: EvidenceView }): ReactNode {
  const { data } = useEngineQuery("goal/evidence_detail", { goal: evidence.goal, evidence: evidence.id });
  const [showsDiffs, setShowsDiffs] = useState(false);
  const { session = "", turn_id: turn, in_lane } = data ?? {};
  if (!session) return null;
  return (
    <div className="goal-buttons">
      {turn && (
        <Button
          icon={FileDiff}
          onClick={() => (in_lane ? setShowsDiffs(true) : peekAtSession(session, () => showChanges({ turn })))}
        >
          {text.changes}
        </Button>
      )}
      <Button icon={MessagesSquare} onClick={() => showSession(session)}>
        {text.session}
      </Button>
      <Button icon={ScrollText} onClick={() => peekAtSession(session, () => showLedger({ record: turn }))}>
        {text.ledger}
      </Button>
      {showsDiffs && (
        <GoalDiffs goal={evidence.goal} files={filesOf([evidence])} onClose={() => setShowsDiffs(false)} />
      )}
    </div>
  );
}
