import { relative, sep } from "node:path";
import { maskAnywhere, maskStrings } from "../policy/index.ts";
import type { AgentReport, ApprovalRequest } from "../protocol/index.ts";
import { describeReason, Failure, riskOf, t } from "../protocol/index.ts";
import type { Bounds, Person } from "../session/index.ts";
import { isInside, sha256 } from "../system/index.ts";
import { rulesOf } from "./checks/rules.ts";
import { isInScope, matcherOf } from "./checks/survey.ts";
import type { Context } from "./context.ts";
import { setActivation } from "./kernel/edits.ts";
import { protectGate, scopeGate, useApproval, wasKept } from "./kernel/gates.ts";
import { noteHost } from "./kernel/hosts.ts";
import { journal } from "./kernel/journal.ts";
import { listed } from "./kernel/prompt.ts";
import type { Attempt, Claim, GateDraft, TurnResult } from "./kernel/records.ts";
import type { Store } from "./kernel/store.ts";
import { goalOf } from "./kernel/store.ts";
import { DISCARDING_COMMAND } from "./lanes/discarded.ts";
import type { Meter } from "./meter.ts";
import type { Stay } from "./neighbours.ts";
import { networkLimits } from "./network.ts";
import { hasObserved, withPrivateText } from "./observed.ts";
import type { TurnEnding, TurnRequest, Worker } from "./sessions.ts";

const QUESTION_PUT = "The user is away, and has been sent the question. End your turn now; the answer starts the next.";

type Work = Pick<TurnRequest, "signal" | "lane" | "onCalls"> & { attempt: Attempt; worker: Worker; meter: Meter };

/** What the model did and asked for during the turn. */
type Notes = { asks: GateDraft[]; report?: AgentReport; changed: boolean };

/** Runs the attempt's one turn, charging the budget as it goes, and ends it if the budget does. */
export async function takeTurn(
  context: Context,
  { attempt, worker, signal, meter, lane, onCalls }: Work,
): Promise<TurnResult> {
  const { store, neighbours } = context;
  const { goal } = attempt;
  const notes: Notes = { asks: [], changed: false };
  let serving: Stay | undefined;

  function onServers(areRunning: boolean): void {
    if (!areRunning) serving?.end();
    serving = areRunning ? (serving ?? neighbours.occupy(goalOf(store, goal).workspace)) : undefined;
  }

  async function run(overBudget: AbortSignal): Promise<TurnEnding> {
    const cutOff = AbortSignal.any([signal, overBudget]);
    const ending = await worker({
      ...{ lane, onCalls, onServers },
      text: attempt.turn?.envelope ?? "",
      onReport: (report) => Object.assign(notes, { report }),
      onUsage: ({ input, output, cost }) => meter.spend(input + output, cost),
      onWrite: () => Object.assign(notes, { changed: true }),
      onCommand(args) {
        if (lane && DISCARDING_COMMAND.test(args.replace(/\\[nt]/g, " ")))
          journal(store, attempt, { may_discard: true });
      },
      signal: cutOff,
      person: absentPerson(context, goal, notes),
      bounds: await boundsOf(store, attempt, lane, notes.asks),
    });
    // Someone pressed Stop in the session itself, and does not want another attempt to begin at once.
    if (ending.reason === "interrupted" && !cutOff.aborted) setActivation(store, goal, "stopped");
    return ending;
  }

  const ending = await meter.time(run).finally(() => onServers(false));
  if (notes.report?.status === "question") notes.asks.push({ kind: "question", text: notes.report.text });
  const result = {
    claim: claimFrom(ending, notes),
    asks: notes.asks,
    report: notes.report?.text ?? ending.reply,
    turn_id: ending.turn_id,
  };
  return hasObserved(store, goal) ? withPrivateText(result) : result;
}

function claimFrom(ending: TurnEnding, { asks, report, changed }: Notes): Claim {
  if (ending.reason === "interrupted") return { kind: "interrupted" };
  if (ending.reason === "failed") return { kind: "failure", failure: ending.failure, retry_at: ending.retry_at };
  if (asks.some(({ kind }) => kind === "question")) return { kind: "question" };
  if (report?.status === "plan") return { kind: "plan", steps: report.steps ?? [] };
  if (report?.status === "progress") return { kind: "progress", changed };
  if (ending.reason === "limit" && ending.isCutShort && changed) return { kind: "progress", changed };
  return ending.reason === "limit" ? { kind: "unfinished", why: ending.why } : { kind: "complete" };
}

