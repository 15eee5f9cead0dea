import type { AttemptOutcome, ChangedFiles, Doubt, FailureReport } from "../../protocol/index.ts";
import { english, Failure, t } from "../../protocol/index.ts";
import { addEvidence, completeTodo, spendSlot } from "./accounting.ts";
import { keepBefore } from "./before.ts";
import { isOvertaken } from "./chats.ts";
import { FAILURES_BEFORE_REPLAN, hasWork } from "./decide.ts";
import { checkGate, openGate, protectGate, scopeGate, wasKept } from "./gates.ts";
import { askForCheckHosts } from "./hosts.ts";
import { journal } from "./journal.ts";
import { type Circumstances, claimOf, doubtsOf, type Judgement, judge } from "./judge.ts";
import { planGate } from "./plans.ts";
import { askOutcome, hasDraft, isHeld, pendingReceipts } from "./receipts.ts";
import type { Attempt, Change, Claim, Conclusion, GateDraft, Goal, Span, Step, Todo } from "./records.ts";
import { changeGoal, goalOf, openGates, type Store, todoOf } from "./store.ts";
import { addDependencies, addTodos, dropTodo, hasDoubtedTodo, isInDoubt, moveTodo, reopenTodo } from "./todos.ts";
import { lastChecksOf, moveTip, workOf } from "./work.ts";

const REPLANS_BEFORE_GATE = 2;
const LANDS: ReadonlySet<AttemptOutcome> = new Set(["verified", "reported", "review"]);
const ENDS_TODO: ReadonlySet<AttemptOutcome> = new Set(["verified", "reported"]);
const LASTING: ReadonlySet<Doubt["kind"]> = new Set(["flaky", "earlier_tests", "passed_earlier", "unchanged"]);

type Commit = Judgement & { store: Store; attempt: Attempt; now: number };

/**
 * Closes an attempt in one transaction: moves the tip, updates its todo, spends its slot and records its evidence. A repeat changes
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
    const { outcome } = judgement;
    const landed = attempt.candidate && LANDS.has(outcome) ? land(store, goal, attempt.candidate) : undefined;
    const evidence = goalOf(store, goal).counts.evidence + 1;
    const in_folder = ENDS_TODO.has(outcome) && todo ? spanInFolder(goalOf(store, goal)) : undefined;
    journal(store, attempt, { ...attempt, outcome, landed, in_folder, evidence, ended_at: now, baseline: undefined });
    if (todo && attempt.change)
      store.todos.put(Object.assign(todo, { unfinished: landed ? undefined : leftOver(attempt.change) }));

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
        proof: attempt.proofs,
        at: now,
        ...judgement,
        standing: todo ? judgement.standing : standingOfGoal(commit),
      });
    return judgement.outcome;
  });
}

/** The last checks and the delivery do not turn work that the person accepted into verified work. */
function standingOfGoal({ store, attempt, standing }: Commit): Judgement["standing"] {
  const isReviewed =
    standing === "verified" && store.todos.first("goal = ? AND doc ->> 'done_by' = 'reviewed'", attempt.goal);
  return isReviewed ? "reviewed" : standing;
}

function land(store: Store, goal: string, candidate: NonNullable<Attempt["candidate"]>): true {
  if (workOf(goalOf(store, goal))?.tip.snapshot !== candidate.onto) {
    throw new Failure("internal", "The tip moved while a candidate was being checked.");
  }
  moveTip(store, goal, candidate);
  return true;
}

function spanInFolder({ seen }: Goal): Span | undefined {
  return seen?.left ? { onto: seen.landed ?? seen.origin, snapshot: seen.left } : undefined;
}

function leftOver(change: Change): Change | undefined {
  return change.snapshot === change.base && !change.commit ? undefined : change;
}

