import { randomBytes } from "node:crypto";
import type { DeliveryChoice, GateKind, Grant, Text } from "../../protocol/index.ts";
import { describeCost, Failure, t, worded } from "../../protocol/index.ts";
import { addEvidence, completeTodo } from "./accounting.ts";
import { forgetBroken } from "./before.ts";
import { spentLimits } from "./decide.ts";
import { acceptPlan, sendPlanBack } from "./plans.ts";
import { listed, pathList } from "./prompt.ts";
import type { Gate, GateDraft, Goal, Todo } from "./records.ts";
import { changeGoal, goalOf, openGates, type Store, todoOf } from "./store.ts";
import { addTodos, dropTodo, moveTodo, reopenTodo } from "./todos.ts";
import { askToCatchUp, changeWork } from "./work.ts";

/** `choice` is for a `delivery` gate, which has a third answer. */
export type Answer = { approve: boolean; text?: string; choice?: DeliveryChoice };

const STOP_IF_REJECTED: ReadonlySet<GateKind> = new Set(["stuck", "check", "fault", "budget", "handover"]);

const MENDED_IN_FOLDER: ReadonlySet<GateKind> = new Set(["question", "stuck", "check"]);

const AMOUNTS = { attempts: "budget.attempts", tokens: "budget.tokens", minutes: "budget.minutes" } as const;

export function openGate(store: Store, goal: string, draft: GateDraft, at: number): void {
  const todo = draft.todo ? todoOf(store, goal, draft.todo) : undefined;
  const { message: text, i18n } = worded(draft.text);
  store.gates.add({
    ...draft,
    text,
    i18n,
    // The window shows a subject in place of the text, and only the text says why, or what a yes admits.
    subject: draft.doubts || draft.lifts || draft.host ? undefined : todo?.text,
    id: `gate-${randomBytes(4).toString("hex")}`,
    goal,
    state: "open",
    at,
  });
  if (todo) moveTodo(store, todo, draft.kind === "review" ? "review" : "blocked");
}

export function scopeGate(agent: string, paths: string[]): GateDraft {
  const text = t("gate.scope", { agent, paths: pathList(paths) });
  return { kind: "scope", text, widens: { agent, paths } };
}

export function checkGate(summary: Text, check: string, output: string | undefined): GateDraft {
  return { kind: "check", text: t("gate.broken_check", { summary, check }), detail: output };
}

export function budgetGate(goal: Goal): GateDraft {
  const { budget, cost } = goal;
  const amounts = spentLimits(goal).map((limit): Text => {
    const amount = budget[limit] ?? 0;
    if (limit === "cost") return cost ? describeCost({ amount, currency: cost.currency }) : `${amount}`;
    if (limit === "attempts" && amount === 1) return t("budget.one_attempt");
    if (limit === "minutes" && amount === 1) return t("budget.one_minute");
    return t(AMOUNTS[limit], { count: amount.toLocaleString("en") });
  });
  const limits = amounts.reduce((first, next) => t("budget.and", { first, next }));
  return { kind: "budget", text: t("gate.budget", { limits }) };
}

export function protectGate(paths: string[]): GateDraft {
  return { kind: "protect", text: t("gate.protect", { paths: pathList(paths) }), lifts: paths };
}

/** Whether the person has already said that all these files stay protected. */
export function wasKept(store: Store, goal: string, paths: string[]): boolean {
  const kept = store.gates.all("state = 'rejected' AND goal = ?", goal).flatMap(({ lifts = [] }) => lifts);
  return paths.every((path) => kept.includes(path));
}

/** The tests whose changes the person has refused, since they last adopted any. */
export function testsSentBack(store: Store, goal: string): string[] {
  const reviews = store.gates.all(
    "state IN ('approved', 'rejected') AND goal = ? AND kind = 'review' ORDER BY at",
    goal,
  );
  const adoption = reviews.findLastIndex(({ state, adopts }) => state === "approved" && adopts);
  return reviews.slice(adoption + 1).flatMap(({ doubts }) => testsIn(doubts));
}

function testsIn(doubts: Gate["doubts"] = []): string[] {
  return doubts.flatMap(({ kind, paths = [] }) => (kind === "tests" || kind === "sent_back" ? paths : []));
}

export function lacksHost(grant: Grant | undefined, host: string): grant is Grant & { network: string[] } {
  return Array.isArray(grant?.network) && !grant.network.includes(host);
}

