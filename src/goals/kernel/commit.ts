import type { AttemptOutcome, ChangedFiles, FailureReport } from "../../protocol/index.ts";
import { english, t } from "../../protocol/index.ts";
import { addEvidence, completeTodo, spendSlot } from "./accounting.ts";
import { FAILURES_BEFORE_REPLAN, hasWork } from "./decide.ts";
import { openGate, scopeGate } from "./gates.ts";
import { askForCheckHosts } from "./hosts.ts";
import { journal } from "./journal.ts";
import { type Circumstances, claimOf, type Judgement, judge } from "./judge.ts";
import { askOutcome, hasDraft, isHeld, pendingReceipts } from "./receipts.ts";
import type { Attempt, Claim, GateDraft, Step, Todo } from "./records.ts";
import { changeGoal, goalOf, type Store, todoOf } from "./store.ts";
import { addDependencies, addTodos, dropTodo, moveTodo } from "./todos.ts";

const REPLANS_BEFORE_GATE = 2;

type Commit = Judgement & { store: Store; attempt: Attempt; now: number };

/**
 * Closes an attempt in one transaction: updates its todo, spends its slot and records its evidence. A repeat changes
 * nothing.
 */
export function commitAttempt(store: Store, attempt: Attempt, now: number, changed?: ChangedFiles): AttemptOutcome {
  return store.transaction(() => {
    const earlier = store.attempts.first("key = ?", attempt.key)?.outcome;
    if (earlier) return earlier;

    for (const receipt of pendingReceipts(store, attempt)) askOutcome(store, receipt);
    const { goal, key, turn, action } = attempt;
    const receipts = store.receipts.all("key = ? ORDER BY rowid", key).map(({ id }) => id);
    const todo = attempt.todo === undefined ? undefined : todoOf(store, goal, attempt.todo);
    const judgement = judge(attempt, circumstancesOf(store, attempt, todo));
    journal(store, attempt, { ...attempt, outcome: judgement.outcome, baseline: undefined });

    const commit = { ...judgement, store, attempt, now };
    if (!todo) settleGoal(commit);
    else if (action === "poll") settleMonitor(commit, todo);
    else settleWork(commit, todo);
    askForCheckHosts(store, attempt, now);

    // A monitor that finds all well has nothing to show.
    if (action === "poll" && judgement.outcome === "verified") store.attempts.remove("key = ?", key);
    else
      addEvidence(store, {
        goal,
        key,
        todo: todo?.id,
        agent: turn?.agent,
        attempt: turn?.number,
        receipts: receipts.length > 0 ? receipts : undefined,
        changed,
        at: now,
        ...judgement,
      });
    return judgement.outcome;
  });
}

function circumstancesOf(store: Store, attempt: Attempt, todo: Todo | undefined): Circumstances {
  const { goal, check = "", action } = attempt;
  const unwritten = store.guarded.first(`goal = ? AND kind = 'unwritten' AND "check" = ?`, goal, check);
  return {
    selfChecked: unwritten !== undefined && action !== "poll",
    held: isHeld(store, attempt),
    drafted: hasDraft(store, attempt),
    covered:
      (todo?.parent !== undefined && todoOf(store, goal, todo.parent).status !== "done") ||
      goalOf(store, goal).check !== undefined,
  };
}

function settleWork(commit: Commit, todo: Todo): void {
  const { store, attempt, now, outcome } = commit;
  const { goal, key, result, turn } = attempt;
  const claim = claimOf(attempt);
  const claimed = { ...todo, claimed_in: key, feedback: undefined, unplanned: undefined };
  const ask = (gate: GateDraft): void => openGate(store, goal, { ...gate, todo: todo.id }, now);

  if (outcome === "verified") {
    completeTodo(store, claimed, "verified", now);
    if (attempt.final) passGoalCheck(commit);
  } else if (outcome === "reported") {
    moveTodo(store, claimed, "reported");
  } else if (outcome === "review") {
    store.todos.put(claimed);
    ask(review(commit, todo));
  } else if (outcome === "progress") {
    store.todos.put({ ...todo, unplanned: undefined, feedback: `You reported: ${result?.report}` });
    spendSlot(store, goal, key, now);
  } else if (outcome === "planned" && claim.kind === "plan") {
    adoptPlan(commit, todo, claim.steps);
    spendSlot(store, goal, key, now);
  } else if (outcome === "asked") {
    for (const gate of result?.asks ?? []) ask(gate);
  } else if (outcome === "out_of_scope" && turn) {
    store.todos.put({ ...todo, feedback: english(commit.summary) });
    ask(scopeGate(turn.agent, attempt.strayed));
  } else if (outcome === "check_broken") {
    store.todos.put({ ...todo, feedback: feedbackOf(commit) });
    ask(brokenCheck(commit));
  } else if (outcome === "runtime_failed" && claim.kind === "failure") {
    pauseOrAsk(commit, claim);
  } else if (outcome !== "interrupted") {
    countFailure(commit, todo);
  }
}

/**
 * A first plan replaces the placeholder todo of the objective. Later plans only add steps, so that none can remove a
 * check.
 */
