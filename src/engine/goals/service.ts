import type { Goals } from "../../goals/index.ts";
import {
  boundSettings,
  boundToolsOf,
  type Context,
  createNeighbours,
  createSupervisor,
  createVisits,
  followWorkspace,
  hasDatabase,
  openGoalStore,
} from "../../goals/index.ts";
import { loadProfile } from "../../model/index.ts";
import type { SessionSummary } from "../../protocol/index.ts";
import type { Bus } from "../bus.ts";
import type { Demo } from "../demo/demo.ts";
import { onDemand } from "../on-demand.ts";
import type { AgentTerms } from "../sessions/terms.ts";
import type { Workspaces } from "../workspaces.ts";
import { createAnnouncer } from "./announcer.ts";

/** The engine's goals. Someone who has never made one pays for no database. */
export type GoalService = {
  open(): Promise<Goals>;
  /** False if no goal was ever made. */
  exist(): boolean;
  /** Undefined if no goal was ever made. */
  ifAny(): Promise<Goals | undefined>;
  /** Goes on with the goals that were active when Longhaul last ended. */
  resume(): Promise<void>;
  /** An agent chats with the model that it is bound to, and with its goal's capabilities, of which only reads will run. */
  agentIn(session: SessionSummary): Promise<AgentTerms | undefined>;
  close(handsOver: boolean): Promise<void>;
};

type Parts = Pick<Context, "home" | "sessions" | "capabilityTools"> & { bus: Bus; workspaces: Workspaces; demo: Demo };

export function createGoalService(parts: Parts): GoalService {
  let stopFollowing = (): void => {};
  const { open, current } = onDemand(async () => {
    const goals = await assemble(parts);
    followWorkspaces(goals);
    stopFollowing = parts.bus.subscribe(
      ({ type }) => type === "workspaces" && queueMicrotask(() => followWorkspaces(goals)),
    );
    return goals;
  });
  const exist = (): boolean => current() !== undefined || hasDatabase(parts.home);

  /** A database that will not open says so to whoever asks for a goal, and holds up nothing else. */
  async function ifAny(): Promise<Goals | undefined> {
    return exist() ? open().catch(() => undefined) : undefined;
  }

  async function agentIn({ name, workspace }: SessionSummary): Promise<AgentTerms | undefined> {
    const goals = await ifAny();
    for (const goal of goals?.store.goals.all("true") ?? []) {
      const agent = goal.agents.find(({ session }) => session === name);
      if (!goals || !agent || goal.workspace !== workspace) continue;
      return {
        settings: async () => agent.profile && boundSettings(goals, goal, agent),
        tools: () => boundToolsOf(goals, goal.id, agent.id),
      };
    }
    return undefined;
  }

  return {
    open,
    exist,
    ifAny,
    async resume() {
      const goals = await ifAny();
      const unfinished = goals?.store.goals.all("activation = 'active'").filter(({ finished }) => !finished) ?? [];
      await Promise.allSettled(unfinished.map(({ id }) => goals?.supervisor.start(id)));
    },
    agentIn,
    async close(handsOver) {
      const goals = await current()?.catch(() => undefined);
      stopFollowing();
      await goals?.supervisor.close(handsOver);
      goals?.store.close();
    },
  };
}

async function assemble({ home, bus, workspaces, demo, sessions, capabilityTools }: Parts): Promise<Goals> {
  const store = await openGoalStore(home);
  const announce = createAnnouncer(bus, store);
  const visits = createVisits();
  const context: Context = {
    ...{ home, store, sessions, capabilityTools, visits },
    neighbours: createNeighbours(),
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
