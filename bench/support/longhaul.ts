import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { configSchema } from "../../src/protocol/config.ts";
import { connectSocket } from "../../src/protocol/socket-client.ts";
import { type Place, writeText } from "./place.ts";

export const BIN = join(import.meta.dirname, "../../bin/longhaul.js");

/** The variables that point Longhaul at this home folder and the scripted model. */
export function variablesFor(home: string, url: string) {
  return { LONGHAUL_HOME: home, LONGHAUL_BASE_URL: url, LONGHAUL_MODEL: "mock", LONGHAUL_API_KEY: "benchmark-key" };
}

/** The same for the library. */
export function settingsFor(baseUrl: string, config: object = {}) {
  return { config: configSchema.parse(config), model: { name: "bench", model: "mock", baseUrl } };
}

/** Runs a command of the built program, and gives the last piece of its output. Throws unless it succeeds. */
export async function runCommand(place: Place, args: string[], { input = "", variables = {} } = {}) {
  const child = start(place, args, variables);
  let last = "";
  child.stdout.on("data", (chunk) => {
    last = chunk;
  });
  child.stdin.end(input);
  const [[status], complaints] = await Promise.all([once(child, "close"), text(child.stderr)]);
  if (status !== 0) throw new Error(`longhaul ${args.join(" ")} exited with ${status}.\n${last}${complaints}`);
  return String(last);
}

/** Without a saved model, the window opens on its first-run screen. */
export function saveModel(home: string, baseUrl: string) {
  writeText(home, "config.json", JSON.stringify({ profiles: { bench: { baseUrl, model: "mock" } } }));
}

/** The built `longhaul serve` with the workspace listed, and a client on its socket, as the window has. */
export async function serve(place: Place, variables: object = {}) {
  const child = start(place, ["serve", "--no-open"], variables);
  const complaints = text(child.stderr);
  const { value: address } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  if (!address) throw new Error(`longhaul serve ended.\n${await complaints}`);
  const { api, subscribe, close } = connectSocket(address);
  await api["workspace/add"]({ path: place.workspace });
  async function stop() {
    close();
    if (child.kill()) await once(child, "close");
  }
  return { address, api, subscribe, [Symbol.asyncDispose]: stop };
}

function start({ home, workspace }: Place, args: string[], variables: object) {
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, LONGHAUL_HOME: home, ...variables };
  return spawn(process.execPath, [BIN, ...args], { cwd: workspace, env });
}
