import type { Preview } from "../../protocol/events.ts";
import { Failure, reportOf } from "../../protocol/failure.ts";
import { describeReason, type Effect } from "../../protocol/policy.ts";
import type { AssistantMessage, Synthetic } from "../../protocol/records.ts";
import { holdsPlaceholder } from "../context/clip.ts";
import { isRead, onlyLooks } from "../policy/effects.ts";
import type { Tool, ToolContext, ToolResult } from "../tools/tool.ts";
import { parseArguments } from "./arguments.ts";
import { effectsOf, namedPaths, prepareFor, reachOf } from "./effects.ts";
import type { Ruling } from "./gate.ts";
import type { Call } from "./reply.ts";
import type { Turn } from "./turn.ts";

/** A call that may run. */
export type Cleared = { tool: Tool; args: unknown; context: ToolContext; effects: Effect[]; runsAlone: boolean };

/** What came of a call. `traceId` is the event that decided it. */
export type Settled = ToolResult & { synthetic?: Synthetic; traceId?: string };

const STOPPED_BEFORE = "This call never ran: the user stopped the turn.";
const STOPPED_DURING =
  "Interrupted: the user stopped the turn while this call was running, so it may have had effects.";

export function unrun(synthetic: Synthetic, text: string, traceId?: string): Settled {
  return { text, failed: true, synthetic, traceId };
}

/** The only way from a call to its tool: validate, classify, and ask if it writes. Anything else settles it unrun. */
export async function clearCall(
  turn: Turn,
  reply: AssistantMessage,
  call: Call,
  earlierCalls: () => Promise<void>,
): Promise<Cleared | Settled> {
  try {
    turn.signal.throwIfAborted();
    const { tool, args: given } = validate(turn, call);
    await turn.gate.rules.refresh();
    const context = contextFor(turn, call);
    const args = (await tool.locate?.(given, context)) ?? given;
    const effects = await effectsOf(turn, tool, args, context);
    const reads = effects.every(isRead);
    const runsAlone = tool.endsBatch ?? (!reads && !tool.parallel);
    const cleared = { tool, args, context: { ...context, reach: reachOf(effects, context) }, effects, runsAlone };
    if (runsAlone) await earlierCalls();

    const refusal = reads ? undefined : await passGate(turn, reply, call, cleared);
    turn.signal.throwIfAborted();
    return refusal ?? cleared;
  } catch (error) {
    return turn.signal.aborted ? unrun("never_ran", STOPPED_BEFORE) : { text: reportOf(error).message, failed: true };
  }
}

export async function execute(turn: Turn, reply: AssistantMessage, call: Call, cleared: Cleared): Promise<Settled> {
  const writes = !cleared.effects.every(onlyLooks);
  const traceId = turn.trace({
    event: "tool_call",
    message_id: reply.id,
    call_id: call.id,
    name: call.name,
    class: writes ? "write" : "read",
  }).id;
  // A call is on disk before it runs. For a write so is its start: after a power cut, that shows it may have had effects.
  await turn.thread.flush(writes ? undefined : "messages");

  let result: ToolResult;
  try {
    result = await runTool(turn, cleared);
  } catch (error) {
    result = { text: turn.signal.aborted ? "" : reportOf(error).message, failed: true };
  }
  if (writes) turn.secrets.refresh();
  if (!turn.signal.aborted || !result.failed) return { ...result, traceId };
  return { ...result, text: `${STOPPED_DURING}\n${result.text}`.trim(), synthetic: "interrupted", traceId };
}

function runTool(turn: Turn, { tool, args, context, effects }: Cleared): Promise<ToolResult> {
  const run = async (): Promise<ToolResult> => tool.run(args, context);
  prepareFor(turn, effects);
  if (effects.every(onlyLooks) || !turn.checkpoint) return run();
  const paths = tool.changes?.(args, context);
  return paths?.length === 0
    ? run()
    : turn.checkpoint({ callId: context.callId, paths, ...namedPaths(effects, context) }, run);
}

function validate(turn: Turn, call: Call): { tool: Tool; args: unknown } {
  const tool = turn.tools.find(({ name }) => name === call.name);
  if (!tool) {
    throw new Failure(
      "bad_input",
      `Unknown tool "${call.name}". The tools are: ${turn.tools.map(({ name }) => name).join(", ")}.`,
    );
  }
  if (call.fault) throw new Failure("bad_input", call.fault);
  return { tool, args: parseArguments(tool, call.args) };
}

function contextFor(
  { workspace, home, temporary, config, signal, thread, gate, trace }: Turn,
  call: Call,
): ToolContext {
  const folders = gate.rules.folders();
  return { workspace, home, folders, temporary, config, signal, seen: thread.seen, callId: call.id, trace };
}

/** Gives the refusal, if there is one. */
async function passGate(
  turn: Turn,
  reply: AssistantMessage,
  call: Call,
  cleared: Cleared,
): Promise<Settled | undefined> {
  const { tool, args, context, effects } = cleared;
  if (!effects.every(onlyLooks) && effects.every((effect) => effect.class !== "blocked")) {
    refuseStandIns(turn, call.args);
    turn.vetChanges?.(tool.changes?.(args, context) ?? []);
  }
  const ruling = await turn.gate.decide({ ...call, effects, preview: () => previewOf(cleared) });
  if (!ruling) return undefined;
  const { decision, reason } = ruling;
  const trace = turn.trace({ event: "permission", message_id: reply.id, call_id: call.id, reason, decision });
  const refusal = refusalOf(ruling);
  return refusal && unrun(...refusal, trace.id);
}

async function previewOf({ tool, args, context }: Cleared): Promise<Preview> {
  return tool.preview?.(args, context) ?? { kind: "text", text: JSON.stringify(args, null, 2) };
}

function refusalOf({ decision, reason, note }: Ruling): [Synthetic, string] | undefined {
  const does = `this call ${describeReason(reason)}`;
  switch (decision) {
    case "blocked":
      return [
        "blocked",
        `Blocked: ${does}. It can never run, even with approval. Do not try another way to the same end.`,
      ];
    case "planning":
      return [
        "planning",
        `Not run: ${does}, and the session is in plan mode. Only read, and put the change in your plan.`,
      ];
    case "denied":
      return [
        "denied",
        `The user denied this call, so it did not run. ${note ? `They said: ${note}` : "Do not try another way to the same end; ask if you are stuck."}`,
      ];
    case "deferred":
      return [
        "deferred",
        `Not run: ${does}. That is beyond the goal's grant, so the user will be asked later. Do not try another way to the same end: do what you can without it, then end your turn.`,
      ];
    case "unattended":
      return [
        "denied",
        `Refused: ${does}. That needs the user's approval, which cannot be asked for here. Do what you can without it, and say what is left.`,
      ];
    default:
      return undefined;
  }
}

/** Writing a mask or a placeholder would replace the real text by it. */
function refuseStandIns(turn: Turn, args: object): void {
  for (const value of Object.values(args)) {
    if (typeof value === "object" && value !== null) refuseStandIns(turn, value);
    if (typeof value !== "string") continue;
    if (holdsPlaceholder(value)) {
      throw new Failure(
        "refused",
        "Refused: this holds a placeholder for text that was left out of your context. Read the file or use recall, then send the real text.",
      );
    }
    if (turn.secrets.holdsMask(value)) {
      throw new Failure(
        "refused",
        "Refused: this holds a masked secret, and the mask would replace the real value. Change only the text around it.",
      );
    }
  }
}
