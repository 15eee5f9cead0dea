import type { ReactNode } from "react";
import type { EvidenceView, GateView, TodoView } from "../../../protocol/index.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { ChangedFiles } from "./ChangedFiles.tsx";
import { EvidenceLinks } from "./EvidenceDetails.tsx";

type GateWorkProps = { gate: GateView; todos: TodoView[]; evidence: EvidenceView[] };

/** The changed files of the attempts that a gate is about, and links to the last one. */
export function GateWork({ gate, todos, evidence }: GateWorkProps): ReactNode {
  const parents = new Map(todos.map(({ id, parent }) => [id, parent]));
  const isPartOfIt = (todo?: string): boolean =>
    todo !== undefined && (todo === gate.todo || isPartOfIt(parents.get(todo)));
  const all = evidence.filter(({ attempt }) => attempt !== undefined);
  // If approving accepts a check's script or several todos, all attempts count, because any may have had a part in it.
  const attempts = gate.doubts || gate.todos ? all : all.filter(({ todo }) => isPartOfIt(todo));
  const last = attempts.at(-1);
  if (!last) return null;
  return (
    <>
      {gate.kind === "review" && <ChangedFiles goal={gate.goal} attempts={attempts} />}
      <EvidenceLinks evidence={last} />
    </>
  );
}

/** `GateWork` for screens that have not loaded the goal. */
export function WorkUnderReview({ gate }: { gate: GateView }): ReactNode {
  const { data: status } = useEngineQuery("goal/status", { goal: gate.goal });
  const { data: evidence } = useEngineQuery("goal/evidence", { goal: gate.goal });
  return status && evidence && <GateWork gate={gate} todos={status.todos} evidence={evidence} />;
}
