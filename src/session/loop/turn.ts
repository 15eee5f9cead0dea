import { randomBytes } from "node:crypto";
import type { Secrets, Temporary } from "../../policy/index.ts";
import type {
  Done,
  Frame,
  Gap,
  Message,
  MessageContent,
  NoteCause,
  Tally,
  Trace,
  TraceEvent,
  TurnEnd,
} from "../../protocol/index.ts";
import type { Settings } from "../../system/index.ts";
import type { WriteCall } from "../../workspace/index.ts";
import { advanceTally, EMPTY_TALLY } from "../ledger/tally.ts";
import type { Thread } from "../ledger/thread.ts";
import type { Shell } from "../shell/shell.ts";
import type { CostCheck } from "../spending.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { type Budget, contextBudget } from "./budget.ts";
import { frameOf } from "./frame.ts";
import type { Gate } from "./gate.ts";
import type { ParsedCall } from "./reply.ts";

/** All that the loop needs to know. It is the same loop for a session and for anything that a session starts. */
export type TurnPlan = Settings & {
  id?: string;
  thread: Thread;
  workspace: string;
  workdir: string;
  home: string;
  temporary: Temporary;
  system: string;
  tools: Tool[];
  /** Those of `tools` that the turn's caller brought. An ACP agent gets only these. */
  lent?: Tool[];
  /** Where an ACP agent's process is to run, or a runtime's that has extensions. Absent if the turn has no network, which such an agent needs. */
  placeAgent?: Shell["placeAgent"];
  /** Commands reach only some hosts, or none. */
  limitsNetwork?: boolean;
  /** Waits until the runtime has come to a call, and gives its arguments as they then are. Throws if it refused it. */
  argumentsOf?(call: ParsedCall, note: (text: string) => void): Promise<object>;
  gate: Gate;
  secrets: Secrets;
  signal: AbortSignal;
  /** Adds waiting input to the conversation. Says whether there was any. */
  takeInput(turn: Turn): boolean | Promise<boolean>;
  /** What a stop is recorded as, if the person did not ask for it. */
  interruption?(): TurnEnd | undefined;
  /** Called before each request. */
  checkCost?: CostCheck;
  /** Sees the real paths that a file tool is about to change, and throws a `Failure` to refuse it. */
  vetChanges?(paths: string[]): void;
  /** Wraps each write, so that it can be undone. */
  checkpoint?(call: WriteCall, run: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Of what these real paths hold, what a checkpoint could not save. */
  unsavable?(targets: string[]): Promise<Gap[]>;
  /** What the model must still know after a cut. */
  pinned?(): string | undefined;
  /** Steps that will not be sent again leave `thread.history`. */
  dropsOldSteps?: boolean;
  /** Ends each tool result. */
  resultFooter?(turn: Turn): string;
};

export type Turn = TurnPlan & {
  id: string;
  frame: Frame;
  budget: Budget;
  tally(): Tally;
  trace(happening: TraceEvent): Trace;
  say<Body extends MessageContent>(traceId: string, body: Body): Message & Body;
  /** Tells the model something in Longhaul's own name. */
  note(cause: NoteCause, text: string): void;
  end(end: TurnEnd): Done;
};

export function newTurnId(): string {
  return `t_${randomBytes(5).toString("hex")}`;
}

export function beginTurn(plan: TurnPlan): Turn {
  const { thread, id = newTurnId() } = plan;
  const start = thread.trace({ turn_id: id, event: "turn_start", model: plan.model.model });
  const budget = contextBudget(plan.config, plan.model);
  let tally = EMPTY_TALLY;

  const turn: Turn = {
    ...plan,
    id,
    config: { ...plan.config, contextCharLimit: budget.chars },
    budget,
    frame: frameOf(plan.model, plan.system, plan.tools, thread.folder),
    tally: () => tally,
    trace(happening) {
      tally = advanceTally(tally, happening);
      return thread.trace({ turn_id: id, ...happening });
    },
    say: (traceId, body) => thread.say(id, traceId, { ...body, content: body.content.toWellFormed() }),
    note(cause, text) {
      turn.say(turn.trace({ event: "note", cause }).id, {
        role: "user",
        author: "longhaul",
        cause,
        content: `[Longhaul] ${text}`,
      });
    },
    end(end) {
      const through = thread.history.at(-1)?.id;
      const planned = turn.gate.mode() === "plan" || undefined;
      const ms = Date.now() - start.at;
      const done = thread.trace({ turn_id: id, event: "done", ...end, ...tally, through, planned, ms });
      thread.sync();
      return done;
    },
  };
  return turn;
}

/** As the reason for a stop, it says that another process goes on with the work, so the model is told of no stop. */
export const HANDED_OVER = new Error("The work was handed over.");

/** As the reason for a stop, it says that this was not the person's Stop, and how the turn is to be recorded. */
export class Interruption extends Error {
  readonly end: TurnEnd;
  constructor(end: TurnEnd) {
    super("The turn was interrupted.");
    this.end = end;
  }
}

/** Whether the request that this reason stops will be sent again as it was. */
export function isResent(reason: unknown): boolean {
  return reason === HANDED_OVER || (reason instanceof Interruption && reason.end.reason === "paused");
}
