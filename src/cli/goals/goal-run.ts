import { isDeepStrictEqual } from "node:util";
import type { Api, Connection, EvidenceView, GoalStatus, GoalSummary, Network } from "../../protocol/index.ts";
import {
  changedInAll,
  describeIssues,
  Failure,
  networkSchema,
  type RuntimeKind,
  readEvidence,
  withoutRenames,
} from "../../protocol/index.ts";
import { runningEndpoint } from "../../server/index.ts";
import { requireReady } from "../../session/index.ts";
import { environmentModel, homeFolder } from "../../system/index.ts";
import { confirm } from "../ask.ts";
import { withEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { hasTerminal, printable, tell } from "../terminal.ts";
import type { Board } from "./goal-board.ts";
import {
  describeBefore,
  describeChanged,
  describeCost,
  describeEvidence,
  describeGate,
  describeNext,
  describeTerms,
} from "./goal-format.ts";
import { askAboutPlan, proposeCheck } from "./goal-plan.ts";

type Options = { yes?: boolean; json?: boolean; network?: string };

const MOST_FILES_NAMED = 500;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** If the goal waits for less than this, the command waits with it instead of exiting. */
const SHORT_WAIT_MS = 5 * 60_000;

export function run(options: Options, goal: string): Promise<number> {
  const exitNow = (): void => process.exit(EXIT.interrupted);
  let stop = exitNow;
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop());

  async function supervise(connection: Connection): Promise<number> {
    const { api } = connection;
    if (!(await ensureGrant(connection, goal, options))) return EXIT.needsPerson;
    const progress = follow(connection, goal, options);
    const model = environmentModel() ?? null;
    const { own_model } = await api["goal/start"]({ goal, model, review_plan: !options.yes });
    if (model && !own_model) await warnOfOtherModel();
    let stopping: Promise<unknown> | undefined;
    // The first signal stops the attempt cleanly. A second exits at once, which the journal recovers from.
    function stopGoal(): void {
      stop = exitNow;
      stopping = api["goal/stop"]({ goal }).catch(exitNow);
    }
    do {
      stop = stopGoal;
      await progress.untilIdle();
      // Nothing runs while the plan waits for an answer, and stopping the goal would not end that question.
      stop = exitNow;
    } while (hasTerminal() && !options.json && (await startsPlan(api, goal)));
    // A goal counts as stopped before its attempts have ended, and the closing figures must include them.
    await stopping;
    return conclude(api, await api["goal/status"]({ goal }), options);
  }

  return withEngine(supervise, { serves: true, repeatable: true });
}

export async function start(
  options: Options & { check?: string | false; parallel?: number; runtime?: RuntimeKind; maxCost?: number | "none" },
  objective: string,
): Promise<number> {
  const { parallel, runtime, maxCost } = options;
  if (typeof options.check === "string" && !options.check.trim())
    throw new Failure("bad_input", '--check is empty. Give a shell line, such as "npm test", or use --no-check.');
  const budget = { cost: maxCost === "none" ? undefined : maxCost };
  const network = options.network === undefined ? undefined : parseNetwork(options.network);
  // A mistyped or missing runtime is named at once, not after the checks have run and the grant is given.
  if (runtime) await requireReady(homeFolder(), runtime);
  const { id } = await withEngine(async ({ api }) => {
    const check = options.check === false ? undefined : (options.check ?? (await proposeCheck(api, options.yes)));
    return api["goal/create"]({ objective, workspace: process.cwd(), check, parallel, runtime, network, budget });
  });
  if (options.json) console.log(JSON.stringify({ type: "created", id }));
  else console.log(id);
  return run(options, id);
}

export async function demo(options: Options): Promise<number> {
  const { id } = await withEngine(({ api }) => api["goal/demo"]({}));
  return run({ ...options, yes: true }, id);
}

async function startsPlan(api: Api, goal: string): Promise<boolean> {
  const { state, gates } = await api["goal/status"]({ goal });
  const plan = gates.find(({ kind }) => kind === "plan");
  return state === "needs_you" && plan !== undefined && askAboutPlan(api, plan);
}

async function ensureGrant(connection: Connection, goal: string, options: Options): Promise<boolean> {
  const { api } = connection;
  const terms = await api["goal/terms"]({ goal });
  const { yes } = options;
  const network = options.network === undefined ? terms.grant.network : parseNetwork(options.network);
  if (terms.given && isDeepStrictEqual(network, terms.grant.network)) return true;
  tell(describeTerms({ ...terms, grant: { ...terms.grant, network } }));
  // With nobody to ask, nothing may run in the folder itself.
  if (yes || hasTerminal() || !terms.in_place) await showBefore(connection, goal, network);
  if (yes || (await confirm("Give this grant?"))) {
    await api["goal/grant"]({ goal, network });
    return true;
  }
  tell(
    `Nothing has run in your folder. To give this grant: longhaul goal run ${goal} --yes${options.network ? ` --network "${options.network}"` : ""}`,
  );
  return false;
}

/** Runs the checks on the untouched files, and shows each result as it arrives. */
async function showBefore({ api, subscribe }: Connection, goal: string, network: Network): Promise<void> {
  const { before, attempts } = await api["goal/status"]({ goal });
  if (before.length === 0 || attempts > 0) return;
  tell("Each check first runs on your files as they are:");
  const shown = new Set<string>();
  async function showNew(isLast = false): Promise<void> {
    for (const result of (await api["goal/status"]({ goal })).before) {
      // A result from an earlier run may be about to be replaced.
      const isOld = !isLast && before.some((earlier) => isDeepStrictEqual(earlier, result));
      if (!result.status || isOld || shown.has(result.line)) continue;
      shown.add(result.line);
      tell(describeBefore(result, await api["goal/before_output"]({ goal, line: result.line })));
    }
  }
  let showing = Promise.resolve();
  const unsubscribe = subscribe((event) => {
    if (event.type === "goal" && event.goal.id === goal) showing = showing.then(() => showNew()).catch(() => {});
  });
  await api["goal/try_checks"]({ goal, network }).finally(unsubscribe);
  await showing;
  await showNew(true);
}

