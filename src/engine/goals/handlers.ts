import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  agentOf,
  boundSession,
  create,
  evidenceDetail,
  evidenceView,
  goalOf,
  grant,
  isGranted,
  missingFiles,
  noticeUndoneTurns,
  obstacleOf,
  offeredGrant,
  offeredRegistries,
  outputBefore,
  rebind,
  remove,
  rulesOf,
  setupOf,
  start,
  statusOf,
  stop,
  summarize,
  testRulesOf,
  timelineOf,
  tryBefore,
  usualCheck,
  whyInPlace,
  withHosts,
} from "../../goals/index.ts";
import { allowlistAvailable, savedRules } from "../../policy/index.ts";
import { DEFAULT_TESTS, type GoalDraft, goalDraft, isAcp, isOpen, type Task, t, worded } from "../../protocol/index.ts";
import { listRuntimes, realWorkspace } from "../../session/index.ts";
import type { AttachedService } from "../attached.ts";
import type { Handlers } from "../handlers.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { typedFolder } from "../workspaces.ts";
import { changing } from "./changing.ts";
import { deliveryHandlers } from "./delivery.ts";
import { demoGoal } from "./demo.ts";
import { editHandlers } from "./edits.ts";
import { gateHandlers } from "./gates.ts";
import type { GoalService } from "./service.ts";

type Parts = Pick<Sessions, "home" | "catalog" | "workspaces" | "writers" | "needs"> & {
  goals: GoalService;
  attached: AttachedService;
};

export function goalHandlers(
  parts: Parts,
): Handlers<"goal/" | "todo/" | "gate/" | "runtime/list" | "need/list" | "need/answer"> {
  return {
    ...lifecycleHandlers(parts),
    ...viewHandlers(parts),
    ...editHandlers(parts),
    ...gateHandlers(parts),
    ...deliveryHandlers(parts),
  };
}

type Lifecycle =
  "create" | "from_session" | "demo" | "try_checks" | "grant" | "start" | "stop" | "delete" | "rebind" | "session";

function lifecycleHandlers(parts: Parts): Handlers<`goal/${Lifecycle}`> {
  async function created(draft: GoalDraft): Promise<{ id: string }> {
    const goals = await parts.goals.open();
    const id = await create(goals, { ...draft, workspace: typedFolder(draft.workspace) });
    goals.announce(id);
    return { id };
  }

  return {
    "goal/create": created,
    "goal/demo": ({ language }) => created(demoGoal(parts.workspaces, language)),
    async "goal/from_session"({ session, ...form }) {
      const todos = todosFrom(await parts.writers.use(session, ({ tasks }) => tasks()));
      return created(goalDraft.parse({ ...form, todos, workspace: parts.catalog.summaryOf(session).workspace }));
    },
    "goal/try_checks": async (input) => tryBefore(await parts.goals.open(), input),
    "goal/grant": (input) => changing(parts, input.goal, (goals) => grant(goals, input)),
    "goal/start": ({ goal, model, review_plan }) =>
      changing(parts, goal, async (goals) => {
        noticeUndoneTurns(goals, goal);
        const own_model = model !== undefined && parts.goals.useModel(goal, model);
        await start(goals, goal, review_plan);
        return { own_model };
      }),
    "goal/stop": ({ goal }) => changing(parts, goal, (goals) => stop(goals, goal)),
    "goal/delete": ({ goal }) => changing(parts, goal, (goals) => remove(goals, goal)),
    "goal/rebind": (input) => changing(parts, input.goal, (goals) => rebind(goals, input)),
    "goal/session": ({ goal: id, agent }) =>
      changing(parts, id, async (goals) => {
        const goal = goalOf(goals.store, id);
        return { session: sessionId(goal.workspace, await boundSession(goals, id, agentOf(goal, agent).id)) };
      }),
  };
}

function todosFrom(tasks: Task[]): object[] {
  const open = tasks.filter(isOpen);
  return open.map(({ id, text, blocked_by }) => ({
    id: `t${id}`,
    text,
    depends_on: open.filter((other) => blocked_by.includes(other.id)).map((other) => `t${other.id}`),
  }));
}