function circumstancesOf(store: Store, attempt: Attempt, todo: Todo | undefined): Circumstances {
  const { goal } = attempt;
  return {
    inLane: workOf(goalOf(store, goal)) !== undefined,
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

  if (ENDS_TODO.has(outcome) && goalOf(store, goal).seen)
    changeGoal(store, goal, ({ seen }) => seen && Object.assign(seen, { landed: seen.left }));
  if (outcome === "verified") {
    completeTodo(store, claimed, "verified", now);
    const accepted = attempt.weighed?.snapshot;
    if (accepted) changeGoal(store, goal, ({ seen }) => seen && Object.assign(seen, { accepted }));
    if (attempt.final && isAllChecked(store, attempt)) passGoalCheck(commit);
  } else if (outcome === "reported") {
    moveTodo(store, { ...claimed, doubts: lastingDoubts(attempt, todo) }, "reported");
  } else if (outcome === "review") {
    store.todos.put(claimed);
    ask(review(commit, todo));
  } else if (outcome === "progress") {
    const feedback = result?.report
      ? `You reported: ${result.report}`
      : "Your turn ran out of steps. Go on from where you were.";
    store.todos.put({ ...todo, unplanned: undefined, feedback });
    spendSlot(store, goal, key, now);
  } else if (outcome === "planned" && claim.kind === "plan") {
    adoptPlan(commit, todo, claim.steps);
    spendSlot(store, goal, key, now);
  } else if (outcome === "asked") {
    for (const gate of result?.asks ?? []) ask(gate);
  } else if (outcome === "out_of_scope" && turn) {
    store.todos.put({ ...todo, feedback: english(commit.summary) });
    ask(scopeGate(turn.agent, attempt.strayed));
  } else if (outcome === "tampered" && insistsOnProtected(store, attempt)) {
    store.todos.put({ ...todo, feedback: english(commit.summary) });
    ask(protectGate(attempt.tampered));
  } else if (outcome === "conflict" && !attempt.conflict?.unresolved) {
    // It is no fault of the agent's, so it brings the todo no nearer to a new plan.
    store.todos.put({ ...todo, unplanned: undefined, feedback: english(commit.summary) });
  } else if (outcome === "check_broken") {
    store.todos.put({ ...todo, feedback: feedbackOf(commit) });
    ask(brokenCheck(commit));
  } else if (outcome === "runtime_failed" && claim.kind === "failure") {
    pauseOrAsk(commit, claim);
  } else if (outcome !== "interrupted") {
    countFailure(commit, todo);
  }
}

/** The delivery weighs the rest again, as it does a pass of the goal's own check, which answers for all the work. */
function lastingDoubts(attempt: Attempt, todo: Todo): Doubt[] | undefined {
  const lasting = doubtsOf(attempt).filter(({ kind }) => LASTING.has(kind) || (kind === "passed_before" && todo.check));
  return lasting.length > 0 ? lasting : undefined;
}

/** A command has changed a protected file although the agent was told, so the work may need it. */
function insistsOnProtected(store: Store, attempt: Attempt): boolean {
  const { goal, todo = "", tampered } = attempt;
  const times = store.attempts.count("goal = ? AND doc ->> 'todo' = ? AND outcome = 'tampered'", goal, todo);
  return (times > 1 || attempt.result?.asks.some(({ lifts }) => lifts) === true) && !wasKept(store, goal, tampered);
}

/**
 * A first plan replaces the placeholder todo of the objective. Later plans only add steps, so that none can remove a
 * check.
 */
function adoptPlan({ store, attempt, now }: Commit, todo: Todo, steps: Step[]): void {
  const inherited = todo.unplanned ? { planned: true } : { parent: todo.id, agent: todo.agent };
  const drafts = steps.map(({ text, check }, index) => ({
    // The first step goes on from what has been done so far.
    unfinished: index === 0 ? todo.unfinished : undefined,
    text,
    proposed_check: check,
    priority: todo.priority,
    ...inherited,
  }));
  const added = addTodos(store, todo.goal, drafts, now);
  const ids = added.map(({ id }) => id);
  for (const [index, step] of added.entries()) {
    const after = steps[index]?.after ?? [index];
    addDependencies(
      store,
      step,
      after.flatMap((number) => ids[number - 1] ?? []),
    );
  }

  const gate = planGate(store, todo, added);
  if (gate) openGate(store, todo.goal, gate, now);
  if (todo.unplanned) dropTodo(store, todo, ids);
  else
    addDependencies(
      store,
      { ...todo, unfinished: undefined, failures: 0, replans: todo.replans + Number(attempt.action === "replan") },
      ids,
    );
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
  else askAboutFault(store, attempt.goal, failure, now);
}

/** Agents that meet the same fault share one gate. */
export function askAboutFault(store: Store, goal: string, failure: FailureReport, now: number): void {
  const gate = faultGate(failure);
  const isAsked = openGates(store, goal).some(({ kind, text }) => kind === "fault" && text === english(gate.text));
  if (!isAsked) openGate(store, goal, gate, now);
}

/** The message can quote a provider or name a path, so status shows only the code. */
function faultGate({ code, message, i18n }: FailureReport): GateDraft {
  return {
    kind: "fault",
    text: t("gate.fault", { code }),
    detail: message,
    cause: i18n,
  };
}

/** After the last run of every check, and the delivery. */
function settleGoal(commit: Commit): void {
  const { store, attempt, now, outcome } = commit;
  const { goal, conclusion, checked } = attempt;
  if (outcome === "interrupted" || hasWork(store, goal)) return;
  if (conclusion?.kind === "review") {
    openGate(store, goal, lastReview(commit, conclusion), now);
  } else if (conclusion?.kind === "held") {
    const { hitches, text, detail } = conclusion;
    completeReported(store, goal, now);
    openGate(store, goal, { kind: "delivery", text: [text, t("gate.delivery")], detail, hitches }, now);
  } else if (commit.standing === "verified") {
    passGoalCheck(commit);
  } else if (outcome === "check_broken") {
    openGate(store, goal, brokenCheck(commit), now);
  } else {
    const line = checked?.line === attempt.check ? "" : (checked?.line ?? "");
    const todo = store.todos.first(
      "goal = ? AND doc ->> 'check' = ? AND due_at IS NULL ORDER BY position DESC",
      goal,
      line,
    );
    if (todo) reopenTodo(store, todo);
    if (todo) countFailure(commit, todo);
    else addTodos(store, goal, [{ text: "Make the goal's check pass.", feedback: feedbackOf(commit) }], now);
  }
}

/** In place, a goal whose only check has just passed has nothing more to run, and nothing to deliver. */
function isAllChecked(store: Store, { goal, check }: Attempt): boolean {
  if (workOf(goalOf(store, goal)) || hasDoubtedTodo(store, goal)) return false;
  return lastChecksOf(store, goal).every((line) => line === check);
}

function passGoalCheck({ store, attempt, now }: Commit): void {
  const { goal } = attempt;
  // The person may have added a todo while the check ran, or had files changed in a chat.
  if (hasWork(store, goal) || isOvertaken(goalOf(store, goal), attempt)) return;
  completeReported(store, goal, now);
  changeGoal(store, goal, (stored) => {
    stored.finished = stored.counts.done === stored.counts.todos;
  });
}

function completeReported(store: Store, goal: string, now: number): void {
  const nextReported = (): Todo | undefined => store.todos.first("goal = ? AND status = 'reported'", goal);
  for (let todo = nextReported(); todo; todo = nextReported()) completeTodo(store, todo, "verified", now);
}

/** One review for all that no check has proved. */
function lastReview({ store, attempt, summary }: Commit, conclusion: Conclusion & { kind: "review" }): GateDraft {
  const todos = conclusion.todos.map((id) => todoOf(store, attempt.goal, id));
  const reportOf = (todo: Todo): string | undefined =>
    store.attempts.first("key = ?", todo.claimed_in ?? "")?.result?.report;
  const gate = reviewOf(attempt);
  const [only] = todos;
  if (only && todos.length === 1) {
    return {
      ...gate,
      todo: only.id,
      text: t("gate.review", { summary, todo: only.text }),
      detail: withPatch(reportOf(only), attempt),
    };
  }
  const detail = todos.map((todo) => `${todo.text}\n${reportOf(todo) ?? ""}`.trim()).join("\n\n");
  return {
    ...gate,
    todos: conclusion.todos,
    text: t("gate.review_all", { summary }),
    detail: withPatch(detail, attempt),
  };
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
    // It is this failure that the repair will be measured against.
    const { checked } = commit.attempt;
    if (checked && checked.status !== "passed") keepBefore(store, goalOf(store, goal), checked);
    const repairs = addTodos(store, goal, [{ text, check, priority, agent, feedback: feedbackOf(commit) }], now);
    addDependencies(
      store,
      later,
      repairs.map(({ id }) => id),
    );
  }
}

