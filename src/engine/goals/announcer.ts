import type { Gate } from "../../goals/index.ts";
import {
  detailOf,
  evidenceView,
  type Goals,
  gateView,
  goalOf,
  openGates,
  type Store,
  summarize,
} from "../../goals/index.ts";
import type { Need } from "../../protocol/index.ts";
import type { Bus } from "../bus.ts";
import { sessionId } from "../sessions/catalog.ts";

export const YES = "Yes";
export const NO = "No";

/** What the front ends have been told of a goal. */
type Published = { evidence: number; gates: string[] };

/** Gives the function that tells the front ends what is new in a goal, or that it is gone. */
export function createAnnouncer(bus: Bus, store: Store): (goals: Goals, id: string) => void {
  const known = (id: string): Published => ({
    evidence: goalOf(store, id).counts.evidence,
    gates: openGates(store, id).map((gate) => gate.id),
  });
  const published = new Map(store.goals.all("true").map(({ id }) => [id, known(id)]));

  return (goals, id) => {
    const before = published.get(id) ?? { evidence: 0, gates: [] };
    const gates = openGates(store, id);
    for (const evidence of store.evidence.all("goal = ? AND id > ? ORDER BY id", id, before.evidence)) {
      bus.publish({ type: "evidence", evidence: evidenceView(evidence) });
    }
    for (const gate of before.gates)
      if (!gates.some(({ id }) => id === gate)) bus.publish({ type: "need_settled", id: gate });
    for (const gate of gates)
      if (!before.gates.includes(gate.id)) bus.publish({ type: "need", need: needOf(store, gate) });

    if (store.goals.first("id = ?", id)) {
      published.set(id, known(id));
      bus.publish({ type: "goal", goal: summarize(goals, id) });
    } else {
      published.delete(id);
      bus.publish({ type: "goal_removed", id });
    }
  };
}

/** On the "Needs you" list a gate is a question, asked in the session of the agent that it holds up. */
export function needOf(store: Store, gate: Gate): Need {
  const { workspace, agents } = goalOf(store, gate.goal);
  const claimant = store.todos.first("goal = ? AND id = ?", gate.goal, gate.todo ?? "")?.agent;
  const handle = (agents.find(({ id }) => id === claimant) ?? agents.find(({ session }) => session))?.session;
  const question = [gate.text, detailOf(store, gate)].filter(Boolean).join("\n\n");
  const options = gate.kind === "question" ? (gate.options ?? []) : [YES, NO];
  return {
    id: gate.id,
    session: handle ? sessionId(workspace, handle) : "",
    at: gate.at,
    kind: "question",
    question: { call_id: gate.id, question, options },
    gate: gateView(gate),
    // A goal can ask before it has any session to tell its folder by.
    workspace,
  };
}
