import manifest from "../../../package.json" with { type: "json" };
import type { Person } from "../../agent/loop/gate.ts";
import type { Session } from "../../agent/session.ts";
import type { FailureCode } from "../../protocol/failure.ts";
import type { Done, Message, Trace } from "../../protocol/records.ts";
import type { RuntimeKind } from "../../protocol/runtimes.ts";
import type { Chat } from "../ingress/chat.ts";
import { probeRuntime } from "../managed/probe.ts";
import type { Runtime, RuntimeSession, TurnEnding, TurnRequest } from "./runtime.ts";

/** Who answers for a session, and hears of it, while a goal drives it. */
export type Driver = { person: Person; onRecord(record: Trace | Message): void; stopper: AbortController };

/** A session that the person can also watch and talk to. */
export type SharedSession = {
  session: Session;
  /** Runs `work` once the person's own turn is over, and starts none of theirs meanwhile. Undefined if stopped first. */
  drive<Result>(driver: Driver, work: () => Promise<Result>): Promise<Result | undefined>;
  release(): Promise<void>;
};

export type SessionHost = {
  create(workspace: string, kind: RuntimeKind): Promise<string>;
  open(workspace: string, id: string): Promise<SharedSession>;
  chat(workspace: string, id: string): Chat;
};

const OUTAGES: FailureCode[] = ["rate_limited", "unavailable", "network"];
/** The loop has already retried an outage for a quarter of an hour by the time we hear of it. */
const AFTER_OUTAGE_MS = 10 * 60_000;

/** The built-in loop, Pi and dsh all run behind a session of ours, with its gate and ledgers. */
export function managedRuntime(kind: RuntimeKind, home: string, host: SessionHost): Runtime {
  return {
    kind,
    mode: "managed_agent_runtime",
    capabilities: { resume: true, live_steering: true, interrupt: true, usage: true },
    probe: async () => (kind === "builtin" ? { ready: true, version: manifest.version } : probeRuntime(home, kind)),
    async create(workspace, title) {
      const shared = await host.open(workspace, await host.create(workspace, kind));
      shared.session.rename(title);
      return runtimeSession(shared);
    },
    chat: host.chat,
    resume: async (workspace, handle) => runtimeSession(await host.open(workspace, handle)),
  };
}

function runtimeSession({ session, drive, release }: SharedSession): RuntimeSession {
  let stopper = new AbortController();
  return {
    handle: session.id,
    async submit(request) {
      stopper = new AbortController();
      const { signal } = stopper;
      let reply: string | undefined;
      const onRecord = (record: Trace | Message): void => {
        if ("event" in record) relay(record, request);
        else if (record.role === "assistant") reply = record.content;
      };
      const done = await drive({ stopper, person: request.person, onRecord }, () =>
        runToRest(session, request, signal),
      );
      return done ? { ...endingOf(done), reply } : { reason: "interrupted" };
    },
    steer: (text) => void session.send(text),
    interrupt: () => stopper.abort(),
    close: release,
  };
}

async function runToRest(session: Session, request: TurnRequest, signal: AbortSignal): Promise<Done | undefined> {
  const { text, settings, tools, bounds } = request;
  const stopSubagents = (): void => {
    for (const { id } of session.subagents()) session.stopSubagent(id);
  };
  signal.addEventListener("abort", session.stop);
  signal.addEventListener("abort", stopSubagents);
  // A crash can leave it in the queue.
  const order = session.pending().find((input) => input.text === text) ?? session.send(text, { origin: "goal" });
  const hasReceipt = (): boolean => session.pending().some(({ author, quiet }) => author === "subagent" && !quiet);
  try {
    while (!signal.aborted) {
      const done = await session.run({ settings, tools, bounds, mode: "auto" });
      if (done.reason !== "completed") return done;
      // The work is not over until the model has heard from the subagents that it left running.
      while (!hasReceipt() && session.nextSubagentEnd()) await session.nextSubagentEnd();
      if (!hasReceipt()) return done;
    }
    return undefined;
  } finally {
    session.cancel(order.id);
    stopSubagents();
    while (session.nextSubagentEnd()) await session.nextSubagentEnd();
    await Promise.all(session.background().map(({ id }) => session.stopBackground(id)));
  }
}

function relay(trace: Trace, { onEvent }: TurnRequest): void {
  if ((trace.event === "llm_response" || trace.event === "subagent") && trace.usage)
    onEvent({ type: "usage", usage: trace.usage });
  if (trace.event === "tool_call" && trace.class === "write") onEvent({ type: "write" });
}

function endingOf(done: Done): TurnEnding {
  const { turn_id } = done;
  switch (done.reason) {
    case "completed":
      return { turn_id, reason: "completed" };
    case "max_steps":
      return { turn_id, reason: "limit", why: `The turn reached its limit of ${done.limit} steps.` };
    case "loop":
      return { turn_id, reason: "limit", why: `The turn kept repeating ${done.tools.join(", ")}.` };
    case "paused":
    case "failed":
      return { turn_id, reason: "failed", failure: done.failure, retry_at: retryTime(done) };
    default:
      return { turn_id, reason: "interrupted" };
  }
}

/** What names no time and is no outage, such as an empty balance or a refused key, is left to the person. */
function retryTime({ failure: { code }, retry_at }: Done & { reason: "paused" | "failed" }): number | undefined {
  if (code === "quota") return retry_at;
  return OUTAGES.includes(code) ? (retry_at ?? Date.now() + AFTER_OUTAGE_MS) : undefined;
}