function viewHandlers({
  goals: service,
  attached,
  home,
}: Parts): Handlers<
  | `goal/${"list" | "of_session" | "propose_check" | "status" | "terms" | "before_output" | "evidence" | "timeline"}`
  | "runtime/list"
> {
  return {
    async "goal/list"() {
      if (!service.exist()) return [];
      const goals = await service.open();
      const all = goals.store.goals.all("true ORDER BY created_at DESC");
      for (const { id } of all) noticeUndoneTurns(goals, id);
      return all.map(({ id }) => summarize(goals, id));
    },
    async "goal/of_session"({ session }) {
      const goals = await service.ifAny();
      const goal = goals?.store.goals
        .all("true")
        .find(({ workspace, agents }) =>
          agents.some((agent) => agent.session && sessionId(workspace, agent.session) === session),
        );
      return goals && goal && !goal.finished ? summarize(goals, goal.id) : null;
    },
    "goal/propose_check": async ({ workspace }) => ({ check: await usualCheck(realWorkspace(typedFolder(workspace))) }),
    async "goal/status"({ goal }) {
      const goals = await service.open();
      const { store, supervisor } = goals;
      noticeUndoneTurns(goals, goal);
      return withHosts(await attached.ifAny(), statusOf(store, goal, supervisor.supervises(goal), Date.now()));
    },
    async "goal/terms"({ goal: id }) {
      const goals = await service.open();
      const { store } = goals;
      const goal = goalOf(store, id);
      const [grant, given] = [await offeredGrant(goal), await isGranted(goal)];
      const inPlace = whyInPlace(store, given ? goal : { ...goal, obstacle: await obstacleOf(goals, goal) });
      const bypasses = t(grant.sandbox ? "place.bypasses" : "place.bypasses_unsandboxed");
      const { files, globs } = rulesOf(store, goal);
      const outsiders = new Set(goal.agents.map(({ runtime }) => runtime).filter(isAcp));
      const reach = t(grant.sandbox ? "acp.reach" : "acp.reach_unsandboxed");
      return {
        unaudited: [...outsiders].map((name) => worded([t("acp.not_audited", { name }), reach])),
        workspace: goal.workspace,
        grant,
        given,
        protect: goal.protect,
        protected: [...globs, ...files],
        tests: goal.tests ?? DEFAULT_TESTS,
        scripts: testRulesOf(store, goal).scripts.filter((path) => existsSync(join(goal.workspace, path))),
        missing: await missingFiles(store, goal),
        rules: await savedRules({ home, workspace: goal.workspace }),
        writes: goal.bindings ? await (await goals.capabilityTools()).writesOf(goals, id) : [],
        registries: (await allowlistAvailable()) ? await offeredRegistries(goal) : undefined,
        parallel: goal.parallel ?? 1,
        deliver: goal.deliver ?? "apply",
        ...(inPlace ? { in_place: worded(inPlace) } : { bypasses: worded(bypasses), setup: setupOf(goal) }),
      };
    },
    "goal/before_output": async (input) => outputBefore(await service.open(), input),
    async "goal/evidence"({ goal, after, limit }) {
      const goals = await service.open();
      const { store } = goals;
      noticeUndoneTurns(goals, goal);
      const where = "goal = ? AND id > ? ORDER BY id LIMIT ?";
      return store.evidence.all(where, goalOf(store, goal).id, after, limit).map(evidenceView);
    },
    async "goal/evidence_detail"({ goal, evidence }) {
      const goals = await service.open();
      const detail = evidenceDetail(goals, goal, evidence);
      return { ...detail, session: detail.session && sessionId(goalOf(goals.store, goal).workspace, detail.session) };
    },
    async "goal/timeline"({ goal, limit }) {
      const { store } = await service.open();
      return timelineOf(store, goalOf(store, goal).id, limit);
    },
    "runtime/list": () => listRuntimes(home),
  };
}
