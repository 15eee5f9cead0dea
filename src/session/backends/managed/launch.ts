import { existsSync } from "node:fs";
import { mkdir, realpath, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { AllowedPath } from "../../../policy/index.ts";
import type { ManagedKind } from "../../../protocol/index.ts";
import { Failure, reportOf, t } from "../../../protocol/index.ts";
import { type Launch, packagePath, sha256, shownFolder } from "../../../system/index.ts";
import { framePiece } from "../../context/view.ts";
import type { Turn } from "../../loop/turn.ts";
import type { Placement } from "../../shell/shell.ts";
import { type BridgeSetup, MODEL, SETUP_VARIABLE, TOKEN_VARIABLE } from "./bridge.ts";
import { commandOf, installFolder, PROGRAMS } from "./probe.ts";
import { type ProcessEvent, type RuntimeProcess, type State, startProcess } from "./process.ts";
import { COMPACT_AT, type Found, type Start } from "./program.ts";
import { type ProxyEvent, startProxy } from "./proxy.ts";

export type RuntimeEvent = ProxyEvent | ProcessEvent;

/** What a runtime is started with for one turn. Without `resume`, it gets an empty session. */
export type Setting = {
  kind: ManagedKind;
  resume: boolean;
  tools: BridgeSetup["tools"];
  addOns: Found[];
  onEvent(event: RuntimeEvent): void;
};

const START_MS = 60_000;
const CHARS_A_TOKEN = 4;
const KEPT_OF_BUDGET = 0.25;

/** Of our environment a runtime gets only what Node needs. */
const PASSED_ON = /^(PATH|SYSTEMROOT|LANG|TMPDIR|TEMP|TMP)$/i;

/** Starts the runtime and its proxy for the length of `work`, which starts the runtime's turns with `prompt`. */
export async function withRuntime<Result>(
  turn: Turn,
  setting: Setting,
  work: (prompt: (message: string) => void) => Promise<Result>,
): Promise<Result> {
  const { kind, resume, tools, addOns, onEvent } = setting;
  const program = PROGRAMS[kind];
  const [node, script] = await commandOf(turn.home, kind);
  const proxy = await startProxy(onEvent);
  const start = startOf(turn, setting, proxy.url);
  let child: RuntimeProcess | undefined;
  let placement: Placement | undefined;
  try {
    await emptyFolder(start.scratch);
    if (!resume) await emptyFolder(start.store);
    else if (!existsSync(start.store)) throw sessionLost(program.name, start);
    if (hasExtensions(addOns)) placement = await confine(turn, kind, start);
    turn.signal.throwIfAborted();
    const { args, cwd, env } = program.prepare(start);
    const variables = { ...environmentOf(turn, start, tools), ...env, [TOKEN_VARIABLE]: proxy.token };
    const argv = [...(placement?.argv ?? []), node, ...program.nodeFlags, await realpath(script), ...args];
    child = startProcess(program.name, { argv: argv as Launch["argv"], cwd, env: variables }, onEvent);
    const { send } = child;
    await verify(program.name, start, send({ type: "get_state" }), turn.signal);
    return await work(
      (message) => void send({ type: "prompt", message }).catch((error) => onEvent({ type: "failed", error })),
    );
  } finally {
    await child?.close();
    placement?.disarm();
    proxy.close();
    await rm(start.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function hasExtensions(addOns: Found[]): boolean {
  return addOns.some(({ kind }) => kind === "extensions");
}

/** Extensions run in the runtime's own process, so that is held as a command is, and shown what it needs to start. */
async function confine(
  turn: Turn,
  kind: ManagedKind,
  { scratch, store, addOns }: Start,
): Promise<Placement | undefined> {
  const read = [installFolder(turn.home, kind), packagePath("dist"), ...addOns.map(({ path }) => path)];
  const opened = [
    ...read.map((path): AllowedPath => ({ path, access: "read" })),
    ...[scratch, store].map((path): AllowedPath => ({ path, access: "write" })),
  ];
  return turn.placeAgent?.({ opened, folders: [...turn.gate.rules.folders()] });
}

/** The runtime's home folder for one start. Named after the session, so that its next turn clears what a crash left. */
export function scratchOf({ home, thread }: Turn, kind: ManagedKind): string {
  return join(dirname(installFolder(home, kind)), "running", sha256(thread.folder).slice(0, 16));
}

function startOf(turn: Turn, { kind, resume, tools, addOns }: Setting, proxyUrl: string): Start {
  const { thread, frame } = turn;
  const sessionId = basename(thread.folder);
  const budget = turn.budget.chars / CHARS_A_TOKEN;
  const window = Math.ceil((budget + framePiece(frame).bytes.length / CHARS_A_TOKEN) / COMPACT_AT);
  const context = { window, keep: Math.ceil(budget * KEPT_OF_BUDGET) };
  const places = {
    store: join(thread.folder, kind),
    scratch: scratchOf(turn, kind),
    workspace: shownFolder(turn.workdir),
  };
  return { ...places, sessionId, resume, proxyUrl, context, ownTools: tools.own, addOns };
}

async function emptyFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

function environmentOf({ model }: Turn, start: Start, tools: Setting["tools"]): NodeJS.ProcessEnv {
  const { sessionId, resume, proxyUrl: url, context, scratch, workspace } = start;
  const setup: BridgeSetup = {
    url,
    tools,
    workspace,
    modelName: model.model,
    sessionId,
    resume,
    window: context.window,
  };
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
