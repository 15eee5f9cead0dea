import type { RequestPermissionRequest, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { isReadOnly, maskStrings } from "../../../policy/index.ts";
import { type AssistantMessage, type Block, reportOf } from "../../../protocol/index.ts";
import { resolvePath } from "../../../system/index.ts";
import { shownPath } from "../../../workspace/index.ts";
import { type AllowedCall, authorize, type CallOutcome, notRun } from "../../loop/call.ts";
import { namedPaths, prepareFor } from "../../loop/effects.ts";
import { type ParsedCall, recordReply } from "../../loop/reply.ts";
import { recordResult } from "../../loop/result.ts";
import { HANDED_OVER, type Turn } from "../../loop/turn.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { type AgentCall, agentsTemporary, asTool, commandOf, merged } from "./calls.ts";
import { isLent } from "./lent-tools.ts";

/** A call as the ledgers have it. */
export type Recorded = { reply: AssistantMessage; call: ParsedCall };

/** Writes what an agent says and does into the turn's ledgers, and takes its requests to the gate. */
export type Transcript = {
  take(update: SessionUpdate): void;
  /** Gives the refusal, if there is one. */
  judge(request: RequestPermissionRequest): Promise<string | undefined>;
  /** Records a call as a step, after whatever was said before it. */
  recordCall(name: string, args: object): Recorded;
  hasOpenCalls(): boolean;
  /** Ends a prompt. `cut` says that the agent did not finish it. */
  close(cut: boolean): void;
};

/** `allowed` names what the gate let it do. `leave` tells undo that it is over. */
type Entry = { said: AgentCall; recorded?: Recorded; started?: true; allowed?: string; leave?(): void; ended?: true };

const CUT = "Interrupted: the turn ended while this call was running, so it may have had effects.";
const NEVER_RAN = "This call never ran: the turn ended before it started.";
const NO_RESULT = "The agent gave no result for this call.";

/** `stop` is the person's. The turn's own signal also aborts at a fault or a limit. */
export function createTranscript(turn: Turn, stop: AbortSignal): Transcript {
  const { thread, secrets, workdir } = turn;
  const temporary = agentsTemporary(turn.temporary);
  const entries = new Map<string, Entry>();
  const draft = { reasoning: "", text: "" };
  const shown = { reasoning: 0, text: 0 };
  /** The person gets one card at a time. */
  let judging: Promise<unknown> = Promise.resolve();

  /** A line at a time, since a secret can be split between two chunks. */
  function show(kind: "text" | "reasoning", all = false): void {
    const end = all ? draft[kind].length : draft[kind].lastIndexOf("\n") + 1;
    if (end <= shown[kind] || (!all && isInPrivateKey(draft[kind].slice(0, end)))) return;
    thread.emit({ type: "delta", kind, text: secrets.mask(draft[kind].slice(shown[kind], end)) });
    shown[kind] = end;
  }

  function takeDraft(): (Block & { text: string })[] {
    return (["reasoning", "text"] as const).flatMap((type) => {
      show(type, true);
      const text = secrets.mask(draft[type]);
      [draft[type], shown[type]] = ["", 0];
      return text ? [{ type, text }] : [];
    });
  }

  function record(blocks: Block[]): ReturnType<typeof recordReply> {
    return recordReply(turn, { blocks }, turn.trace({ event: "host_reply" }).id);
  }

  function recordCall(name: string, args: object): Recorded {
    const isNewStep = ![...entries.values()].some(({ recorded, ended }) => recorded && !ended);
    const text = JSON.stringify(maskStrings(args, secrets.mask));
    const { reply, calls } = record([...takeDraft(), { type: "call", call: { id: "", name, arguments: text } }]);
    if (isNewStep) turn.trace({ event: "step", message_id: reply.id });
    return { reply, call: { id: calls[0]?.id ?? "", name, args } };
  }

  function recordedOf(entry: Entry): Recorded {
    const { kind, label, title, input, paths } = entry.said;
    const command = commandOf(entry.said);
    const path = paths[0] && shownPath(workdir, resolvePath(workdir, paths[0]));
    entry.recorded ??=
      command === undefined
        ? recordCall(kind === "other" ? label.slice(0, 64) : kind, { ...input, ...(path ? { path } : { title }) })
        : recordCall("shell", { command });
    return entry.recorded;
  }

  function start(entry: Entry): void {
    const { reply, call } = recordedOf(entry);
    if (entry.started) return;
    entry.started = true;
    const reads = ["read", "search", "think", "fetch"].includes(entry.said.kind);
    const ids = { message_id: reply.id, call_id: call.id, name: call.name };
    turn.trace({ event: "tool_call", ...ids, class: reads ? "read" : "write" });
    if (!reads) thread.sync();
  }

  function end(entry: Entry, outcome: CallOutcome): void {
    if (entry.ended) return;
    const { reply, call } = recordedOf(entry);
    entry.ended = true;
    entry.leave?.();
    secrets.refresh();
    recordResult(turn, reply, call, outcome);
  }

  /** Undefined for a call to a tool of ours, which is judged and recorded when it arrives. */
  function entryOf(update: ToolCallUpdate): Entry | undefined {
    const entry = entries.get(update.toolCallId) ?? { said: merged(undefined, update) };
    entry.said = merged(entry.said, update);
    entries.set(update.toolCallId, entry);
    return isLent(turn, entry.said) ? undefined : entry;
  }

  /** Some agents count their calls from one in each reply. */
  function forgetEnded({ toolCallId, status = "pending" }: ToolCallUpdate): void {
    const entry = entries.get(toolCallId);
    if (entry?.ended && (status === "pending" || status === "in_progress")) entries.delete(toolCallId);
  }

  function takeCall(update: ToolCallUpdate): void {
    const entry = entryOf(update);
    const { status } = update;
    if (!entry || entry.ended || !status || status === "pending") return;
    start(entry);
    if (status !== "in_progress") end(entry, { text: entry.said.output, failed: status === "failed" });
  }

  async function judge({ toolCall }: RequestPermissionRequest): Promise<string | undefined> {
    forgetEnded({ toolCallId: toolCall.toolCallId });
    const entry = entryOf(toolCall);
    if (!entry) return undefined;
    // An agent may ask twice for one call: for the folder that it names, and for the work.
    const asked = JSON.stringify(commandOf(entry.said) ?? [entry.said.kind, entry.said.paths]);
    if (entry.allowed === asked) return undefined;
    const { reply, call } = recordedOf(entry);
    const judged = { ...turn, temporary, tools: [asTool(call.name, entry.said)] };
    const ruling = await authorize(judged, reply, { ...call, args: {} }, async () => {});
    if (!("tool" in ruling)) {
      end(entry, ruling);
      return ruling.text;
    }
    entry.allowed = asked;
    prepareFor(turn, ruling.effects);
    const failure = await enterCheckpoint(entry, ruling).catch(reportOf);
    if (failure) end(entry, { text: failure.message, failed: true });
    else start(entry);
    return failure?.message;
  }

  /** Saves what the call names before it runs, and lets undo tell its changes from the person's. */
  function enterCheckpoint(entry: Entry, { tool, args, context, effects }: AllowedCall): Promise<undefined> {
    entry.leave?.();
    const paths = tool.changes?.(args, context) ?? [];
    const call = {
      callId: context.callId,
      paths: paths.length > 0 ? paths : undefined,
      ...namedPaths(effects, context),
    };
    return new Promise((entered, failed) => {
      if (!turn.checkpoint || effects.every(isReadOnly)) return entered(undefined);
      const untilEnd = (): Promise<ToolResult> =>
        new Promise((left) => {
          entry.leave = () => left({ text: "" });
          entered(undefined);
          if (entry.ended) entry.leave();
        });
      turn.checkpoint(call, untilEnd).catch(failed);
    });
  }

  return {
    recordCall,
    take(update) {
      if (update.sessionUpdate === "tool_call") forgetEnded(update);
      if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") takeCall(update);
      if (update.sessionUpdate !== "agent_message_chunk" && update.sessionUpdate !== "agent_thought_chunk") return;
      const kind = update.sessionUpdate === "agent_message_chunk" ? "text" : "reasoning";
      if (update.content.type !== "text") return;
      draft[kind] += update.content.text;
      if (update.content.text.includes("\n")) show(kind);
    },
    judge(request) {
      const ruling = judging.then(() => judge(request));
      judging = ruling.catch(() => {});
      return ruling;
    },
    hasOpenCalls: () => [...entries.values()].some(({ said, ended }) => !ended && !isLent(turn, said)),
    close(cut) {
      for (const entry of [...entries.values()].filter(({ recorded }) => recorded)) {
        if (!entry.started) end(entry, notRun("never_ran", NEVER_RAN));
        else end(entry, cut ? notRun("interrupted", CUT) : { text: entry.said.output || NO_RESULT });
      }
      entries.clear();
      const blocks = takeDraft();
      const content = blocks.find(({ type }) => type === "text")?.text ?? "";
      if (!cut && blocks.length > 0) record(blocks);
      // Without a reply, the stopped request would read as new in the next turn.
      const isUnanswered = stop.aborted && stop.reason !== HANDED_OVER && thread.history.at(-1)?.role === "user";
      if (!cut || !(content || isUnanswered)) return;
      const { id } = turn.trace({ event: "host_reply" });
      turn.say(id, { role: "assistant", content, model: turn.frame.model, unfinished: true });
    },
  };
}

function isInPrivateKey(text: string): boolean {
  return text.lastIndexOf("-----BEGIN") > text.lastIndexOf("-----END");
}
