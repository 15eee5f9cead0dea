import { once } from "node:events";
import { WebSocket } from "ws";
import { startEngine } from "../engine/index.ts";
import { connectSocket, Failure, languageOf } from "../protocol/index.ts";
import { runningEndpoint, serveEngine } from "../server/index.ts";
import { homeFolder } from "../system/index.ts";
import { EXIT } from "./exit.ts";
import { tell } from "./terminal.ts";

export type OpenOptions = { workspace?: string; demo?: boolean };
export type ServeOptions = OpenOptions & { port?: number; open: boolean };

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export async function serve(options: ServeOptions): Promise<number> {
  const home = homeFolder();
  const engine = await startEngine(home);
  if (!engine) return joinRunning(home, options);
  try {
    const stopped = Promise.race(STOP_SIGNALS.map((signal) => once(process, signal)));
    const server = await serveEngine(engine, { port: options.port ?? 0, desktop: false });
    try {
      await present(server.address, options);
      tell("Longhaul is serving on this computer only. Keep the address to yourself. Ctrl+C stops it.");
      await stopped;
    } finally {
      server.close();
    }
  } finally {
    await engine.close();
  }
  return EXIT.done;
}

async function joinRunning(home: string, options: ServeOptions): Promise<number> {
  const endpoint = await runningEndpoint(home);
  if (!endpoint) throw new Failure("unavailable", `Another Longhaul is starting or closing in ${home}. Try again.`);
  const { port } = new URL(endpoint.address);
  const running = `Longhaul is already running for ${home} (process ${endpoint.pid}, port ${port})`;
  if (options.port && String(options.port) !== port) {
    throw new Failure("unavailable", `${running}. Close it first, or leave out --port to use it.`);
  }
  await present(endpoint.address, options);
  tell(`${running}. That is its address.`);
  return EXIT.done;
}

async function present(address: string, options: ServeOptions): Promise<void> {
  await prepare(address, options);
  console.log(address);
  if (options.open) await openBrowser(address).catch(() => tell("No browser opened. Open the address yourself."));
}

/** Adds the workspace and starts the demo, where the options ask for them. */
export async function prepare(address: string, { workspace, demo }: OpenOptions): Promise<void> {
  if (!workspace && !demo) return;
  const { api, close } = connectSocket(address, WebSocket as unknown as typeof globalThis.WebSocket);
  try {
    if (workspace) await api["workspace/add"]({ path: workspace });
    if (!demo) return;
    const { language } = await api["preferences/get"]({});
    const locale = Intl.DateTimeFormat().resolvedOptions().locale;
    const session = await api["demo/start"]({ language: languageOf(language, locale) });
    tell(`The demo runs in ${session.workspace}, against a scripted model.`);
  } finally {
    close();
  }
}

/** Other users can read a browser's command line, so it gets an address that works once, and never the token. */
async function openBrowser(address: string): Promise<void> {
  const ticket = await fetch(new URL(`/ticket${new URL(address).search}`, address), { method: "POST" });
  const { default: open } = await import("open");
  const opener = await open(new URL(await ticket.text(), address).href);
  opener.on("error", () => {});
}
