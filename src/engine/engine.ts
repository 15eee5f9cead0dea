import { join } from "node:path";
import pLimit from "p-limit";
import type { EngineEvent, Outcome } from "../protocol/index.ts";
import { Failure, issuesIn, type MethodName, methods, reportOf, t } from "../protocol/index.ts";
import { lockFolder } from "../system/index.ts";
import { appHandlers } from "./app.ts";
import { type AttachedService, createAttachedService } from "./attached.ts";
import { attachedHandlers } from "./attached-handlers.ts";
import { createBus } from "./bus.ts";
import { type CapabilityService, createCapabilityService } from "./capabilities/service.ts";
import { copyHandlers } from "./changes/copies.ts";
import { changeHandlers } from "./changes/handlers.ts";
import { summaryHandlers } from "./changes/summaries.ts";
import { type ConnectorService, createConnectorService } from "./connectors/service.ts";
import { createDemo } from "./demo/demo.ts";
import { openDrafts } from "./drafts.ts";
import { createExplainer } from "./explain.ts";
import { createFileService } from "./files/service.ts";
import { goalHandlers } from "./goals/handlers.ts";
import { sessionHost } from "./goals/host.ts";
import { createGoalService, type GoalService } from "./goals/service.ts";
import type { Client, Handlers } from "./handlers.ts";
import { historyHandlers } from "./history/handlers.ts";
import { ledgerHandlers } from "./history/ledgers.ts";
import { createInstaller } from "./installs.ts";
import { mcpHandlers } from "./mcp-settings.ts";
import { needHandlers } from "./needs.ts";
import { policyHandlers } from "./policy.ts";
import { searchHandlers } from "./search-settings.ts";
import { sessionHandlers } from "./sessions/handlers.ts";
import { turnHandlers } from "./sessions/input.ts";
import { openSessions } from "./sessions/sessions.ts";
import { createTerms } from "./sessions/terms.ts";
import { settingsHandlers } from "./settings.ts";
import { workHandlers } from "./work.ts";
import { workspaceHandlers } from "./workspace-handlers.ts";
import { openWorkspaces } from "./workspaces.ts";

/** One front end's use of the engine. `call` trusts neither argument, and never rejects. */
export type Link = { call(method: string, input: unknown): Promise<Outcome>; viewing(): string | null; close(): void };

export type Engine = {
  home: string;
  link(onEvent: (event: EngineEvent) => void, abilities?: Pick<Client, "pickFolder">): Link;
  /** Resolves once the goals of other commands can go on in another engine, with none of their calls cut short. */
  handOver(): Promise<void>;
  /** Stops every turn, and lets another engine have the home folder. */
  close(): Promise<void>;
};

const POLL_MS = 1500;

/** Gives nothing if another engine owns the home folder. Unless it `resumes`, work that was cut short is left alone. */
export async function startEngine(home: string, { resumes = true } = {}): Promise<Engine | undefined> {
  const lock = await lockFolder(join(home, "engine"));
  if (lock.state === "busy") return undefined;
  return assemble(home, lock.release, resumes).catch((error: unknown) => {
    lock.release();
    throw error;
  });
}

async function assemble(home: string, unlock: () => void, resumes: boolean): Promise<Engine> {
  const bus = createBus();
  const drafts = await openDrafts(home);
  const workspaces = await openWorkspaces(home, bus, drafts.follow);
  const demo = createDemo(home);
  // Sessions and goals each ask one thing of a part that is made after them, and ask it only once the engine runs.
  const terms = createTerms({ home, ownSettings: demo.settingsFor, agentIn: (session) => goals.agentIn(session) });
  const sessions = await openSessions({ home, bus, workspaces, terms, openHosts: () => attached.open() });
  const goals: GoalService = createGoalService({
    ...{ home, bus, workspaces, demo },
    isCommand: !resumes,
    sessions: sessionHost(sessions),
    capabilityTools: () => capabilities.capabilityTools(),
    connectorTools: (goal, agent) => connectors.toolsFor(goal, agent),
  });
  const attached: AttachedService = createAttachedService({ ...sessions, goals });
  // Each change of the settings reads a file and writes it back, so they take turns.
  const parts = { ...sessions, goals, attached, drafts, editConfig: pLimit(1) };
  const capabilities: CapabilityService = createCapabilityService(parts);
  const explainer = createExplainer(parts);
  const files = createFileService(parts);
  const installer = createInstaller(parts);
  const connectors: ConnectorService = createConnectorService(parts);
  const handlers: Handlers = {
    ...(await appHandlers(parts)),
    ...workspaceHandlers(parts),
    ...sessionHandlers(parts, explainer.stop),
    ...historyHandlers(parts),
    ...turnHandlers(parts),
    ...policyHandlers(parts),
    ...workHandlers(parts),
    ...mcpHandlers(parts),
    ...searchHandlers(parts),
    ...needHandlers(sessions.needs),
    ...ledgerHandlers(parts),
    ...changeHandlers(parts),
    ...copyHandlers(parts),
    ...(await summaryHandlers(parts)),
    ...files.handlers,
    ...explainer.handlers,
    ...settingsHandlers(parts),
    ...goalHandlers(parts),
    ...capabilities.handlers,
    ...installer.handlers,
    ...connectors.handlers,
    ...attachedHandlers(parts),
  };
  if (resumes) sessions.recovery.resumeAll();
  if (resumes) await connectors.resume();
  if (resumes) await goals.resume();
  if (resumes) void attached.ifAny();

  /**
   * The command line writes to sessions too, and watching their folders would lock them on Windows. So they are
   * polled, but only for a front end that deals in them: an engine that just supervises goals sets no timer.
   */
  const startPolling = (): NodeJS.Timeout => setInterval(sessions.catalog.refresh, POLL_MS).unref();

  return {
    home,
    link(onEvent, abilities) {
      let poller: NodeJS.Timeout | undefined;
      const leaving = new AbortController();
      const client: Client = { viewing: null, gone: leaving.signal, ...abilities };
      const cleanups = [bus.subscribe(onEvent), sessions.attention.addClient(client), () => leaving.abort()];
      return {
        call(method, input) {
          if (method.startsWith("session/")) poller ??= startPolling();
          return dispatch(handlers, method, input, client);
        },
        viewing: () => client.viewing,
        close() {
          clearInterval(poller);
          for (const end of cleanups) end();
        },
      };
    },
    handOver: goals.handOver,
    async close() {
      files.close();
      await connectors.close();
      await attached.close();
      await goals.close();
      await Promise.all([sessions.turns.close(), sessions.recovery.close(), explainer.close(), installer.close()]);
      await Promise.all([sessions.writers.closeAll(), demo.close(), capabilities.close()]);
      unlock();
    },
  };
}

async function dispatch(handlers: Handlers, method: string, input: unknown, client: Client): Promise<Outcome> {
  try {
    if (!Object.hasOwn(methods, method)) throw new Failure("not_found", t("input.no_method", { method }));
    const name = method as MethodName;
    const { data, error } = methods[name].input.safeParse(input ?? {});
    if (error) throw new Failure("bad_input", t("input.invalid", { issues: issuesIn(error) }));
    return { result: await handlers[name](data as never, client) };
  } catch (error) {
    return { failure: reportOf(error) };
  }
}
