import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { startEngine } from "../../src/engine/engine.ts";
import type { ClientEvent } from "../../src/protocol/engine-events.ts";
import type { SessionStatus } from "../../src/protocol/methods/sessions.ts";
import { connectSocket } from "../../src/protocol/socket-client.ts";
import { serveEngine } from "../../src/server/server.ts";
import { sessionFolder } from "../../src/session/ledger/sessions.ts";
import { BIN } from "./cli.ts";
import { scratchFolder, writeFiles } from "./folder.ts";
import { API, type Script, startModel } from "./model.ts";

export type Scene = {
  script?: Script;
  files?: Record<string, string | Uint8Array>;
  /** Fields of `config.json`. */
  config?: object;
  /** No model is saved and no workspace is listed. */
  firstRun?: boolean;
};

type EventOf<Type> = Extract<ClientEvent, { type: Type }>;

/** A scripted model, a workspace, and a home folder that knows both. */
export async function setScene({ script, files, config, firstRun }: Scene = {}) {
  const model = await startModel(script);
  onTestFinished(model.close);
  const workspace = scratchFolder(files);
  const home = scratchFolder();
  if (!firstRun) {
    const price = { currency: "USD", input: 3, cached: 0.3, output: 15 };
    const profiles = { test: { baseUrl: model.url, model: "scripted", api: API, price } };
    writeFiles(home, {
      "config.json": JSON.stringify({ profile: "test", profiles, ...config }),
      "engine/workspaces.json": JSON.stringify({ entries: [{ path: workspace, demo: false }] }),
    });
  }
  return { model, workspace, home };
}

/** The environment of a program that uses this home folder and none of the developer's own settings. */
export function environmentFor(home: string) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^LONGHAUL_(BASE_URL|MODEL|API_KEY)$/.test(name));
  return { ...Object.fromEntries(inherited), LONGHAUL_HOME: home } as Record<string, string>;
}

/** The real `longhaul serve`, in a process of its own. */
export async function startServe(home: string, ...args: string[]) {
  const child = spawn(process.execPath, [BIN, "serve", "--no-open", ...args], { env: environmentFor(home) });
  const exited = once(child, "close");
  let said = "";
  child.stderr.on("data", (chunk) => {
    said += chunk;
  });
  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    return (await exited)[0];
  }
  onTestFinished(async () => void (await stop()));
  for await (const address of createInterface({ input: child.stdout })) return { address, stop };
  await exited;
  throw new Error(`serve ended: ${said}`);
}

/** The same engine and server inside the test's process, which starts faster. */
export async function hostEngine(home: string) {
  const engine = await startEngine(home);
  if (!engine) throw new Error(`Another engine owns ${home}.`);
  const server = await serveEngine(engine, { port: 0, desktop: false });
  let stopped: Promise<void> | undefined;
  function stop() {
    if (!stopped) server.close();
    stopped ??= engine?.close();
    return stopped;
  }
  onTestFinished(stop);
  return { address: server.address, stop };
}

/** A client on the real WebSocket, with all the events that it has heard. */
export function connectClient(address: string, Socket = WebSocket) {
  const { api, subscribe, close } = connectSocket(address, Socket);
  onTestFinished(close);
  const events: ClientEvent[] = [];
  const taken = new Set<ClientEvent>();
  const arrivals = new EventEmitter().setMaxListeners(0);
  subscribe((event) => {
    events.push(event);
    arrivals.emit("event");
  });

  /** The earliest such event, past or to come, that no earlier call took. */
  async function next<Type extends ClientEvent["type"]>(type: Type, fits = (_: EventOf<Type>): unknown => true) {
    for (;;) {
      const event = events.find((one) => one.type === type && !taken.has(one) && fits(one as EventOf<Type>));
      if (event) return taken.add(event) && (event as EventOf<Type>);
      await once(arrivals, "event");
    }
  }

  /** Resolves when the session has one of these statuses. */
  async function reaches(session: string, ...statuses: SessionStatus[]) {
    for (;;) {
      const heard = events.length;
      const summary = (await api["session/list"]({})).find(({ id }) => id === session);
      if (summary && statuses.includes(summary.status)) return summary;
      while (!events.slice(heard).some(({ type }) => type === "session")) await once(arrivals, "event");
    }
  }

  function send(session: string, text: string, delivery?: "steer" | "queue") {
    return api["turn/send"]({ session, text, delivery, key: randomUUID() });
  }

  /** Sends, and waits until the session is at rest. */
  async function turn(session: string, text: string) {
    await send(session, text);
    await reaches(session, "idle", "unread");
  }

  return { api, events, next, reaches, send, turn, close };
}

/** An engine with one empty session, and a client of it. */
export async function startApp(scene: Scene = {}) {
  const { model, workspace, home } = await setScene(scene);
  const host = await hostEngine(home);
  const client = connectClient(host.address);
  const { id: session, name } = await client.api["session/create"]({ workspace });
  return { model, workspace, home, session, folder: sessionFolder({ workspace, home }, name), ...host, ...client };
}
