import type { Assignment, CheckedInputOf as Input, Settlement } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { type Goals, summarize } from "../goals.ts";
import { decide, factsOf } from "../kernel/decide.ts";

// An attached agent's side of an attempt. The supervisor begins, checks and commits it like any other.

/** Shorter than the minute after which hosts give up on a tool by default. */
const PATIENCE_MS = 45_000;

export async function nextTodo(
  goals: Goals,
  { goal, agent }: Input<"work/next">,
  gone: AbortSignal,
): Promise<Assignment> {
  const { store, supervisor, visits } = goals;
  const signal = AbortSignal.any([gone, AbortSignal.timeout(PATIENCE_MS)]);
  const leave = visits.ask(goal, agent);
  supervisor.wake(goal);
  try {
    do {
      const visit = visits.current(goal, agent);
      visit?.renew();
      if (visit) return { attempt: visit.attempt, order: visit.order };
      const next = decide(factsOf(store, goal, visits.asking(goal)), Date.now());
      if (!next.run) return { hold: next.hold };
      if (!supervisor.supervises(goal)) return { hold: "not_running" };
    } while (await visits.nextChange(signal));
    return { hold: "busy" };
  } finally {
    leave();
  }
}

export async function submit(goals: Goals, input: Input<"work/submit">, gone: AbortSignal): Promise<Settlement> {
  const { store, supervisor, visits } = goals;
  const { goal, agent, attempt: key } = input;
  for (;;) {
    const attempt = store.attempts.first("key = ? AND goal = ?", key, goal);
    if (attempt?.turn?.agent !== agent) throw new Failure("not_found", "That is not your attempt. Call next_todo.");
    if (attempt.outcome) {
      const { summary = "" } = store.evidence.first("goal = ? AND doc ->> 'key' = ? ORDER BY id", goal, key) ?? {};
      const output = attempt.checked?.status === "passed" ? undefined : attempt.checked?.tail;
      return { outcome: attempt.outcome, summary, output, goal: summarize(goals, goal).state };
    }
    visits.current(goal, agent)?.end(input);
    if (!supervisor.supervises(goal) || !(await visits.nextChange(gone))) {
      throw new Failure("unavailable", "The goal is not running, so nothing was settled. Tell the user.");
    }
  }
}