function adoptPlan({ store, attempt, now }: Commit, todo: Todo, steps: Step[]): void {
  const inherited = todo.unplanned ? {} : { parent: todo.id, agent: todo.agent };
  const drafts = steps.map(({ text, check }) => ({
    text,
    proposed_check: check,
    priority: todo.priority,
    ...inherited,
  }));
  const added = addTodos(store, todo.goal, drafts, now);
  const ids = added.map(({ id }) => id);
  for (const [index, step] of added.slice(1).entries()) addDependencies(store, step, ids.slice(index, index + 1));

  if (todo.unplanned) dropTodo(store, todo, ids);
  else
    addDependencies(store, { ...todo, failures: 0, replans: todo.replans + Number(attempt.action === "replan") }, ids);
}

function countFailure(commit: Commit, todo: Todo): void {
  const { store, attempt, now, summary } = commit;
  const failures = todo.failures + 1;
  const replans = todo.replans + Number(attempt.action === "replan");
  const feedback = feedbackOf(commit);
  store.todos.put({ ...todo, failures, replans, feedback, unplanned: undefined });
  if (failures < FAILURES_BEFORE_REPLAN || replans < REPLANS_BEFORE_GATE) return;
  const text = t("gate.stuck", { todo: todo.text, summary });
  openGate(store, todo.goal, { kind: "stuck", todo: todo.id, text, detail: feedback }, now);
}

function pauseOrAsk({ store, attempt, now }: Commit, { failure, retry_at }: Claim & { kind: "failure" }): void {
  if (retry_at) changeGoal(store, attempt.goal, (goal) => Object.assign(goal, { paused_until: retry_at }));
  else openGate(store, attempt.goal, faultGate(failure), now);
}

/** The message can quote a provider or name a path, so status shows only the code. */
export function faultGate({ code, message, i18n }: FailureReport): GateDraft {
  return {
    kind: "fault",
    text: t("gate.fault", { code }),
    detail: message,
    cause: i18n,
  };
}

/** After the goal's own check, run when no work was left. */
function settleGoal(commit: Commit): void {
  const { store, attempt, now, outcome } = commit;
  if (outcome === "verified") passGoalCheck(commit);
  else if (outcome === "check_broken") openGate(store, attempt.goal, brokenCheck(commit), now);
  else if (outcome !== "interrupted") {
    const text = "Make the goal's check pass.";
    const [todo] = addTodos(store, attempt.goal, [{ text, feedback: feedbackOf(commit) }], now);
    if (todo && outcome === "review") openGate(store, attempt.goal, review(commit, todo), now);
  }
}

function passGoalCheck({ store, attempt: { goal }, now }: Commit): void {
  // The person may have added a todo while the check ran.
  if (hasWork(store, goal)) return;
  const nextReported = (): Todo | undefined => store.todos.first("goal = ? AND status = 'reported'", goal);
  for (let todo = nextReported(); todo; todo = nextReported()) completeTodo(store, todo, "verified", now);
  changeGoal(store, goal, (stored) => {
    stored.finished = stored.counts.done === stored.counts.todos;
  });
}

function settleMonitor(commit: Commit, monitor: Todo): void {
  const { store, now, outcome } = commit;
  const { goal, id, text, check, priority, agent } = monitor;
  const { every_minutes = 0, expires_at = Number.POSITIVE_INFINITY } = monitor.monitor ?? {};
  const later = { ...monitor, due_at: Math.min(now + every_minutes * 60_000, Math.max(expires_at, now)) };

  if (outcome === "verified" && now >= expires_at) completeTodo(store, monitor, "verified", now);
  else if (outcome === "verified") store.todos.put(later);
  else if (outcome === "check_broken") openGate(store, goal, { ...brokenCheck(commit), todo: id }, now);
  else if (outcome !== "interrupted") {
    const repairs = addTodos(store, goal, [{ text, check, priority, agent, feedback: feedbackOf(commit) }], now);
    addDependencies(
      store,
      later,
      repairs.map(({ id }) => id),
    );
  }
}

function review({ store, summary, attempt }: Commit, todo: Todo): GateDraft {
  const { selfChecked, drafted } = circumstancesOf(store, attempt, todo);
  const namesDoubts = !drafted && Object.keys(attempt.doubts ?? {}).length > 0;
  return {
    kind: "review",
    todo: todo.id,
    text: t("gate.review", { summary, todo: todo.text }),
    detail: attempt.result?.report,
    accepts: selfChecked ? attempt.check : undefined,
    admits: namesDoubts ? attempt.doubts : undefined,
    draft: drafted ? "ready" : undefined,
  };
}

function brokenCheck(commit: Commit): GateDraft {
  const text = t("gate.broken_check", { summary: commit.summary, check: commit.attempt.check ?? "" });
  return { kind: "check", text, detail: commit.attempt.checked?.tail };
}

function feedbackOf({ summary, attempt: { checked } }: Commit): string {
  const verdict = english(summary);
  return checked?.tail ? `${verdict} Its output ended with:\n${checked.tail}` : verdict;
}
