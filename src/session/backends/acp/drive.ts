import type {
  ClientConnection,
  NewSessionRequest,
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from "@agentclientprotocol/sdk";
import { client } from "@agentclientprotocol/sdk";
import type { AcpKind, TurnEnd } from "../../../protocol/index.ts";
import { Failure, t, worded } from "../../../protocol/index.ts";
import { unlessAborted, within } from "../../../system/index.ts";
import type { Turn } from "../../loop/turn.ts";
import type { Placement } from "../../shell/shell.ts";
import { type Agent, findAgent } from "./agents.ts";
import { type Conversation, openConversation } from "./conversation.ts";
import { lendTools, runLent } from "./lent-tools.ts";
import { startAgent } from "./process.ts";
import { createTranscript } from "./transcript.ts";
import { createUsageMeter, type UsageMeter } from "./usage.ts";
import { createWatchdog } from "./watchdog.ts";

const START_MS = 60_000;
const CANCEL_MS = 1000;
/** A command may rightly print nothing for long. */
const PATIENCE_IN_CALLS = 6;
const OUT_OF_STEPS = new Error("The turn has used its steps.");

/** One turn on an ACP agent, which is started for it and ends with it. */
export async function driveAcp(kind: AcpKind, turn: Turn): Promise<TurnEnd> {
  const agent = await findAgent(turn.home, turn.config, kind);
  const { name } = agent;
  if (turn.gate.mode() === "plan") throw new Failure("refused", t("acp.no_plan_mode", { name }));
  if (!turn.placeAgent) throw new Failure("refused", t("acp.needs_network", { name }));
  const placement = await turn.placeAgent({ env: agent.env, folders: turn.gate.rules.folders() });
  if (turn.thread.history.length === 0)
    turn.thread.emit({ type: "warning", ...worded(t("acp.not_audited", { name })) });

  let end: TurnEnd = { reason: "stopped" };
  async function run(): Promise<{ text: string }> {
    end = await converse(turn, agent, placement);
    return { text: "" };
  }
  try {
    // It may write at any moment, asked or not, so undo also sees its whole turn as one long command.
    await (turn.checkpoint?.({ callId: turn.id }, run) ?? run());
  } finally {
    placement.disarm();
  }
  return end;
}

async function converse(outer: Turn, agent: Agent, placement: Placement): Promise<TurnEnd> {
  const { name, silenceMs } = agent;
  const halt = new AbortController();
  const signal = AbortSignal.any([outer.signal, halt.signal]);
  const turn = { ...outer, signal };
  const transcript = createTranscript(turn, outer.signal);
  /** What we are doing for the agent, which must be over before the turn is. */
  const serving = new Set<Promise<unknown>>();
  /** Set while a prompt runs. Before that, a session that is loaded repeats its history. */
  let meter: UsageMeter | undefined;
  let refusals: string[] = [];

  const watchdog = createWatchdog(
    () => (meter ? silenceMs * (transcript.hasOpenCalls() ? PATIENCE_IN_CALLS : 1) : Math.min(silenceMs, START_MS)),
    (ms) => {
      const words = { name, seconds: Math.ceil(ms / 1000) };
      halt.abort(new Failure("bad_config", meter ? t("acp.silent", words) : t("acp.no_answer", words)));
    },
  );

  function serve<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = watchdog.excused(async () => {
      signal.throwIfAborted();
      if (!meter) throw new Failure("refused", "No prompt is running.");
      return work();
    });
    const settled = result.then(limitSteps, () => {}).finally(() => serving.delete(settled));
    serving.add(settled);
    return result;
  }

  function limitSteps(): void {
    const { steps } = turn.tally();
    if (steps > turn.config.maxSteps || (steps === turn.config.maxSteps && !transcript.hasOpenCalls()))
      halt.abort(OUT_OF_STEPS);
  }

  function onUpdate(update: SessionUpdate): void {
    if (!meter) return;
    try {
      meter.take(update);
      // What it says of a call after Stop is about the stop.
      if (!signal.aborted) transcript.take(update);
      limitSteps();
      watchdog.feed();
    } catch (error) {
      halt.abort(error);
    }
  }

  /** A yes is for this call alone: a lasting one would keep later calls from our policy. */
  async function onPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const refusal = await serve(() => transcript.judge(request)).catch(() => "");
    if (refusal) refusals.push(refusal);
    const wanted = refusal === undefined ? "allow_once" : "reject_once";
    const option = signal.aborted ? undefined : request.options.find(({ kind }) => kind === wanted);
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  }

  async function prompt({ agent: peer }: ClientConnection, conversation: Conversation): Promise<PromptResponse> {
    const { sessionId } = conversation;
    const content = conversation.nextPrompt();
    await turn.thread.flush();
    signal.throwIfAborted();
    const usage = createUsageMeter(turn, conversation.costSince);
    let response: PromptResponse | undefined;
    [meter, refusals] = [usage, []];
    watchdog.feed();
    const answer = peer.request("session/prompt", { sessionId, prompt: content }).then((given) => (response = given));
    try {
      await unlessAborted(answer, signal);
      if (!signal.aborted) return await answer;
      await within(CANCEL_MS, Promise.allSettled([peer.notify("session/cancel", { sessionId }), answer]));
      throw signal.reason;
    } catch (error) {
      halt.abort(error);
      throw error;
    } finally {
      meter = undefined;
      await Promise.all(serving);
      transcript.close(signal.aborted);
      usage.close(response);
    }
  }

  async function talk(connection: ClientConnection, place: NewSessionRequest): Promise<TurnEnd> {
    const opening = openConversation(turn, { agent: connection.agent, name }, place);
    await unlessAborted(opening, signal);
    signal.throwIfAborted();
    const conversation = await opening;
    // Only now, so that input stays queued if the agent cannot start.
    await turn.takeInput(turn);
    for (let explained = false; ; ) {
      const { stopReason } = await prompt(connection, conversation);
      if (stopReason === "cancelled" && refusals.length === 0) return { reason: "stopped" };
      if (stopReason === "max_turn_requests") return { reason: "max_steps", limit: turn.tally().steps };
      if (stopReason === "max_tokens") throw new Failure("cut_off", t("model.keeps_cutting_off"));
      if (stopReason === "refusal") throw new Failure("refused", t("acp.declined", { name }));

      // The protocol's "no" carries no reason, and some agents end their turn at it.
      const explains: boolean = refusals.length > 0 && !explained && turn.thread.history.at(-1)?.role === "tool";
      if (explains) turn.note("refusal", [...new Set(refusals)].join("\n"));
      explained ||= explains;
      if (!(await turn.takeInput(turn)) && !explains) return { reason: "completed" };
    }
  }

  const tools = await lendTools(turn, (tool, args) => serve(() => runLent(turn, transcript.recordCall(tool, args))));
  try {
    const running = await startAgent(agent, placement, { onMessage: watchdog.feed, mask: turn.secrets.mask });
    const connection = client({ name: "longhaul" })
      .onNotification("session/update", ({ params }) => onUpdate(params.update))
      .onRequest("session/request_permission", ({ params }) => onPermission(params))
      .connect(running.stream);
    try {
      watchdog.feed();
      return await talk(connection, { cwd: placement.cwd, mcpServers: tools.servers });
    } catch (error) {
      if (error === OUT_OF_STEPS) return { reason: "max_steps", limit: turn.config.maxSteps };
      throw running.explain(error);
    } finally {
      watchdog.stop();
      connection.close();
      await running.close(signal.aborted);
    }
  } finally {
    tools.close();
  }
}
