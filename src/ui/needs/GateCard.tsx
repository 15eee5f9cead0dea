import type { ReactNode } from "react";
import type { GateView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { CallDetails, CallPlace, questionAbout } from "../cards/CallDetails.tsx";
import { Card, typedIn } from "../cards/Card.tsx";
import { ScrollBox } from "../cards/ScrollBox.tsx";
import { pauses } from "../computer/strings.ts";
import { withoutCode } from "../goals/state-strings.ts";
import { localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Literal } from "../kit/Literal.tsx";
import { Markdown } from "../kit/Markdown.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { useStore } from "../store.ts";
import { BudgetSpent } from "./BudgetSpent.tsx";
import { PlanSteps } from "./PlanSteps.tsx";
import { Review, useReviewComments } from "./Review.tsx";
import { approveLabels, denyLabels, text, titles } from "./strings.ts";
import "./needs.css";

/** A decision that a goal waits for. `links` lead to the work that it is about. */
export function GateCard({ gate, links }: { gate: GateView; links?: ReactNode }): ReactNode {
  const { id, kind } = gate;
  const typed = useStore(typedIn(id));
  const { data: detail, failure: loadFailure } = useEngineQuery("gate/detail", { gate: id });
  const { data: call, failure: callFailure } = useEngineQuery("gate/call", { gate: id });
  const { data: patch, failure: patchFailure } = useEngineQuery("gate/patch", { gate: id });
  const { busy, failure = loadFailure ?? callFailure ?? patchFailure, run } = useAction();
  const comments = useReviewComments(gate);
  const isQuestion = kind === "question";
  // Approving stays disabled until the gate's detail has loaded.
  const isLoaded = detail !== undefined && call !== undefined && patch !== undefined;
  const canApprove = !busy && isLoaded && (!isQuestion || typed.trim() !== "");

  function resolve(approve: boolean, words = typed): void {
    const answer = (...parts: string[]): Promise<boolean> =>
      api["gate/resolve"]({ gate: id, approve, text: [words, ...parts].join("\n\n").trim() || undefined });
    void run(() => (approve || !comments ? answer() : comments.send(answer)));
  }

  return (
    <Card
      title={titles[kind]}
      detail={call && <CallPlace call={call} />}
      onKeyDown={(event) => pressed(event, "Mod+Enter") && canApprove && resolve(true)}
    >
      <ScrollBox className="card-question">
        {call ? <p>{questionAbout(call)}</p> : <Subject gate={gate} />}
        {gate.draft && <p>{pauses[gate.draft]}</p>}
        {[...new Set(gate.options)].map((option) => (
          <button key={option} type="button" className="card-option" onClick={() => resolve(true, option)}>
            {option}
          </button>
        ))}
      </ScrollBox>
      {call && <CallDetails call={call} />}
      {kind === "plan" && <PlanSteps gate={gate} />}
      {kind !== "plan" && call === null && detail && patch !== undefined && (
        <Detail gate={gate} patch={patch}>
          {detail}
        </Detail>
      )}
      {links}
      {comments && <p className="meta">{comments.note}</p>}
      {failure && <Problem failure={failure} />}
      <div className="card-actions">
        {(gate.todo || kind === "plan") && (
          <Input
            aria-label={isQuestion ? text.answer : text.note}
            placeholder={isQuestion ? text.answer : text.note}
            value={typed}
            onChange={(event) => typedIn(id).set(event.target.value)}
            onKeyDown={(event) => isQuestion && pressed(event, "Enter") && canApprove && resolve(true)}
          />
        )}
        {kind === "delivery" && (
          <Button
            size="large"
            disabled={busy}
            onClick={() => run(() => api["gate/choose"]({ gate: id, choice: "wait" }))}
          >
            {text.wait}
          </Button>
        )}
        <Button size="large" disabled={busy} onClick={() => resolve(false)}>
          {denyLabels[kind]}
        </Button>
        <Button size="large" variant="primary" disabled={!canApprove} onClick={() => resolve(true)}>
          {approveLabels[kind]}
        </Button>
      </div>
    </Card>
  );
}

function Subject({ gate }: { gate: GateView }): ReactNode {
  const words = withoutCode({ message: gate.text, i18n: gate.i18n });
  if (gate.kind === "question") return <Markdown>{words}</Markdown>;
  if (gate.kind === "budget") return <BudgetSpent goal={gate.goal} />;
  if (gate.kind === "outcome") return <p>{text.outcomeWhy}</p>;
  if (gate.subject && ["review", "stuck", "handover"].includes(gate.kind)) return <p>{gate.subject}</p>;
  return (
    <p className="gate-subject">
      <Literal>{words}</Literal>
    </p>
  );
}

function Cause({ gate }: { gate: string }): ReactNode {
  const { data } = useEngineQuery("gate/cause", { gate });
  return data && <pre className="gate-detail">{localized(data)}</pre>;
}

function Detail({
  gate: { id, kind, goal },
  patch,
  children,
}: {
  gate: GateView;
  patch: string;
  children: string;
}): ReactNode {
  if (kind === "review") return <Review goal={goal} detail={children} patch={patch} />;
  if (kind === "fault") return <Cause gate={id} />;
  return <pre className="gate-detail">{kind === "approval" ? <Literal>{children}</Literal> : children}</pre>;
}
