import type { Claim } from "../../goals/index.ts";
import { agentOf, goalOf } from "../../goals/index.ts";
import { type DraftScope, type DraftView, Failure, type Handover, MAX_RETRIES } from "../../protocol/index.ts";
import type { Connection, ToolResult } from "../../session/index.ts";
import type { Providers } from "../providers.ts";
import { type DraftStart, openLog } from "./log.ts";
import { type Action, type Aim, type Refusal, type Report, report } from "./messages.ts";
import { askExecutor } from "./terms.ts";
import { describeObservation, HANDOVERS, REFUSALS } from "./texts.ts";

/** One attempt's use of one window, with an executor of its own. */
export type Draft = {
  attempt: string;
  /** `handle` is the runtime's own name for the agent's session. */
  view(): Omit<DraftView, "session"> & { workspace: string; handle?: string };
  isOver(): boolean;
  observe(signal: AbortSignal): Promise<ToolResult>;
  act(tool: "fill" | "tick", action: Action, signal: AbortSignal): Promise<ToolResult>;
  /** Ends it, and opens a gate. */
  handOver(why: Handover): Promise<void>;
  /** Ends it without a gate, unless an action was still in flight. */
  revoke(): Promise<void>;
  /** The turn is over: reads the whole draft back, and closes the receipt. */
  finish(claim: Claim["kind"]): Promise<void>;
};

type DraftOptions = DraftStart & { scope: DraftScope; providers: Providers; onChange(): void };

const OVER = { text: "The draft has stopped, and the window is the user's now. End your turn.", failed: true };

/** Only the person can mend these, so the model gets no other try. */
function isFinal(refusal: Refusal | undefined): refusal is Refusal & Handover {
  return refusal !== undefined && refusal in HANDOVERS;
}

export function startDraft(options: DraftOptions): Draft {
  const { use, scope, providers, onChange } = options;
  const aim = (): Aim => ({ application: scope.application, window: scope.window, ...log.window() });
  const goal = goalOf(use.context.store, use.goal);
  const who = { goal: use.goal, agent: use.agent, workspace: goal.workspace, handle: agentOf(goal, use.agent).session };
  const log = openLog(options);
  const over = new AbortController();
  const deadline = setTimeout(() => void handOver("minutes"), scope.minutes * 60_000).unref();
  let executor: Promise<Connection | undefined> | undefined;
  let isCalling = false;
  let refusals = 0;

  /** Aborting first tells the executor to drop an action that it has not yet sent. */
  async function end(record: () => void): Promise<void> {
    if (!over.signal.aborted) {
      over.abort();
      clearTimeout(deadline);
      record();
      onChange();
    }
    await (await executor)?.close();
  }

  function handOver(why: Handover): Promise<void> {
    return end(() => log.handOver(why));
  }

  /** Undefined if no answer came. */
  async function ask(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<Report | undefined> {
    const connection = await executor;
    const cutOff = AbortSignal.any([signal, over.signal]);
    return connection && askExecutor(connection, tool, args, report, cutOff).catch(() => undefined);
  }

  async function step(tool: string, action: Action | undefined, signal: AbortSignal): Promise<ToolResult> {
    if (over.signal.aborted) return OVER;
    executor ??= providers.own(use.binding).catch(() => undefined);
    if (!(await executor)?.isOpen()) await handOver("disconnected");
    if (action && log.actions() >= scope.actions) await handOver("actions");
    if (over.signal.aborted) return OVER;
    if (action) log.recordIntent(action);
    const answer = await ask(tool, action ?? aim(), signal);
    if (over.signal.aborted) return OVER;
    if (answer && answer.effect !== "unknown") return resultOf(answer, action !== undefined);
    await (signal.aborted ? end(log.revoke) : handOver(isFinal(answer?.refusal) ? answer.refusal : "disconnected"));
    return OVER;
  }

  async function resultOf(answer: Report, wasAction: boolean): Promise<ToolResult> {
    const { effect, observation, refusal } = answer;
    log.note(answer);
    onChange();
    if (isFinal(refusal)) return handOver(refusal).then(() => OVER);
    if ((refusal && refusal !== "unsupported") || effect === "differs") refusals++;
    else if (wasAction) refusals = 0;
    if (refusals >= MAX_RETRIES) return handOver("retries").then(() => OVER);
    if (!observation) return { text: `Nothing was done. ${REFUSALS[refusal ?? "unresponsive"]}`, failed: true };
    const verdict = { confirmed: "Done, and read back.\n", differs: "It reads back differently. See below.\n" };
    const text = (effect && effect !== "unknown" ? verdict[effect] : "") + describeObservation(observation);
    return { text, failed: effect === "differs" };
  }

  async function exclusiveStep(tool: string, action: Action | undefined, signal: AbortSignal): Promise<ToolResult> {
    if (isCalling) throw new Failure("refused", "Make one call at a time, and wait for its observation.");
    isCalling = true;
    return step(tool, action, signal).finally(() => {
      isCalling = false;
    });
  }

  return {
    attempt: options.attempt.key,
    view: () => ({ ...who, application: scope.application, actions: log.actions(), limit: scope.actions }),
    isOver: () => over.signal.aborted,
    observe: (signal) => exclusiveStep("observe", undefined, signal),
    act: exclusiveStep,
    handOver,
    revoke: () => end(log.revoke),
    async finish(claim) {
      if (isCalling || claim === "interrupted" || claim === "failure") return end(log.revoke);
      if (log.actions() === 0) return end(() => log.close("completed"));
      const { refusal, observation } = (await ask("observe", aim(), over.signal)) ?? {};
      if (isFinal(refusal)) return handOver(refusal);
      if (!observation?.holds_draft) return handOver("lost");
      return end(() => log.close(claim === "complete" ? "stopped_at_gate" : "completed"));
    },
  };
}
