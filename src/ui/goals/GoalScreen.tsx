import { type ReactNode, useState } from "react";
import type { EvidenceView, GateView } from "../../protocol/goals.ts";
import { GoalCapabilities } from "../capabilities/GoalCapabilities.tsx";
import { DraftBar } from "../computer/DraftBar.tsx";
import { Problem } from "../kit/Problem.tsx";
import { GateCard } from "../needs/GateCard.tsx";
import { AgentPane } from "./AgentPane.tsx";
import { Board } from "./board/Board.tsx";
import { ChangedFiles, FilesOfGoal } from "./evidence/ChangedFiles.tsx";
import { EvidenceLinks } from "./evidence/EvidenceDetails.tsx";
import { EvidenceList } from "./evidence/EvidenceList.tsx";
import { useGoal } from "./follow.ts";
import { GoalHeader } from "./GoalHeader.tsx";
import { Meters } from "./Meters.tsx";
import { Some } from "./Some.tsx";

/** One goal in one view. This only composes. */
export function GoalScreen({ goal }: { goal: string }): ReactNode {
  const { status, evidence, failure } = useGoal(goal);
  const [withConversation, setWithConversation] = useState(true);
  if (!status) return failure && <Problem failure={failure} />;
  return (
    <>
      <GoalHeader status={status} withConversation={withConversation} onConversation={setWithConversation} />
      <div className="goal">
        <div className="goal-work" data-pane>
          {failure && <Problem failure={failure} />}
          {!withConversation && <DraftBar goal={goal} />}
          <Meters status={status} />
          <Some items={status.gates} first={3}>
            {(gate) => <GateCard key={gate.id} gate={gate} links={<WorkBehind gate={gate} evidence={evidence} />} />}
          </Some>
          <Board status={status} evidence={evidence} />
          <FilesOfGoal evidence={evidence} />
          <GoalCapabilities goal={goal} />
          <EvidenceList status={status} evidence={evidence} />
        </div>
        {withConversation && <AgentPane status={status} />}
      </div>
    </>
  );
}

function WorkBehind({ gate, evidence }: { gate: GateView; evidence: EvidenceView[] }): ReactNode {
  const attempts = evidence.filter(({ todo, attempt }) => todo === gate.todo && attempt !== undefined);
  const last = attempts.at(-1);
  if (!last) return null;
  return (
    <>
      {gate.kind === "review" && <ChangedFiles attempts={attempts} />}
      <EvidenceLinks evidence={last} />
    </>
  );
}
