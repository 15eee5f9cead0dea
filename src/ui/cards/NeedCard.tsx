import type { ReactNode } from "react";
import type { Need, SessionSummary } from "../../protocol/index.ts";
import { WorkUnderReview } from "../goals/evidence/GateWork.tsx";
import { GateCard } from "../needs/GateCard.tsx";
import { useList } from "../query/hooks.ts";
import { ApprovalCard } from "./ApprovalCard.tsx";
import { QuestionCard } from "./QuestionCard.tsx";

/** The card for this session's oldest open approval or question. */
export function NeedCard({ session }: { session: SessionSummary }): ReactNode {
  const need = useList("need/list", (all) => all.find((each) => each.session === session.id));
  return need && <CardFor need={need} />;
}

export function CardFor({ need }: { need: Need }): ReactNode {
  const { gate } = need;
  if (gate)
    return <GateCard key={need.id} gate={gate} links={gate.kind === "review" && <WorkUnderReview gate={gate} />} />;
  switch (need.kind) {
    case "approval":
      return <ApprovalCard key={need.id} need={need.id} session={need.session} request={need.request} />;
    case "question":
      return <QuestionCard key={need.id} need={need.id} question={need.question} />;
  }
}