function review({ store, summary, attempt }: Commit, todo: Todo): GateDraft {
  const waiting = attempt.final && attempt.check ? store.todos.all("goal = ? AND status = 'reported'", todo.goal) : [];
  const doubts = doubtsOf(attempt);
  return {
    ...reviewOf(attempt),
    todo: todo.id,
    covers: waiting.filter((each) => doubts.length === 0 || isInDoubt(each, doubts)).map(({ id }) => id),
    text: t("gate.review", { summary, todo: todo.text }),
    detail: withPatch(attempt.result?.report, attempt),
    ...(hasDraft(store, attempt) && { draft: "ready", doubts: undefined, adopts: undefined }),
  };
}

/** A yes adopts tests only if the person was shown them. */
function reviewOf(attempt: Attempt): Pick<GateDraft, "kind" | "doubts" | "adopts" | "patch"> {
  const doubts = doubtsOf(attempt);
  return doubts.length > 0
    ? { kind: "review", doubts, adopts: attempt.weighed?.snapshot, patch: attempt.weighed?.patch }
    : { kind: "review" };
}

function withPatch(report: string | undefined, { weighed }: Attempt): string | undefined {
  return [report, weighed?.patch].filter(Boolean).join("\n\n") || undefined;
}

function brokenCheck({ summary, attempt: { checked, check } }: Commit): GateDraft {
  return checkGate(summary, checked?.line ?? check ?? "", checked?.tail);
}

function feedbackOf({ summary, attempt: { checked } }: Commit): string {
  const verdict = english(summary);
  return checked?.tail ? `${verdict} Its output:\n${checked.tail}` : verdict;
}