/** A goal runs unattended, so what needs the person is noted, and becomes a gate that outlasts the process. */
function absentPerson({ store }: Context, goal: string, { asks }: Notes): Person {
  return {
    async approve(request) {
      const detail = maskAnywhere(describeCall(request));
      const call = sha256(JSON.stringify([request.tool, request.reason, request.preview]));
      if (useApproval(store, goal, call)) return { allow: true, once: true };
      const { tool, reason, also, preview } = request;
      const asked = maskStrings({ tool, reason, also, preview }, maskAnywhere);
      const text = t("gate.approval");
      const essential = [request.reason, ...(request.also ?? [])].some((each) => riskOf(each) === "irreversible");
      if (!asks.some((ask) => ask.call === call)) asks.push({ kind: "approval", text, detail, asked, call, essential });
      return { allow: false, deferred: true };
    },
    async answer({ question, options }) {
      asks.push({ kind: "question", text: question, options });
      return QUESTION_PUT;
    },
  };
}

function describeCall({ tool, reason, also = [], preview }: ApprovalRequest): string {
  return `${tool} ${[reason, ...also].map(describeReason).join(", and ")}:\n${wholeOf(preview)}`;
}

export function wholeOf(preview: ApprovalRequest["preview"]): string {
  return preview.kind === "command" ? preview.command : preview.kind === "diff" ? preview.diff : preview.text;
}

/** Holds the open attempt's turn to the grant. The files that it was refused join `asks`, as one gate of each kind. */
async function boundsOf(
  store: Store,
  { goal, turn }: Attempt,
  lane: TurnRequest["lane"],
  asks: GateDraft[],
): Promise<Bounds> {
  const { grant, workspace: folder } = goalOf(store, goal);
  const workspace = lane?.path ?? folder;
  const agent = turn?.agent ?? "";
  const scope = grant?.write_scopes[agent] ?? [];

  const { files, globs } = rulesOf(store, goalOf(store, goal));
  const isProtected = await matcherOf([
    ...globs,
    ...files.filter((path) => !path.endsWith("package.json")).map((path) => `./${path}`),
  ]);

  function vetChanges(paths: string[]): void {
    // What lies outside the workspace is asked about call by call.
    const inside = paths
      .filter((path) => isInside(workspace, path))
      .map((path) => relative(workspace, path).replaceAll(sep, "/"));
    refuseProtected(inside.filter(isProtected));
    refuseBeyondScope(inside.filter((path) => !isInScope(workspace, scope, path)));
  }

  function refuseProtected(paths: string[]): void {
    if (paths.length === 0) return;
    const refusal = `Refused: the user protects ${listed(paths)}. Do not change it another way`;
    if (wasKept(store, goal, paths)) throw new Failure("refused", `${refusal}: they have been asked, and said no.`);
    const earlier = asks.find(({ kind }) => kind === "protect");
    const gate = protectGate([...new Set([...(earlier?.lifts ?? []), ...paths])]);
    if (earlier) Object.assign(earlier, gate);
    else asks.push(gate);
    throw new Failure("refused", `${refusal}: do what you can without it, then end your turn. The user will be asked.`);
  }

  function refuseBeyondScope(beyond: string[]): void {
    if (beyond.length === 0) return;

    const earlier = asks.find(({ kind }) => kind === "scope");
    const gate = scopeGate(agent, [...new Set([...(earlier?.widens?.paths ?? []), ...beyond])]);
    if (earlier) Object.assign(earlier, gate);
    else asks.push(gate);
    throw new Failure(
      "refused",
      `Refused: ${listed(beyond)} is outside your write scope (${listed(scope)}). The user will be asked. Do not change it another way: do what you can without it, then end your turn.`,
    );
  }

  return { ...networkLimits(grant, (host) => noteHost(store, goal, asks, host)), vetChanges };
}
