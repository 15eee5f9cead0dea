import type { ConnectorNews } from "../protocol/index.ts";
import type { Context } from "./context.ts";
import { projectReplyDue } from "./ingress/urgency.ts";
import { chatConnector } from "./lark/chat.ts";
import { type AppClient, type LarkContext, openAppClient } from "./lark/client.ts";
import { commentConnector } from "./lark/comments.ts";
import { checkMaterials } from "./materials.ts";
import { appOf } from "./store.ts";
import { connectionView, isBound } from "./views.ts";
import { startWorker, type Worker } from "./worker.ts";

/** Runs the connections: a Lark client for each app, and a worker for each connection. */
export type Hub = LarkContext & {
  closing: AbortSignal;

  workerOf(connection: string): Worker | undefined;
  /** Nothing is delivered or sent until this is called. A command that hosts the engine only briefly never calls it. */
  activate(): void;
  /** Starts a stored connection, if the hub is active. */
  start(connection: string, app: string): void;
  /** Stops a connection, and deletes it with its events. */
  remove(connection: string): Promise<void>;
  /** After an app was added, changed or removed. */
  renew(app: string): Promise<void>;
  close(): Promise<void>;
};

type HubOptions = Pick<Context, "store" | "goals" | "requests" | "language"> & { publish(news: ConnectorNews): void };

/** A burst of changes is one event for the front ends. */
const NEWS_DELAY_MS = 20;

export function createHub({ publish, ...parts }: HubOptions): Hub {
  const { store, goals } = parts;
  const closer = new AbortController();
  const clients = new Map<string, AppClient>();
  const workers = new Map<string, Worker>();
  const newsTimers = new Map<string, NodeJS.Timeout>();
  let isLive = false;

  function clientOf(app: string): AppClient {
    closer.signal.throwIfAborted();
    const hooks = {
      announce: (type: "lark_app" | "lark_paired") => publish({ type, app }),
      isLive: () => isLive,
      catchUp: (id: string) => workers.get(id)?.catchUp(),
      isCaughtUp: (id: string) => workers.get(id)?.isCaughtUp() ?? false,
    };
    const client = clients.get(app) ?? openAppClient(hub, app, hooks);
    clients.set(app, client);
    return client;
  }

  function tell(id: string): void {
    newsTimers.delete(id);
    if (isBound(hub, id)) publish({ type: "connector", connection: connectionView(hub, id) });
  }

  const hub: Hub = {
    ...parts,
    clientOf,
    closing: closer.signal,
    deciding: new Set(),
    workerOf: (id) => workers.get(id),
    connectorOf({ app, source }) {
      const [{ api }, stored] = [clientOf(app), appOf(store, app)];
      return source.kind === "chat"
        ? chatConnector(api, stored, source)
        : commentConnector(api, stored, source.document);
    },
    changed(id) {
      const goal = !closer.signal.aborted && store.connections.first("id = ?", id)?.goal;
      if (!goal) return;
      projectReplyDue(store, goals, goal);
      workers.get(id)?.wake();
      if (!newsTimers.has(id)) newsTimers.set(id, setTimeout(tell, NEWS_DELAY_MS, id));
    },
    checkMaterials: (goal) => checkMaterials(hub, goal),
    activate() {
      if (isLive || closer.signal.aborted) return;
      isLive = true;
      for (const { id, app } of store.connections.all("true")) hub.start(id, app);
    },
    start(id, app) {
      if (!isLive) return;
      workers.set(id, startWorker(hub, id));
      if (clientOf(app).state().connected) workers.get(id)?.catchUp();
      clientOf(app).syncSocket();
      hub.changed(id);
    },
    async remove(id) {
      const [worker, connection] = [workers.get(id), store.connections.first("id = ?", id)];
      workers.delete(id);
      await worker?.close();
      if (!connection) return;
      store.transaction(() => {
        for (const table of [store.events, store.cards]) table.remove("connection = ?", id);
        store.connections.remove("id = ?", id);
      });
      projectReplyDue(store, goals, connection.goal);
      clients.get(connection.app)?.syncSocket();
      publish({ type: "connector_removed", id });
    },
    async renew(app) {
      const old = clients.get(app);
      clients.delete(app);
      await old?.close();
      if (store.apps.first("id = ?", app)) clientOf(app).syncSocket();
      publish({ type: "lark_app", app });
    },
    async close() {
      const running = [...workers.values(), ...clients.values()];
      closer.abort();
      workers.clear();
      for (const timer of newsTimers.values()) clearTimeout(timer);
      await Promise.all(running.map((one) => one.close()));
      // A batch that came with the last frames is still to be written.
      await new Promise(setImmediate);
    },
  };
  return hub;
}
