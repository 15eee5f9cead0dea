import type { ReactNode } from "react";
import type { Need, SessionSummary } from "../../protocol/index.ts";
import { lazyScreen } from "../app/lazy-screen.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { useList } from "../query/hooks.ts";
import { ApprovalCard } from "./ApprovalCard.tsx";
import { QuestionCard } from "./QuestionCard.tsx";

const GateWithWork = lazyScreen(async () => (await import("../needs/GateWithWork.tsx")).GateWithWork);

/** The card for this session's oldest open approval or question. */
export function NeedCard({ session }: { session: SessionSummary }): ReactNode {
  const need = useList("need/list", (all) => all.find((each) => each.session === session.id));
  return need && <CardFor need={need} />;
}

export function CardFor({ need }: { need: Need }): ReactNode {
  const { gate } = need;
  if (gate)
    return (
      <Boundary key={need.id}>
        <GateWithWork gate={gate} />
      </Boundary>
    );
  switch (need.kind) {
    case "approval":
      return <ApprovalCard key={need.id} need={need.id} session={need.session} request={need.request} />;
    case "question":
      return <QuestionCard key={need.id} need={need.id} question={need.question} />;
  }
}
