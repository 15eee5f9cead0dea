import {
  acceptMaterial,
  addApp,
  answerToolsFor,
  appOf,
  appView,
  attach,
  cancel,
  checkMaterials,
  checkScopes,
  configure,
  connectionOf,
  connectionView,
  createHub,
  detach,
  eventKeyOf,
  eventViewOf,
  type Hub,
  IN_ORDER,
  isBound,
  listChats,
  materialOf,
  materialView,
  openConnectorStore,
  postProgress,
  rebind,
  receiptOf,
  recordDecision,
  removeApp,
  resolveDeadLetter,
} from "../../connectors/index.ts";
import { callerOf } from "../../goals/index.ts";
import { maskAnywhere, maskStrings } from "../../policy/index.ts";
import { type EngineEvent, type Language, languageOf, preferencesSchema } from "../../protocol/index.ts";
import type { Tool } from "../../session/index.ts";
import type { AttachedService } from "../attached.ts";
import type { GoalService } from "../goals/service.ts";
import type { Handlers } from "../handlers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { openStored } from "../stored.ts";
import { chargeLarkTurns } from "./budget.ts";
import { createRequests } from "./requests.ts";

type Parts = Pick<Sessions, "home" | "bus" | "needs" | "turns"> & { goals: GoalService; attached: AttachedService };

export type ConnectorHandlers = Handlers<"lark/" | "connector/" | "material/">;
export type RunningConnectors = {
  handlers: ConnectorHandlers;
  toolsFor(goal: string, agent: string): Tool[];
  activate(): void;
  close(): Promise<void>;
};

export async function openConnectors(parts: Parts): Promise<RunningConnectors> {
  const goals = await parts.goals.open();
  const store = openConnectorStore(goals.store.database);
  let preferences = (await openStored(parts.home, "preferences", preferencesSchema)).get();
  const systemLocale = Intl.DateTimeFormat().resolvedOptions().locale;
  const language = (): Language => languageOf(preferences.language, preferences.locale ?? systemLocale);
  const hub = createHub({
    store,
    goals,
    language,
    requests: createRequests(parts, goals, language),
    publish: parts.bus.publish,
  });
  for (const { id } of store.connections.all("true")) if (!isBound(hub, id)) await hub.remove(id);
  const unsubscribe = parts.bus.subscribe((event) => {
    if (event.type === "preferences") preferences = event.preferences;
    handleEvent(hub, event);
  });
  const stopCharging = chargeLarkTurns(parts, goals);
  return {
    handlers: { ...appHandlers(hub, parts.bus), ...connectionHandlers(hub, parts.attached), ...materialHandlers(hub) },
    toolsFor: (goal, agent) => answerToolsFor(store, { goal, agent }),
    activate: hub.activate,
    close() {
      unsubscribe();
      stopCharging();
      return hub.close();
    },
  };
}

function handleEvent(hub: Hub, event: EngineEvent): void {
  const { connections } = hub.store;
  if (event.type === "goal") {
    for (const { id } of connections.all("goal = ?", event.goal.id)) hub.changed(id);
  } else if (event.type === "need" || event.type === "need_settled") {
    for (const { id } of connections.all("true")) hub.workerOf(id)?.wake();
  } else if (event.type === "goal_removed") {
    // What a failure leaves behind is removed at the next start.
    for (const { id } of connections.all("goal = ?", event.id)) hub.remove(id).catch(() => {});
  } else if (event.type === "evidence") {
    postProgress(hub, event.evidence).catch(() => {});
  }
}

function appHandlers(hub: Hub, { publish }: Parts["bus"]): Handlers<"lark/"> {
  const idOf = (app: string | undefined): string => appOf(hub.store, app).id;
  return {
    "lark/add": (input) => addApp(hub, input).then(() => appView(hub, input.app)),
    "lark/apps": () => hub.store.apps.all("true").map(({ id }) => appView(hub, id)),
    async "lark/check"({ app }) {
      await checkScopes(hub, idOf(app));
      publish({ type: "lark_app", app: idOf(app) });
      return appView(hub, idOf(app));
    },
    "lark/pair": ({ app }) => hub.clientOf(idOf(app)).pair(),
    "lark/chats": ({ app }) => listChats(hub, idOf(app)),
    "lark/remove": ({ app }) => removeApp(hub, idOf(app)),
  };
}

function connectionHandlers(hub: Hub, attached: AttachedService): Handlers<"connector/"> {
  const { store } = hub;
  return {
    "connector/list": ({ goal }) =>
      store.connections
        .all("true ORDER BY rowid")
        .filter((connection) => (goal ?? connection.goal) === connection.goal && isBound(hub, connection.id))
        .map(({ id }) => connectionView(hub, id)),
    "connector/attach": async (input) => connectionView(hub, await attach(hub, input)),
    "connector/detail"({ connection }) {
      const { app, source, policy } = connectionOf(store, connection);
      return { app, source, policy };
    },
    async "connector/configure"(input) {
      await configure(hub, input);
      return connectionView(hub, input.connection);
    },
    "connector/detach": (input) => detach(hub, input),
    async "connector/reconnect"({ connection }) {
      const { app } = connectionOf(store, connection);
      await hub.renew(app);
      await checkScopes(hub, app);
    },
    "connector/rebind"(input) {
      rebind(hub, input);
      return connectionView(hub, input.connection);
    },
    "connector/receipts"({ connection, limit }) {
      const { id } = connectionOf(store, connection);
      const admitted = "connection = ? AND status != 'passed_over' ORDER BY number DESC LIMIT ?";
      return store.events.all(admitted, id, limit).reverse().map(receiptOf);
    },
    "connector/letters"({ connection, which, limit }) {
      const { id } = connectionOf(store, connection);
      return store.events.all(`connection = ? AND status = ? ${IN_ORDER} LIMIT ?`, id, which, limit).map(eventViewOf);
    },
    "connector/cancel": ({ event }) => cancel(hub, eventKeyOf(store, event)),
    "connector/resolve": ({ event, action }) => resolveDeadLetter(hub, eventKeyOf(store, event), action),
    async "connector/answer"({ goal, agent, session, ...decision }) {
      callerOf(await attached.open(), { goal, agent, session });
      // A host reads files that Longhaul does not mask.
      return recordDecision(store, { goal, agent }, maskStrings(decision, maskAnywhere));
    },
  };
}

function materialHandlers(hub: Hub): Handlers<"material/"> {
  const { materials } = hub.goals.store;
  return {
    "material/accept": async (input) => materialView(await acceptMaterial(hub, input)),
    async "material/list"({ goal, check }) {
      if (check) await checkMaterials(hub, goal);
      return materials.all("goal = ?", goal).map(materialView);
    },
    "material/detail"({ goal, material }) {
      const { app, document, title } = materialOf(hub, goal, material);
      return { app, document, title };
    },
    "material/remove": ({ goal, material }) =>
      materials.remove("goal = ? AND id = ?", goal, materialOf(hub, goal, material).id),
  };
}
