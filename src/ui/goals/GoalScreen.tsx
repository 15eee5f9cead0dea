import { type ReactNode, useState } from "react";
import { GoalCapabilities } from "../capabilities/GoalCapabilities.tsx";
import { DraftBar } from "../computer/DraftBar.tsx";
import { Problem } from "../kit/Problem.tsx";
import { GateCard } from "../needs/GateCard.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { AgentPane } from "./AgentPane.tsx";
import { Board } from "./board/Board.tsx";
import { GoalChanges } from "./delivery/GoalChanges.tsx";
import { EvidenceList } from "./evidence/EvidenceList.tsx";
import { GateWork } from "./evidence/GateWork.tsx";
import { Proof } from "./evidence/Proof.tsx";
import { GoalHeader } from "./GoalHeader.tsx";
import { Meters } from "./Meters.tsx";
import { ShowMore } from "./ShowMore.tsx";
import { Timeline } from "./timeline/Timeline.tsx";

/** All of one goal: its gates, board, evidence and conversation. */
export function GoalScreen({ goal }: { goal: string }): ReactNode {
  const { data: status, failure: statusFailure } = useEngineQuery("goal/status", { goal });
  const { data: evidence, failure = statusFailure } = useEngineQuery("goal/evidence", { goal });
  const [withConversation, setWithConversation] = useState(true);
  const [agent, setAgent] = useState<string>();

  function showAgent(id: string): void {
    setAgent(id);
    setWithConversation(true);
  }

  if (!status || !evidence) return failure && <Problem failure={failure} />;
  return (
    <>
      <GoalHeader status={status} withConversation={withConversation} onConversation={setWithConversation} />
      <div className="goal">
        <div className="goal-work" data-pane>
          {failure && <Problem failure={failure} />}
          {!withConversation && <DraftBar goal={goal} />}
          <Meters status={status} />
          <ShowMore items={status.gates} first={3}>
            {(gate) => (
              <GateCard
                key={gate.id}
                gate={gate}
                links={<GateWork gate={gate} todos={status.todos} evidence={evidence} />}
              />
            )}
          </ShowMore>
          <Timeline status={status} evidence={evidence} onAgent={showAgent} />
          <Board status={status} evidence={evidence} />
          <Proof status={status} evidence={evidence} />
          <GoalChanges status={status} />
          <GoalCapabilities goal={goal} />
          <EvidenceList status={status} evidence={evidence} />
        </div>
        {withConversation && <AgentPane status={status} chosen={agent} onChoose={setAgent} />}
      </div>
    </>
  );
}
