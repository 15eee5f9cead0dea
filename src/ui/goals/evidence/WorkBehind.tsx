import type { ReactNode } from "react";
import type { EvidenceView, GateView, TodoView } from "../../../protocol/goals.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { ChangedFiles } from "./ChangedFiles.tsx";
import { EvidenceLinks } from "./EvidenceDetails.tsx";

type WorkBehindProps = { gate: GateView; todos: TodoView[]; evidence: EvidenceView[] };

/** The attempts that a gate is about. */
export function WorkBehind({ gate, todos, evidence }: WorkBehindProps): ReactNode {
  const parents = new Map(todos.map(({ id, parent }) => [id, parent]));
  const isPartOfIt = (todo?: string): boolean =>
    todo !== undefined && (todo === gate.todo || isPartOfIt(parents.get(todo)));
  const all = evidence.filter(({ attempt }) => attempt !== undefined);
  // A script that a yes would accept may have been written for any todo.
  const attempts = gate.accepts ? all : all.filter(({ todo }) => isPartOfIt(todo));
  const last = attempts.at(-1);
  if (!last) return null;
  return (
    <>
      {gate.kind === "review" && <ChangedFiles attempts={attempts} />}
      <EvidenceLinks evidence={last} />
    </>
  );
}

/** The same, away from the goal's own screen. */
export function WorkUnderReview({ gate }: { gate: GateView }): ReactNode {
  const { data: status } = useEngineQuery("goal/status", { goal: gate.goal });
  const { data: evidence } = useEngineQuery("goal/evidence", { goal: gate.goal });
  return status && evidence && <WorkBehind gate={gate} todos={status.todos} evidence={evidence} />;
}
