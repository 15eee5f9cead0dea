import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "../engine/index.ts";
import type { ClientEvent } from "../protocol/index.ts";
import { type Api, apiOver, type Connection, connectSocket, Failure, resultOf } from "../protocol/index.ts";
import { runningEndpoint } from "../server/index.ts";
import { homeFolder } from "../system/index.ts";
import { tell } from "./terminal.ts";

type Options = {
  /** While this command hosts the engine, it serves other commands too. */
  serves?: boolean;
  /** The work can safely begin again if the engine goes away under it. */
  repeatable?: boolean;
  /** If false, fails when no engine is running instead of hosting one. */
  hosts?: boolean;
  /** Closes the connection to an engine in another process. */
  signal?: AbortSignal;
};

/** Another command may be hosting the engine briefly without serving it. This is how long to wait for it to end. */
const WAIT_FOR_ENGINE_MS = 30_000;
const LOST = Symbol("lost");

/** Runs `work` against the engine that is running, or else against one hosted here until the work is done. */
export async function withEngine<Result>(
  work: (connection: Connection) => Promise<Result>,
  options: Options = {},
): Promise<Result> {
  const home = homeFolder();
  for (let giveUpAt = Date.now() + WAIT_FOR_ENGINE_MS; Date.now() < giveUpAt; await sleep(10 + 50 * Math.random())) {
    // The file can be withdrawn while it is being read.
    const endpoint = await runningEndpoint(home).catch(() => undefined);
    if (endpoint) {
      const result = await asClient(endpoint.address, work, options);
      if (result !== LOST) return result;
      if (!options.repeatable)
        throw new Failure("unavailable", "Longhaul closed before it answered. See whether this took effect.");
      giveUpAt = Date.now() + WAIT_FOR_ENGINE_MS;
    } else if (options.hosts === false) {
      throw new Failure("unavailable", "Longhaul is not running. Ask the user to open it, or to run: longhaul serve");
    } else {
      const { startEngine } = await import("../engine/index.ts");
      const engine = await startEngine(home, { resumes: false });
      if (engine) return asHost(engine, work, options);
    }
  }
  throw new Failure("unavailable", `Another Longhaul holds ${home} and does not answer. Close it, and try again.`);
}

/** Makes one call to the engine, and does not retry it. */
export function callEngine<Result>(call: (api: Api) => Promise<Result>): Promise<Result> {
  return withEngine(({ api }) => call(api));
}

async function asClient<Result>(
  address: string,
  work: (connection: Connection) => Promise<Result>,
  { signal }: Options,
): Promise<Result | typeof LOST> {
  const { WebSocket } = await import("ws");
  signal?.throwIfAborted();
  const connection = connectSocket(address, WebSocket as unknown as typeof globalThis.WebSocket);
  signal?.addEventListener("abort", connection.close);
  const lost = new Promise<typeof LOST>((resolve) => {
    connection.subscribe(({ type }) => type === "connection" && resolve(LOST));
  });
  return Promise.race([lost, work(connection)]).finally(connection.close);
}

async function asHost<Result>(
  engine: Engine,
  work: (connection: Connection) => Promise<Result>,
  { serves }: Options,
): Promise<Result> {
  const listeners = new Set<(event: ClientEvent) => void>();
  const link = engine.link((event) => {
    for (const listener of listeners) listener(event);
  });
  const connection: Connection = {
    api: apiOver(async (method, input) => resultOf(await link.call(method, input))),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  try {
    const server = serves ? await serve(engine) : undefined;
    return await work(connection).finally(() => server && handOver(engine).finally(() => server.close()));
  } finally {
    link.close();
    await engine.close();
  }
}

async function handOver(engine: Engine): Promise<void> {
  const timer = setTimeout(
    () => tell("Waiting for a command of another terminal's goal to end. Ctrl+C cuts it short."),
    1000,
  );
  await engine.handOver().finally(() => clearTimeout(timer));
}

async function serve(engine: Engine): Promise<{ close(): void }> {
  const { serveEngine } = await import("../server/index.ts");
  return serveEngine(engine, { port: 0, desktop: false });
}
