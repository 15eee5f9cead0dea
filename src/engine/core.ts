import { type AttachedService, createAttachedService } from "./attached.ts";
import { createBus } from "./bus.ts";
import { type CapabilityService, createCapabilityService } from "./capabilities/service.ts";
import { createDemo, type Demo } from "./demo/demo.ts";
import { type Drafts, openDrafts } from "./drafts.ts";
import { sessionHost } from "./goals/host.ts";
import { createGoalService, type GoalService } from "./goals/service.ts";
import { createOrder } from "./order.ts";
import { openSessions, type Sessions } from "./sessions/sessions.ts";
import { createTerms } from "./sessions/terms.ts";
import { openWorkspaces } from "./workspaces.ts";

/** The parts that features share. Each keeps its own state; this file only introduces them to one another. */
export type Core = Sessions & {
  demo: Demo;
  goals: GoalService;
  attached: AttachedService;
  capabilities: CapabilityService;
  drafts: Drafts;
  /** Each change of the settings reads a file and writes it back, so they take turns. */
  editConfig<T>(edit: () => Promise<T>): Promise<T>;
};

export async function openCore(home: string): Promise<Core> {
  const bus = createBus();
  const drafts = await openDrafts(home);
  const workspaces = await openWorkspaces(home, bus, drafts.follow);
  const demo = createDemo(home);
  const terms = createTerms({ ownSettings: demo.settingsFor, agentIn: (session) => goals.agentIn(session) });
  const sessions = await openSessions({ home, bus, workspaces, terms, openHosts: () => core.attached.open() });
  const capabilities = createCapabilityService(() => core);
  const goals: GoalService = createGoalService({
    ...{ home, bus, workspaces, demo },
    sessions: sessionHost(sessions),
    equipment: capabilities.equipment,
  });
  const inOrder = createOrder();
  const core: Core = {
    ...sessions,
    ...{ demo, goals, capabilities, drafts },
    attached: createAttachedService(() => core),
    editConfig: (edit) => inOrder(home, edit),
  };
  return core;
}