export function gateOf(store: Store, id: string): Gate {
  const gate = store.gates.first("id = ?", id);
  if (!gate) throw new Failure("not_found", t("gate.not_found", { id }));
  return gate;
}

/** Withdraws the gates whose cause has been dealt with some other way. */
export function cancelGates(store: Store, goal: string, isObsolete: (gate: Gate) => boolean): void {
  for (const gate of openGates(store, goal).filter(isObsolete)) {
    store.gates.put({ ...gate, state: "cancelled" });
    if (gate.todo) release(store, todoOf(store, goal, gate.todo));
  }
}

/** The last review and the delivery gate are about the work as it was, so a change to it withdraws them. */
export function cancelLastGates(store: Store, goal: string): void {
  cancelGates(store, goal, ({ kind, todos }) => kind === "delivery" || todos !== undefined);
}

/** Uses up the person's yes to exactly this call, if there is one. */
export function useApproval(store: Store, goal: string, call: string): boolean {
  const gate = store.gates.first("state = 'approved' AND goal = ? AND call = ?", goal, call);
  if (gate) store.gates.put({ ...gate, state: "used" });
  return gate !== undefined;
}

/** False if the gate no longer waits. */
export function resolveGate(store: Store, id: string, answer: Answer, now: number): boolean {
  const gate = gateOf(store, id);
  if (gate.state !== "open") return false;
  if (gate.kind === "question" && answer.approve && !answer.text) {
    throw new Failure("bad_input", t("gate.needs_words"));
  }
  const verdict = gate.kind === "review" ? goalOf(store, gate.goal).counts.evidence + 1 : undefined;
  store.gates.put({ ...gate, state: answer.approve ? "approved" : "rejected", answer: answer.text, verdict });
  changeGoal(store, gate.goal, (goal) => {
    if (!answer.approve) {
      if (STOP_IF_REJECTED.has(gate.kind)) goal.activation = "stopped";
    } else if (gate.kind === "budget") {
      for (const limit of spentLimits(goal)) {
        const used = goal.used[limit] ?? 0;
        goal.budget[limit] = (goal.budget[limit] ?? 0) + (limit === "cost" ? used : Math.ceil(used));
      }
    } else if (gate.host && lacksHost(goal.grant, gate.host)) {
      goal.grant.network.push(gate.host);
    } else if (gate.lifts) {
      goal.lifted = [...(goal.lifted ?? []), ...gate.lifts];
    } else if (gate.widens) {
      const { agent, paths } = gate.widens;
      goal.agents.find(({ id }) => id === agent)?.write_scope.push(...paths);
      goal.grant?.write_scopes[agent]?.push(...paths);
    }
  });
  if (answer.approve && gate.kind === "check") forgetBroken(store, gate.goal);
  if (answer.approve && MENDED_IN_FOLDER.has(gate.kind)) {
    askToCatchUp(store, gate.goal, gate.kind === "stuck" ? "all" : "inputs");
  }
  if (gate.kind === "plan" && answer.approve) acceptPlan(store, gate, answer.text);
  if (gate.kind === "plan" && !answer.approve) sendPlanBack(store, gate, answer.text, now);
  if (gate.kind === "delivery") choose(store, gate, answer);
  if (gate.kind === "review") recordReview(store, gate, answer, now);
  if (answer.approve && gate.adopts) adoptTests(store, gate.goal, gate.adopts);
  if (gate.kind === "outcome") reconcile(store, gate, answer);
  if (gate.todo) applyToTodo(store, todoOf(store, gate.goal, gate.todo), gate, answer, now);
  // One answer holds for every todo that waits for this host.
  const twin = gate.host && openGates(store, gate.goal).find(({ host }) => host === gate.host);
  if (twin) resolveGate(store, twin.id, { approve: answer.approve }, now);
  return true;
}

function choose(store: Store, { goal, hitches = [] }: Gate, { approve, choice }: Answer): void {
  if (choice === "wait") changeGoal(store, goal, (stored) => Object.assign(stored, { activation: "stopped" }));
  else
    changeWork(store, goal, ({ waived = [] }) =>
      approve ? { waived: [...waived, ...hitches] } : { keep_apart: true },
    );
}

