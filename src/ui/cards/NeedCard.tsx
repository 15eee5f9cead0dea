import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { Need } from "../../protocol/methods/turns.ts";
import { needs } from "../app/directory.ts";
import { WorkUnderReview } from "../goals/evidence/GateWork.tsx";
import { GateCard } from "../needs/GateCard.tsx";
import { useStore } from "../store.ts";
import { ApprovalCard } from "./ApprovalCard.tsx";
import { QuestionCard } from "./QuestionCard.tsx";

/** The oldest thing that this session waits for. */
export function NeedCard({ session }: { session: SessionSummary }): ReactNode {
  const need = useStore(needs, (all) => all.find((each) => each.session === session.id));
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
