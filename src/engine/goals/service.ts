import { existsSync } from "node:fs";
import type { Tool } from "../../agent/tools/tool.ts";
import { boundSettings } from "../../control/goals/bindings.ts";
import { boundToolsOf, type Context } from "../../control/goals/context.ts";
import { followWorkspace } from "../../control/goals/follow.ts";
import type { Goals } from "../../control/goals/goals.ts";
import type { Agent, Goal } from "../../control/goals/kernel/records.ts";
import { openGoalStore, storePath } from "../../control/goals/kernel/store.ts";
import { createSupervisor } from "../../control/goals/supervisor.ts";
import { createVisits } from "../../control/goals/visits/visits.ts";
import { managedRuntime } from "../../control/runtimes/managed.ts";
import { loadProfile } from "../../control/runtimes/profile.ts";
import type { Runtime } from "../../control/runtimes/runtime.ts";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { runtimeKind } from "../../protocol/runtimes.ts";
import type { Settings } from "../../system/settings.ts";
import type { Core } from "../core.ts";
import { onDemand } from "../on-demand.ts";
import { createAnnouncer } from "./news.ts";
import { sessionHost } from "./sharing.ts";

/** The engine's goals. Someone who has never made one pays for no database. */
export type GoalService = {
  runtimes(): Runtime[];
  open(): Promise<Goals>;
  /** False if no goal was ever made. */
  exist(): boolean;
  /** Undefined if no goal was ever made. */
  ifAny(): Promise<Goals | undefined>;
  /** Goes on with the goals that were active when Longhaul last ended. */
  resume(): Promise<void>;
  /** An agent chats with the model that it is bound to. */
  settingsFor(session: SessionSummary): Promise<Settings>;
  /** And with its goal's capabilities, of which only those that read will run. */
  toolsFor(session: SessionSummary): Promise<Tool[]>;
  /** Such a session never sets itself to work: that would be outside the goal's budget and grant. */
  hasAgentIn(session: SessionSummary): Promise<boolean>;
  close(handsOver: boolean): Promise<void>;
};

/** `core` is first called after the engine is assembled. */
export function createGoalService(core: () => Core): GoalService {
  let stopFollowing = (): void => {};
  const { open, current } = onDemand(async () => {
    const goals = await assemble(core(), runtimes());
    followWorkspaces(goals);
    stopFollowing = core().bus.subscribe(
      ({ type }) => type === "workspaces" && queueMicrotask(() => followWorkspaces(goals)),
    );
    return goals;
  });
  const runtimes = (): Runtime[] =>
    runtimeKind.options.map((kind) => managedRuntime(kind, core().home, sessionHost(core())));

  const exist = (): boolean => current() !== undefined || existsSync(storePath(core().home));

  /** A database that will not open says so to whoever asks for a goal, and holds up nothing else. */
  async function ifAny(): Promise<Goals | undefined> {
    return exist() ? open().catch(() => undefined) : undefined;
  }

  async function ownerOf({
    name,
    workspace,
  }: SessionSummary): Promise<{ goals: Goals; goal: Goal; agent: Agent } | undefined> {
    const goals = await ifAny();
    for (const goal of goals?.store.goals.all("true") ?? []) {
      const agent = goal.agents.find(({ session }) => session === name);
      if (goals && agent && goal.workspace === workspace) return { goals, goal, agent };
    }
    return undefined;
  }

  return {
    runtimes,
    open,
    exist,
    ifAny,
    async resume() {
      const goals = await ifAny();
      const unfinished = goals?.store.goals.all("activation = 'active'").filter(({ finished }) => !finished) ?? [];
      await Promise.allSettled(unfinished.map(({ id }) => goals?.supervisor.start(id)));
    },
    async settingsFor(session) {
      const owner = await ownerOf(session);
      return owner?.agent.profile
        ? boundSettings(owner.goals, owner.goal, owner.agent)
        : core().demo.settingsFor(session);
    },
    async toolsFor(session) {
      const owner = await ownerOf(session);
      return owner ? boundToolsOf(owner.goals, owner.goal.id, owner.agent.id) : [];
    },
    hasAgentIn: async (session) => (await ownerOf(session)) !== undefined,
    async close(handsOver) {
      const goals = await current()?.catch(() => undefined);
      stopFollowing();
      await goals?.supervisor.close(handsOver);
      goals?.store.close();
    },
  };
}

async function assemble({ home, bus, workspaces, demo, capabilities }: Core, runtimes: Runtime[]): Promise<Goals> {
  const store = await openGoalStore(home);
  const announce = createAnnouncer(bus, store);
  const visits = createVisits();
  const context: Context = {
    ...{ home, store, runtimes, visits },
    hosts: new Map(),
    equipment: capabilities.equipment,
    announce(id) {
      announce(goals, id);
      visits.changed();
    },
    settingsFor(workspace, profile) {
      const isDemo = workspaces.entries().some((entry) => entry.demo && entry.path === workspace);
      return isDemo ? demo.settingsFor({ demo: true }) : loadProfile(home, profile);
    },
  };
  const goals: Goals = { ...context, supervisor: createSupervisor(context) };
  return goals;
}

function followWorkspaces(goals: Goals): void {
  try {
    for (const goal of goals.store.goals.all("true")) {
      if (followWorkspace(goals, goal).workspace !== goal.workspace) goals.announce(goal.id);
    }
  } catch {
    // The disk is full, say. A goal looks again before each attempt.
  }
}
