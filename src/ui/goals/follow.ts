import { useEffect, useState } from "react";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import { readEvidence } from "../../protocol/goal-evidence.ts";
import type { EvidenceView, GoalStatus } from "../../protocol/goals.ts";
import { api, subscribe } from "../api.ts";

/** `evidence` is oldest first. */
type Followed = { status?: GoalStatus; evidence: EvidenceView[]; failure?: FailureReport };

/** One goal as it unfolds. However fast it changes, one reading is under way at a time. */
export function useGoal(goal: string): Followed {
  const [followed, setFollowed] = useState<Followed>({ evidence: [] });

  useEffect(() => {
    let evidence: EvidenceView[] = [];
    let reading = false;
    let outdated = false;

    async function read(): Promise<void> {
      outdated = reading;
      if (reading) return;
      reading = true;
      try {
        const status = await api["goal/status"]({ goal });
        evidence = await readEvidence(api, goal, evidence);
        setFollowed({ status, evidence });
      } catch (error) {
        setFollowed((last) => ({ ...last, failure: reportOf(error) }));
      }
      reading = false;
      if (outdated) await read();
    }

    void read();
    return subscribe((event) => {
      const changed = event.type === "goal" && event.goal.id === goal;
      if (changed || (event.type === "connection" && event.state === "restored")) void read();
    });
  }, [goal]);

  return followed;
}
