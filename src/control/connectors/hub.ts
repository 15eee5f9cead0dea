import type { ConnectorNews } from "../../protocol/connectors.ts";
import type { Goals } from "../goals/goals.ts";
import { projectReplyDue } from "../ingress/urgency.ts";
import type { Context, Desk } from "./context.ts";
import { chatConnector } from "./lark/chat.ts";
import { commentConnector } from "./lark/comments.ts";
import { type Line, openLine } from "./lark/line.ts";
import { checkMaterials } from "./materials.ts";
import { appOf, type Store } from "./store.ts";
import { connectionView, isBound } from "./views.ts";
import { startWorker, type Worker } from "./worker.ts";

/** All that runs for the connections: a line for each app, and a worker for each connection. */
export type Hub = Context & {
  closing: AbortSignal;
  lineOf(app: string): Line;
  workerOf(connection: string): Worker | undefined;
  /** Until this is called nothing is delivered or sent, since a command that hosts the engine is about to end. */
  goLive(): void;
  /** Sets a stored connection going, if the hub is live. */
  start(connection: string, app: string): void;
  /** Stops a connection, and deletes it with its events. */
  remove(connection: string): Promise<void>;
  /** After an app was added, changed or removed. */
  renew(app: string): Promise<void>;
  close(): Promise<void>;
};

type Parts = { store: Store; goals: Goals; desk: Desk; publish(news: ConnectorNews): void };

/** A burst of changes is one event for the front ends. */
const NEWS_DELAY_MS = 20;

export function createHub({ publish, ...parts }: Parts): Hub {
  const { store, goals } = parts;
  const closer = new AbortController();
  const lines = new Map<string, Line>();
  const workers = new Map<string, Worker>();
  const untold = new Map<string, NodeJS.Timeout>();
  let isLive = false;

  function lineOf(app: string): Line {
    closer.signal.throwIfAborted();
    const hooks = {
      announce: (type: "lark_app" | "lark_paired") => publish({ type, app }),
      isLive: () => isLive,
      catchUp: (id: string) => workers.get(id)?.catchUp(),
      isCaughtUp: (id: string) => workers.get(id)?.isCaughtUp() ?? false,
    };
    const line = lines.get(app) ?? openLine(hub, app, hooks);
    lines.set(app, line);
    return line;
  }

  function tell(id: string): void {
    untold.delete(id);
    if (isBound(hub, id)) publish({ type: "connector", connection: connectionView(hub, id) });
  }

  const hub: Hub = {
    ...parts,
    lineOf,
    closing: closer.signal,
    deciding: new Set(),
    workerOf: (id) => workers.get(id),
    connectorOf({ app, source }) {
      const [{ api }, stored] = [lineOf(app), appOf(store, app)];
      return source.kind === "chat"
        ? chatConnector(api, stored, source)
        : commentConnector(api, stored, source.document);
    },
    changed(id) {
      const goal = !closer.signal.aborted && store.connections.first("id = ?", id)?.goal;
      if (!goal) return;
      projectReplyDue(store, goals, goal);
      workers.get(id)?.wake();
      if (!untold.has(id)) untold.set(id, setTimeout(tell, NEWS_DELAY_MS, id));
    },
    checkMaterials: (goal) => checkMaterials(hub, goal),
    goLive() {
      if (isLive || closer.signal.aborted) return;
      isLive = true;
      for (const { id, app } of store.connections.all("true")) hub.start(id, app);
    },
    start(id, app) {
      if (!isLive) return;
      workers.set(id, startWorker(hub, id));
      if (lineOf(app).state().connected) workers.get(id)?.catchUp();
      lineOf(app).tend();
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
      lines.get(connection.app)?.tend();
      publish({ type: "connector_removed", id });
    },
    async renew(app) {
      const old = lines.get(app);
      lines.delete(app);
      await old?.close();
      if (store.apps.first("id = ?", app)) lineOf(app).tend();
      publish({ type: "lark_app", app });
    },
    async close() {
      const running = [...workers.values(), ...lines.values()];
      closer.abort();
      workers.clear();
      for (const timer of untold.values()) clearTimeout(timer);
      await Promise.all(running.map((one) => one.close()));
      // A batch that came with the last frames is still to be written.
      await new Promise(setImmediate);
      store.close();
    },
  };
  return hub;
}
