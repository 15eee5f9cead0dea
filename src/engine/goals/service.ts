import type { Goals } from "../../goals/index.ts";
import {
  agentLanePath,
  beginChat,
  boundSettings,
  boundToolsOf,
  type Context,
  createNeighbours,
  createSupervisor,
  createVisits,
  followWorkspace,
  hasDatabase,
  noticeUndoneTurns,
  openGoalStore,
  recoverChatsInPlace,
} from "../../goals/index.ts";
import { loadProfile } from "../../model/index.ts";
import type { Model, SessionSummary } from "../../protocol/index.ts";
import { chosenName, loadConfig, noModel, type Settings } from "../../system/index.ts";
import type { Bus } from "../bus.ts";
import type { Demo } from "../demo/demo.ts";
import { onDemand } from "../on-demand.ts";
import { sessionId } from "../sessions/catalog.ts";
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
  /** Gives a goal the model of the terminal that runs it, in place of this process's. False if this is no command's engine. */
  useModel(goal: string, model: Model | null): boolean;
  /** Runs a change that a front end asked for, which a handover waits for. */
  track<Result>(change: () => Promise<Result>): Promise<Result>;
  /** Leaves the open attempts for another command's engine, each between two of its calls. */
  handOver(): Promise<void>;
  close(): Promise<void>;
};

type Parts = Pick<Context, "home" | "sessions" | "capabilityTools" | "connectorTools"> & {
  bus: Bus;
  workspaces: Workspaces;
  demo: Demo;
  /** A command hosts the engine only briefly. The other goals in it belong to other commands, which take them over. */
  isCommand: boolean;
};

/** By goal, what the environment of its terminal names. */
type Models = Map<string, Model | null>;

export function createGoalService(parts: Parts): GoalService {
  const models: Models = new Map();
  const changes = new Set<Promise<unknown>>();
  let stopFollowing = (): void => {};
  const { open, current } = onDemand(async () => {
    const goals = await assemble(parts, models);
    followWorkspaces(goals);
    await recoverChatsInPlace(goals);
    stopFollowing = parts.bus.subscribe((event) => {
      if (event.type === "workspaces") queueMicrotask(() => followWorkspaces(goals));
      if (event.type === "files_changed") queueMicrotask(() => followUndo(goals, event.session));
    });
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
        lanePath: () => agentLanePath(goals, goal.id, agent.id),
        beginChat: (signal) => beginChat(goals, goal.id, agent.id, signal),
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
    useModel(goal, model) {
      if (parts.isCommand) models.set(goal, model);
      return parts.isCommand;
    },
    track(change) {
      const made = change().finally(() => changes.delete(made));
      changes.add(made);
      return made;
    },
    async handOver() {
      await (await current()?.catch(() => undefined))?.supervisor.leave();
      await Promise.allSettled(changes);
    },
    async close() {
      const goals = await current()?.catch(() => undefined);
      stopFollowing();
      await goals?.supervisor.close(parts.isCommand);
      goals?.store.close();
    },
  };
}

async function assemble(
  { home, bus, workspaces, demo, sessions, capabilityTools, connectorTools }: Parts,
  models: Models,
): Promise<Goals> {
  const store = await openGoalStore(home);
  const announce = createAnnouncer(bus, store);
  const visits = createVisits();
  const context: Context = {
    ...{ home, store, sessions, capabilityTools, connectorTools, visits },
    neighbours: createNeighbours(),
    announce(id) {
      announce(goals, id);
      visits.changed();
    },
    settingsFor({ id, workspace }, profile) {
      const isDemo = workspaces.entries().some((entry) => entry.demo && entry.path === workspace);
      return isDemo ? demo.settingsFor({ demo: true }) : settingsIn(home, profile, models.get(id));
    },
  };
  const goals: Goals = { ...context, supervisor: createSupervisor(context) };
  return goals;
}

async function settingsIn(
  home: string,
  profile: string | undefined,
  ofTerminal: Model | null | undefined,
): Promise<Settings> {
  if (ofTerminal === undefined) return loadProfile(home, profile);
  const config = await loadConfig(home);
  if (ofTerminal && (profile ?? ofTerminal.name) === ofTerminal.name) return { config, model: ofTerminal };
  const name = profile ?? chosenName(config);
  if (name === undefined) throw noModel();
  return loadProfile(home, name);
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

function followUndo(goals: Goals, changed: string | undefined): void {
  try {
    for (const { id, workspace, agents } of goals.store.goals.all("true")) {
      if (agents.some(({ session }) => session && sessionId(workspace, session) === changed))
        noticeUndoneTurns(goals, id);
    }
  } catch {
    // A goal looks again when it is read.
  }
}
