import type {
  AgentView,
  EvidenceView,
  GateView,
  GoalState,
  GoalStatus,
  GoalSummary,
  RunDecision,
  TimelineEntry,
  TodoView,
} from "../../protocol/index.ts";
import { DEFAULT_TESTS, worded } from "../../protocol/index.ts";
import { beforeViews } from "./before.ts";
import { decide, factsOf, windowMs } from "./decide.ts";
import type { Agent, Attempt, Evidence, Gate, Goal, Todo } from "./records.ts";
import { goalOf, openAttempts, openGates, type Store } from "./store.ts";
import { isUndelivered, lastChecksOf, whyInPlace } from "./work.ts";

// Each view names its fields one by one, so that a private field added to a record stays private.

/** `busy` is supervised, and carrying out an attempt. */
export type Supervised = boolean | "busy";

export function summaryOf(store: Store, id: string, supervised: Supervised, now: number): GoalSummary {
  const facts = factsOf(store, id);
  const { objective, counts, budget, used, created_at, delivery } = facts.goal;
  const next = decide(facts, now);
  return {
    ...{ id, objective, state: stateOf(next, supervised), next },
    progress: { done: counts.done, total: counts.todos },
    attempts: used.attempts,
    cost: facts.goal.cost,
    slots_spent: counts.slots,
    ...{ budget, used, created_at, delivery },
  };
}

function stateOf(next: RunDecision, supervised: Supervised): GoalState {
  if (next.run || next.hold === "reply_due") return supervised ? "running" : "ready";
  if (next.hold === "finished" || next.hold === "stopped") return next.hold;
  if (supervised === "busy") return "running";
  if (next.hold === "attached" && !supervised) return "ready";
  return next.hold === "gate" || next.hold === "budget" ? "needs_you" : "waiting";
}

export function statusOf(store: Store, id: string, supervised: Supervised, now: number): GoalStatus {
  const goal = goalOf(store, id);
  const open = openAttempts(store, id);
  const running = supervised ? open : [];
  const inPlace = whyInPlace(store, goal);
  const busy = supervised ? "running" : "interrupted";
  return {
    ...summaryOf(store, id, supervised, now),
    parallel: goal.parallel ?? 1,
    deliver: goal.deliver ?? "apply",
    setup: goal.setup ?? undefined,
    in_place: inPlace ? worded(inPlace) : undefined,
    undelivered: isUndelivered(goal),
    check: goal.check,
    check_minutes: goal.check_minutes,
    before: beforeViews(store, id, lastChecksOf(store, id)),
    protect: goal.protect,
    tests: goal.tests ?? DEFAULT_TESTS,
    quota: { ...goal.quota, spent: store.spends.count("goal = ? AND at > ?", id, now - windowMs(goal)) },
    grant: goal.grant,
    agents: goal.agents.map((agent) =>
      agentView(agent, open.some(({ turn }) => turn?.agent === agent.id) ? busy : idleLifecycle(goal, agent)),
    ),
    todos: store.todos.all("goal = ? ORDER BY position", id).map((todo) => todoView(todo, running)),
    gates: openGates(store, id).map(gateView),
  };
}

function idleLifecycle(goal: Goal, agent: Agent): AgentView["lifecycle"] {
  if (goal.finished) return "terminal";
  return agent.session ? "ready" : "unbound";
}

function agentView({ id, mode, runtime, host, profile }: Agent, lifecycle: AgentView["lifecycle"]): AgentView {
  return { id, mode, runtime, host, lifecycle, profile: profile && { name: profile.name, model: profile.model } };
}

function todoView(todo: Todo, running: Attempt[]): TodoView {
  const attempt = running.find((attempt) => attempt.todo === todo.id);
  const { id, text, status, since, priority, depends_on, agent, parent } = todo;
  const { check, proposed_check, done_by, failures, monitor, due_at } = todo;
  return {
    ...{ id, text, status, since, priority, depends_on, agent, parent },
    ...{ check, proposed_check, done_by, failures, monitor, due_at },
    ...(attempt && { status: "running", since: attempt.began_at }),
  };
}

export function gateView(gate: Gate): GateView {
  const { id, goal, kind, todo, todos, steps, subject, doubts, host, draft, text, i18n, options, at } = gate;
  return { id, goal, kind, todo, todos, steps, subject, doubts, host, draft, text, i18n, options, at };
}

export function evidenceView(evidence: Evidence): EvidenceView {
  const { id, goal, todo, agent, attempt, outcome, standing, summary, i18n, receipts, changed, proof, at } = evidence;
  return { id, goal, todo, agent, attempt, outcome, standing, summary, i18n, receipts, changed, proof, at };
}

export function timelineOf(store: Store, goal: string, limit: number): TimelineEntry[] {
  const latest = store.attempts.all("goal = ? ORDER BY rowid DESC LIMIT ?", goal, limit).reverse();
  const earlier = store.attempts.count("goal = ?", goal) - latest.length;
  return latest.map((attempt, index) => {
    const { action, todo, turn, began_at = 0, turn_ended_at, landing_at, ended_at, outcome, evidence } = attempt;
    return {
      ...{ id: earlier + index + 1, action, todo, agent: turn?.agent, attempt: turn?.number },
      ...{ began_at, turn_ended_at, landing_at, ended_at, outcome, evidence },
      checks: attempt.runs ?? [],
      landed: attempt.landed === true,
    };
  });
}