/** A no to several todos becomes one more todo, since the person's words need not be about each of them. */
function recordReview(store: Store, gate: Gate, answer: Answer, now: number): void {
  const { goal, todo, todos } = gate;
  const verdict = answer.approve
    ? ({ outcome: "accepted", standing: "reviewed", summary: t("evidence.accepted") } as const)
    : ({ outcome: "rejected", standing: "failed", summary: t("evidence.rejected") } as const);
  addEvidence(store, { goal, todo, key: todo && todoOf(store, goal, todo).claimed_in, at: now, ...verdict });

  if (answer.approve) {
    for (const id of todos ?? gate.covers ?? []) {
      const reviewed = store.todos.first("goal = ? AND id = ?", goal, id);
      if (reviewed?.status === "reported") completeTodo(store, reviewed, "reviewed", now);
    }
    if (!gate.draft) changeWork(store, goal, ({ waived = [] }) => ({ waived: [...waived, "review"] }));
  } else if (todos) {
    addTodos(store, goal, [{ text: "Mend what the user's review found.", feedback: feedbackOf(gate, answer) }], now);
  }
}

function reconcile({ receipts }: Store, gate: Gate, { approve }: Answer): void {
  const receipt = receipts.first("id = ?", gate.receipt ?? "");
  if (receipt) receipts.put({ ...receipt, status: approve ? "committed" : "failed", reconciled: true });
}

/** For every check of the goal, so that the person is asked once. */
function adoptTests(store: Store, id: string, adopted: string): void {
  changeWork(store, id, () => ({ adopted }));
  changeGoal(store, id, ({ seen }) => {
    // What the check itself wrote comes with them, or each run of it would call for another review.
    const files = seen?.left ?? adopted;
    if (seen) Object.assign(seen, { adopted, tests: files, accepted: files, landed: files });
  });
}

function applyToTodo(store: Store, todo: Todo, gate: Gate, answer: Answer, now: number): void {
  if (gate.proposal) {
    if (answer.approve) release(store, todo);
    else dropTodo(store, todo);
    return;
  }
  if (gate.kind === "review" && answer.approve) {
    completeTodo(store, todo, "reviewed", now);
    return;
  }
  const fresh = gate.kind === "stuck" ? { failures: 0, replans: 0 } : {};
  release(store, { ...todo, ...fresh, feedback: feedbackOf(gate, answer, todo.feedback) });
}

function feedbackOf(gate: Gate, answer: Answer, earlier?: string): string {
  return [earlier, feedbackFor(gate, answer), answer.text && `The user says: ${answer.text}`]
    .filter(Boolean)
    .join("\n");
}

function release(store: Store, todo: Todo): void {
  if (store.gates.first("state = 'open' AND goal = ? AND todo = ?", todo.goal, todo.id)) store.todos.put(todo);
  else reopenTodo(store, todo);
}

/** What the model is told of the person's decision. */
function feedbackFor({ kind, text, detail, doubts, lifts = [], host }: Gate, { approve }: Answer): string | undefined {
  switch (kind) {
    case "question":
      return approve ? `You asked: ${detail ?? text}` : `The user declined to answer: ${detail ?? text}`;
    case "approval":
      return approve
        ? `The user allows this call, once. Make it again unchanged:\n${detail}`
        : `The user refused this call. Do not try another way to the same end:\n${detail}`;
    case "scope":
      return approve
        ? "The user widened your write scope. Make those changes again."
        : "The user kept your write scope.";
    case "protect":
      return approve
        ? `The user lets you change ${listed(lifts)}. Make those changes again.`
        : `The user keeps ${listed(lifts)} protected. Do without changing that.`;
    case "network":
      return approve
        ? `The user added ${host} to the hosts that you may reach. Try again.`
        : `The user does not let you reach ${host}. Do without it.`;
    case "outcome":
      return approve
        ? "The user says that your last call to the outside took effect. Do not make it again."
        : "The user says that your last call to the outside did not take effect. You may make it again.";
    case "handover":
      return "Your draft was stopped, and the user has had the window since. Observe it before you go on.";
    case "review":
      return [
        "The user reviewed your work and sent it back.",
        doubts && `They had been asked: ${text}`,
        testsIn(doubts).length > 0 &&
          "Your changes to those tests are still in place. Put back what the user had, or they will be asked again.",
      ]
        .filter(Boolean)
        .join(" ");
    default:
      return undefined;
  }
}
