import { hasOldFile } from "../../goals/index.ts";
import { connectorMethods } from "../../protocol/index.ts";
import type { Tool } from "../../session/index.ts";
import type { AttachedService } from "../attached.ts";
import type { GoalService } from "../goals/service.ts";
import type { Client } from "../handlers.ts";
import { onDemand } from "../on-demand.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { ConnectorHandlers, RunningConnectors } from "./handlers.ts";

type Parts = Pick<Sessions, "home" | "bus" | "needs" | "turns"> & { goals: GoalService; attached: AttachedService };

/** Someone who has never added an app loads none of the connectors' code. */
export type ConnectorService = {
  handlers: ConnectorHandlers;
  /** Lets connections run, and takes up the stored ones. */
  resume(): Promise<void>;
  toolsFor(goal: string, agent: string): Promise<Tool[]>;
  close(): Promise<void>;
};

const LISTS = ["lark/apps", "connector/list", "material/list"];

export function createConnectorService(parts: Parts): ConnectorService {
  const connectors = onDemand(() => import("./handlers.ts").then(({ openConnectors }) => openConnectors(parts)));
  let isResumed = false;

  async function isInUse(): Promise<boolean> {
    if (connectors.current() || hasOldFile(parts.home, "connectors")) return true;
    const apps = (await parts.goals.ifAny())?.store.database.table("apps", "id");
    return (apps?.count("true") ?? 0) > 0;
  }

  async function open(): Promise<RunningConnectors> {
    // An attached agent must be within reach before anything is delivered to it.
    const [running] = await Promise.all([connectors.open(), parts.attached.ifAny()]);
    if (isResumed) running.activate();
    return running;
  }

  async function call(name: keyof ConnectorHandlers, input: never, client: Client): Promise<unknown> {
    if (LISTS.includes(name) && !(await isInUse())) return [];
    return (await open()).handlers[name](input, client);
  }

  /** A database that will not open says so to whoever asks for a connection, and holds up nothing else. */
  async function resume(): Promise<void> {
    unsubscribe();
    isResumed = true;
    if (await isInUse()) await open().catch(() => {});
  }

  // A command that hosts the engine leaves Lark alone, unless it sets a goal going.
  const unsubscribe = parts.bus.subscribe((event) => {
    if (event.type === "goal" && event.goal.state === "running") void resume();
  });

  const ifOpen = async (): Promise<RunningConnectors | undefined> => connectors.current()?.catch(() => undefined);
  const names = Object.keys(connectorMethods) as (keyof ConnectorHandlers)[];
  const entries = names.map((name) => [name, (input: never, client: Client) => call(name, input, client)]);
  return {
    handlers: Object.fromEntries(entries),
    resume,
    toolsFor: async (goal, agent) => (await ifOpen())?.toolsFor(goal, agent) ?? [],
    async close() {
      unsubscribe();
      await (await ifOpen())?.close();
    },
  };
}
