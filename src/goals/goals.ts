import { existsSync, readFileSync, rmSync } from "node:fs";
import type { EvidenceDetail, GoalDraft, GoalSummary, CheckedInputOf as Input } from "../protocol/index.ts";
import { Failure, reportOf, t } from "../protocol/index.ts";
import { realWorkspace } from "../session/index.ts";
import { forgetOwner } from "../workspace/index.ts";
import { agentOf, boundSettings, requireRuntime } from "./bindings.ts";
import { tryChecks } from "./checks/before.ts";
import { lookAtFolder } from "./checks/folder.ts";
import { releaseCopies } from "./checks/guard.ts";
import { fixChecks } from "./checks/rules.ts";
import { type Context, displacedFolder, followWorkspace, goalFolder, outputPath, ownerOf } from "./context.ts";
import { offeredGrant, requireGrant } from "./grant.ts";
import { forgetBroken, keptBefore } from "./kernel/before.ts";
import { hasWork } from "./kernel/decide.ts";
import { createGoal, deleteGoal, refuseMidAttempt, setActivation, setPlanReview } from "./kernel/edits.ts";
import { exchangesOf } from "./kernel/exchanges.ts";
import { cancelGates, lacksHost } from "./kernel/gates.ts";
import { isAttached } from "./kernel/records.ts";
import { changeGoal, goalOf, openAttempts, openGates, type Store } from "./kernel/store.ts";
import { summaryOf } from "./kernel/views.ts";
import { askToCatchUp, isUndelivered } from "./kernel/work.ts";
import { obstacleOf, requireDeliverable } from "./lanes/place.ts";
import { requirePrice } from "./meter.ts";
import { withNetwork } from "./network.ts";
import type { Supervisor } from "./supervisor.ts";
import { pinProtected } from "./visits/between.ts";

// What a person does to a goal as a whole.

export type Goals = Context & { supervisor: Supervisor };

export function summarize({ store, supervisor }: Goals, id: string): GoalSummary {
  return summaryOf(store, id, supervisor.supervises(id), Date.now());
}

export async function create(goals: Goals, given: GoalDraft): Promise<string> {
  const { store } = goals;
  const draft = { ...given, workspace: realWorkspace(given.workspace) };
  const record = await fixChecks(draft, [draft.check, ...draft.todos.map(({ check }) => check)]);
  return store.transaction(() => {
    const id = createGoal(store, draft, Date.now());
    record(store, id);
    return followWorkspace(goals, goalOf(store, id)).id;
  });
}

export async function grant(goals: Goals, terms: Input<"goal/grant">): Promise<void> {
  const { store } = goals;
  const { goal: id, write_scopes = {}, network, protect } = terms;
  const draft = goalOf(store, id);
  for (const [agent, write_scope] of Object.entries(write_scopes))
    Object.assign(agentOf(draft, agent), { write_scope });
  const usual = await offeredGrant(draft);
  const offered = await withNetwork(draft, usual, network ?? usual.network);
  const { parallel = draft.parallel ?? 1, deliver = draft.deliver, setup = draft.setup } = terms;
  const chosen = { parallel, deliver, setup };
  const obstacle = await obstacleOf(goals, { ...draft, ...chosen });
  await requireDeliverable(goals, { ...draft, ...chosen, obstacle });
  if (protect) setProtected(store, id, protect);
  changeGoal(store, id, (goal) => {
    Object.assign(goal, chosen, { grant: offered, obstacle });
    for (const agent of goal.agents) agent.write_scope = offered.write_scopes[agent.id] ?? [];
  });
  store.transaction(() => cancelGates(store, id, ({ host }) => host !== undefined && !lacksHost(offered, host)));
}

/** An attempt is held to what was protected when it began. */
function setProtected(store: Store, id: string, protect: string[]): void {
  if (protect.join("\n") === goalOf(store, id).protect.join("\n")) return;
  refuseMidAttempt(store, id);
  changeGoal(store, id, (goal) => Object.assign(goal, { protect, lifted: undefined }));
}

/** Runs the checks on the untouched files, with the network that the grant is to have. */
export async function tryBefore(goals: Goals, { goal: id, network }: Input<"goal/try_checks">): Promise<void> {
  const goal = goalOf(goals.store, id);
  realWorkspace(goal.workspace);
  const usual = await offeredGrant(goal);
  const grant = await withNetwork(goal, usual, network ?? usual.network);
  await goals.supervisor.aside(id, (signal) => tryChecks(goals, id, { signal, grant }));
}

export function outputBefore({ store, home }: Goals, { goal, line }: Input<"goal/before_output">): string {
  const log = keptBefore(store, goalOf(store, goal).id, line)?.checked.log;
  return log ? readFileSync(outputPath(home, goal, log), "utf8") : "";
}