/** The package registries are on every list, so `registries` alone is the empty one. */
function parseNetwork(text: string): Network {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const isList = !/^(on|open|off|)$/i.test(words.join());
  // A mistyped "off" must not pass for a host, and leave the registries open.
  const stray = isList && words.find((word) => word !== "registries" && word !== "localhost" && !/[.:]/.test(word));
  if (stray)
    throw new Failure(
      "bad_input",
      `--network: "${stray}" is not on, off, registries or a host such as example.com or db:5432.`,
    );
  const hosts = words.filter((word) => word !== "registries");
  const { data, error } = networkSchema.safeParse(isList ? hosts : words.join().toLowerCase());
  if (error) throw new Failure("bad_input", `--network: ${describeIssues(error)}`);
  return data;
}

async function warnOfOtherModel(): Promise<void> {
  const host = await runningEndpoint(homeFolder()).catch(() => undefined);
  if (host && host.pid !== process.pid) {
    tell(
      `The goal runs in the Longhaul that is open (process ${host.pid}), on its model. This shell's LONGHAUL_MODEL is not used.`,
    );
  }
}

/** Shows the goal's evidence as it comes. */
function follow({ api, subscribe }: Connection, id: string, { json }: Options): { untilIdle(): Promise<void> } {
  let onIdle: (() => void) | undefined;
  let latest: GoalSummary | undefined;
  let isGone = false;
  let board: Board | undefined;

  subscribe((event) => {
    if (event.type === "evidence" && event.evidence.goal === id) {
      if (json) console.log(JSON.stringify({ type: "evidence", evidence: event.evidence }));
      else (board?.print ?? tell)(describeEvidence(withoutReasons(event.evidence)));
    }
    if (event.type === "goal" && event.goal.id === id) latest = event.goal;
    if (event.type === "goal") board?.noteChange();
    if (event.type === "connection") board?.close();
    isGone ||= event.type === "goal_removed" && event.id === id;
    if (isGone || (latest && isIdle(latest))) onIdle?.();
  });

  return {
    async untilIdle() {
      latest = undefined;
      const now = await api["goal/status"]({ goal: id });
      if (!json && process.stderr.isTTY && process.env.TERM !== "dumb")
        board = (await import("./goal-board.ts")).openBoard(api, id);
      await new Promise<void>((resolve) => {
        onIdle = resolve;
        if (isGone || isIdle(latest ?? now)) resolve();
      });
      board?.close();
      board = undefined;
    },
  };
}

/** The review's gate will give them. */
function withoutReasons(evidence: EvidenceView): EvidenceView {
  const { outcome, proof = [] } = evidence;
  if (outcome === "review") return { ...evidence, summary: "It needs your review." };
  const isDoubted = outcome === "reported" && proof.some(({ doubts }) => doubts.length > 0);
  return isDoubted ? { ...evidence, summary: "The check passed, but that is no proof yet." } : evidence;
}

function isIdle({ state, next }: GoalSummary): boolean {
  if (state === "running") return false;
  // An attached agent can work only while there is an engine for it to call.
  if (state === "waiting" && !next.run && next.hold === "attached") return false;
  const wakeAt = (!next.run && next.wake_at) || Number.POSITIVE_INFINITY;
  return state !== "waiting" || wakeAt - Date.now() > SHORT_WAIT_MS;
}

async function sumUp(api: Api, status: GoalStatus): Promise<void> {
  tell(`${describeNext(status)} ${describeCost(status)}`);
  if (!status.in_place) return tellOfWork(api, status);
  const changed = changedInAll(await readEvidence(api, status.id));
  if (changed.files.length > 0) tell(`Files changed by its attempts: ${describeChanged(changed)}`);
}

async function tellOfWork(api: Api, { id, undelivered, delivery }: GoalStatus): Promise<void> {
  const files = withoutRenames(await api["goal/changes"]({ goal: id }));
  if (files.length === 0) return;
  tell(`Files changed by its attempts: ${describeChanged({ files, unlisted: 0 }, MOST_FILES_NAMED)}`);
  const waits = undelivered && delivery?.state !== "branch";
  tell(
    `${waits ? "Your folder does not have this yet. " : ""}See: longhaul goal diff ${id}   (or: ${undelivered ? "apply" : "undo"})`,
  );
}

/** A plan that started unread has had none of its checks accepted. */
function tellOfProposals({ id: goal, todos }: GoalStatus): void {
  for (const { id, status, proposed_check } of todos) {
    if (!proposed_check) continue;
    const how = status === "done" ? "" : `   (longhaul goal todo accept|decline ${goal} ${id})`;
    tell(printable(`Proposed for ${id} but not accepted, so it has not run: ${proposed_check}${how}`));
  }
}

async function conclude(api: Api, status: GoalStatus, { json }: Options): Promise<number> {
  if (json) console.log(JSON.stringify({ type: "status", ...status }));
  else await sumUp(api, status);
  if (!status.gates.some(({ kind }) => kind === "plan")) tellOfProposals(status);
  for (const gate of status.gates) tell(`\n${await describeGate(api, gate)}`);

  if (status.state === "finished") return EXIT.done;
  if (status.state === "stopped") return EXIT.interrupted;
  return status.state === "ready" || status.gates.some(({ kind }) => kind === "fault") ? EXIT.failed : EXIT.needsPerson;
}
