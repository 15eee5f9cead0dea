import { EventEmitter, on } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { ManagedKind } from "../../../protocol/index.ts";
import { Failure, reportOf, t } from "../../../protocol/index.ts";
import { sha256, shownFolder } from "../../../system/index.ts";
import { framePiece } from "../../context/view.ts";
import type { Turn } from "../../loop/turn.ts";
import { type BridgeSetup, MODEL, SETUP_VARIABLE, TOKEN_VARIABLE, UNKNOWN_TOOL } from "./bridge.ts";
import { commandOf, installFolder, PROGRAMS } from "./probe.ts";
import { type ProcessEvent, type RuntimeProcess, type State, startProcess } from "./process.ts";
import { COMPACT_AT, type Start } from "./program.ts";
import { type ProxyEvent, startProxy } from "./proxy.ts";

export type RuntimeEvent = ProxyEvent | { type: "settled" };

/** A runtime that has opened the turn's session. */
export type Running = {
  name: string;
  /** Starts a turn. Its events come from `next`. */
  prompt(message: string): void;
  steer(message: string): Promise<unknown>;
  /** Rejects when the turn is stopped or the runtime fails. */
  next(): Promise<RuntimeEvent>;
};

const START_MS = 60_000;
const CHARS_A_TOKEN = 4;
const KEPT_OF_BUDGET = 0.25;

/** Of our environment a runtime gets only what Node needs. */
const PASSED_ON = /^(PATH|SYSTEMROOT|LANG|TMPDIR|TEMP|TMP)$/i;

/** Starts the runtime and its proxy for the length of `work`. Without `resume`, it gets an empty session. */
export async function withRuntime<Result>(
  kind: ManagedKind,
  turn: Turn,
  resume: boolean,
  work: (running: Running) => Promise<Result>,
): Promise<Result> {
  const program = PROGRAMS[kind];
  const [node, script] = await commandOf(turn.home, kind);
  const events = eventQueue(turn.signal);
  const proxy = await startProxy(events.push);
  const start = startOf(kind, turn, resume, proxy.url);
  let child: RuntimeProcess | undefined;
  try {
    await emptyFolder(start.scratch);
    if (!resume) await emptyFolder(start.store);
    turn.signal.throwIfAborted();
    const { args, cwd, env } = program.prepare(start);
    const variables = { ...environmentOf(turn, start), ...env, [TOKEN_VARIABLE]: proxy.token };
    child = startProcess(
      program.name,
      { argv: [node, ...program.nodeFlags, script, ...args], cwd, env: variables },
      events.push,
    );
    const { send } = child;
    await verify(program.name, start, send({ type: "get_state" }), turn.signal);
    return await work({
      name: program.name,
      prompt: (message) =>
        void send({ type: "prompt", message }).catch((error) => events.push({ type: "failed", error })),
      steer: (message) => send({ type: "steer", message }),
      next: events.next,
    });
  } finally {
    await child?.close();
    proxy.close();
    await rm(start.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function eventQueue(signal: AbortSignal): { push(event: ProxyEvent | ProcessEvent): void; next: Running["next"] } {
  const emitter = new EventEmitter();
  const queue = on(emitter, "event", { signal });
  return {
    push: (event) => emitter.emit("event", event),
    async next() {
      signal.throwIfAborted();
      const [event]: [ProxyEvent | ProcessEvent] = (await queue.next()).value;
      if (event.type === "failed") throw event.error;
      return event;
    },
  };
}

function startOf(kind: ManagedKind, turn: Turn, resume: boolean, proxyUrl: string): Start {
  const { home, thread, frame } = turn;
  const sessionId = basename(thread.folder);
  const budget = turn.budget.chars / CHARS_A_TOKEN;
  const window = Math.ceil((budget + framePiece(frame).bytes.length / CHARS_A_TOKEN) / COMPACT_AT);
  const context = { window, keep: Math.ceil(budget * KEPT_OF_BUDGET) };
  // Named after the session, so that its next turn clears what a crash left.
  const scratch = join(dirname(installFolder(home, kind)), "running", sha256(thread.folder).slice(0, 16));
  return { store: join(thread.folder, kind), scratch, sessionId, resume, proxyUrl, context };
}

async function emptyFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

function environmentOf(turn: Turn, { sessionId, resume, proxyUrl, context, scratch }: Start): NodeJS.ProcessEnv {
  const workspace = shownFolder(turn.workdir);
  const tools = [...turn.tools.map(({ name }) => name), UNKNOWN_TOOL];
  const setup: BridgeSetup = { url: proxyUrl, tools, workspace, sessionId, resume, window: context.window };
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    [SETUP_VARIABLE]: JSON.stringify(setup),
    HOME: scratch,
    USERPROFILE: scratch,
    ELECTRON_RUN_AS_NODE: "1",
    NODE_NO_WARNINGS: "1",
  };
}

/** Pi answers a session that is gone with a new one, and a model that it lacks with another. */
async function verify(name: string, start: Start, asked: Promise<unknown>, stop: AbortSignal): Promise<void> {
  const { model, messageCount } = await new Promise<State>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Failure("unavailable", t("runtime.slow_start", { name }))), START_MS);
    stop.addEventListener("abort", () => reject(stop.reason));
    void asked.then((state) => resolve(state as State), reject).finally(() => clearTimeout(timer));
  }).catch((error) => {
    throw /session "[^"]*" not found/.test(reportOf(error).message) ? sessionLost(name, start) : error;
  });
  if (start.resume && messageCount === 0) throw sessionLost(name, start);
  if (model?.id !== MODEL) throw new Failure("bad_model", t("runtime.other_model", { name, model: String(model?.id) }));
}

function sessionLost(name: string, { store }: Start): Failure {
  return new Failure("not_found", t("runtime.record_lost", { name, path: store }));
}