function checksOf(store: Store, id: string): (string | undefined)[] {
  return [goalOf(store, id), ...store.todos.all("goal = ?", id)].map(({ check }) => check);
}

export async function start(goals: Goals, id: string, reviewPlan?: boolean): Promise<void> {
  const { store, supervisor } = goals;
  const goal = goalOf(store, id);
  if (goal.finished) return;
  realWorkspace(goal.workspace);
  await requireGrant(goal);
  for (const agent of goal.agents.filter((agent) => !isAttached(agent))) {
    await requireRuntime(goals, agent.runtime);
    requirePrice(goal, (await boundSettings(goals, goal, agent)).model);
  }
  // Until the work begins, whatever is in the workspace is the person's, also a script written since the goal was.
  const record = await fixChecks(goal, goal.used.attempts === 0 ? checksOf(store, id) : []);

  if (goal.agents.some(isAttached) && goal.used.attempts === 0 && !supervisor.supervises(id))
    await lookAtFolder(goals, id, true);

  const activate = (): void =>
    store.transaction(() => {
      if (goalOf(store, id).used.attempts === 0) record(store, id);
      if (reviewPlan !== undefined) setPlanReview(store, id, reviewPlan);
      const isOpen = openAttempts(store, id).length > 0;
      changeGoal(store, id, (goal) => {
        goal.activation = "active";
        if (goal.delivery?.state === "undone") goal.delivery = undefined;
        if (goal.used.attempts === 0 && !isUndelivered(goal) && !isOpen) goal.work = undefined;
      });
      if (openGates(store, id).some(({ kind }) => kind === "check")) {
        askToCatchUp(store, id, "inputs");
        forgetBroken(store, id);
      }
      cancelGates(store, id, ({ kind }) => kind === "fault" || kind === "check");
    });
  const { state } = summarize(goals, id);
  if (state === "stopped") await supervisor.halt(id);
  if (supervisor.supervises(id) && state !== "running") activate();
  else await supervisor.start(id, activate);
  if (goal.agents.some(isAttached) && goalOf(store, id).used.attempts === 0) await pinProtected(goals, id);
}

/** A yes to the last thing that a stopped goal waits for leaves it only its last checks and the delivery, so it does those. */
export async function conclude(goals: Goals, id: string): Promise<void> {
  const { store } = goals;
  const { activation, delivery } = goalOf(store, id);
  const isLast = !hasWork(store, id) && openGates(store, id).length === 0;
  const hasMonitor = store.todos.first("goal = ? AND status = 'scheduled'", id) !== undefined;
  // If it cannot start, the answer still stands, and Resume says why.
  if (activation === "stopped" && delivery?.state !== "undone" && isLast && !hasMonitor)
    await start(goals, id).catch(() => {});
}

/** For a goal that may have finished, and has work again. If it cannot start here, it shows as ready. */
export async function carryOn({ store, supervisor, announce }: Goals, id: string): Promise<void> {
  const { activation, finished } = goalOf(store, id);
  if (activation === "active" && !finished && !supervisor.supervises(id)) await supervisor.start(id).catch(() => {});
  supervisor.wake(id);
  announce(id);
}

export async function stop({ store, supervisor }: Goals, id: string): Promise<void> {
  setActivation(store, id, "stopped");
  await supervisor.halt(id);
}

export async function remove(goals: Goals, id: string): Promise<void> {
  const { store, home } = goals;
  const goal = goalOf(store, id);
  await stop(goals, id).catch((error: unknown) => {
    // With the workspace gone there is nothing to put back.
    if (existsSync(goal.workspace) || reportOf(error).code === "session_busy") throw error;
  });
  const owner = ownerOf(goals, id);
  store.transaction(() => deleteGoal(store, goal));
  rmSync(goalFolder(home, id), { recursive: true, force: true });
  await forgetOwner(owner);
  await releaseCopies(home, id);
}

/** Its `session` is the runtime's handle. */
export function evidenceDetail({ store, home }: Goals, goal: string, id: number): EvidenceDetail {
  const evidence = store.evidence.first("goal = ? AND id = ?", goal, id);
  if (!evidence) throw new Failure("not_found", t("goal.no_evidence", { id }));
  const attempt = store.attempts.first("key = ?", evidence.key ?? "");
  const asked = exchangesOf(store, evidence);
  if (!attempt) return { asked };
  const { key, checked, result, turn } = attempt;
  const check = checked?.line ?? attempt.check;
  const [output, displaced] = [outputPath(home, goal, checked?.log ?? key), displacedFolder(home, goal, key)];
  return {
    asked,
    report: result?.report,
    check: check && existsSync(output) ? { line: check, output: readFileSync(output, "utf8") } : undefined,
    displaced: existsSync(displaced) ? displaced : undefined,
    session: turn?.session,
    turn_id: result?.turn_id,
    in_lane: attempt.start && true,
  };
}
