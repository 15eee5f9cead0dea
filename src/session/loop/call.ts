import { existsSync } from "node:fs";
import { isRead, isReadOnly } from "../../policy/index.ts";
import type { AssistantMessage, Effect, Preview, Synthetic } from "../../protocol/index.ts";
import { describeReason, Failure, reportOf, THEY_SAID, t } from "../../protocol/index.ts";
import { holdsPlaceholder } from "../context/clip.ts";
import type { Tool, ToolContext, ToolResult } from "../tools/tool.ts";
import { parseArguments } from "./arguments.ts";
import { allowedPathsOf, effectsOf, namedPaths, prepareFor } from "./effects.ts";
import type { Ruling } from "./gate.ts";
import { withShownImages } from "./images.ts";
import type { ParsedCall } from "./reply.ts";
import { Interruption, type Turn } from "./turn.ts";

/** A call that may run. `notes` tell the model what was guessed of its meaning. */
export type AllowedCall = {
  tool: Tool;
  args: unknown;
  context: ToolContext;
  effects: Effect[];
  runsAlone: boolean;
  notes: string[];
};

/** What came of a call. `traceId` is the event that decided it. */
export type CallOutcome = ToolResult & { synthetic?: Synthetic; traceId?: string; notes?: string[] };

function whyStopped({ signal }: Turn): string {
  return signal.reason instanceof Interruption ? "the turn was cut short" : "the user stopped the turn";
}

export function notRun(synthetic: Synthetic, text: string, traceId?: string): CallOutcome {
  return { text, failed: true, synthetic, traceId };
}

/**
 * Validates a call, lists its effects, and asks the person where the policy says so. A call that may not run gets its
 * outcome here.
 */
export async function authorize(
  turn: Turn,
  reply: AssistantMessage,
  call: ParsedCall,
  earlierCalls: () => Promise<void>,
): Promise<AllowedCall | CallOutcome> {
  try {
    turn.signal.throwIfAborted();
    const tool = toolFor(turn, call);
    const notes: string[] = [];
    const note = (text: string): void => void notes.push(text);
    const given = await parseArguments(tool, (await turn.argumentsOf?.(call, note)) ?? call.args, turn.workdir, note);
    await turn.gate.rules.refresh();
    const context = contextFor(turn, call);
    const args = (await tool.locate?.(given, context, note)) ?? given;
    const effects = await effectsOf(turn, tool, args, context);
    const reads = effects.every(isRead);
    const runsAlone = tool.endsBatch ?? (!reads && !tool.parallel);
    const allowed = {
      tool,
      args,
      context: { ...context, reach: allowedPathsOf(effects, context) },
      effects,
      runsAlone,
      notes,
    };
    if (runsAlone) await earlierCalls();

    const refusal = reads ? undefined : await passGate(turn, reply, call, allowed);
    turn.signal.throwIfAborted();
    return refusal ?? allowed;
  } catch (error) {
    return turn.signal.aborted
      ? notRun("never_ran", `This call never ran: ${whyStopped(turn)}.`)
      : { text: reportOf(error).message, failed: true };
  }
}

export async function execute(
  turn: Turn,
  reply: AssistantMessage,
  call: ParsedCall,
  allowed: AllowedCall,
): Promise<CallOutcome> {
  const writes = !allowed.effects.every(isReadOnly);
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
    result = await withShownImages(await runTool(turn, allowed), turn);
  } catch (error) {
    result = { text: turn.signal.aborted ? "" : reportOf(error).message, failed: true };
  }
  if (writes) turn.secrets.refresh();
  if (!turn.signal.aborted || !result.failed) return { ...result, traceId, notes: allowed.notes };
  const interrupted = `Interrupted: ${whyStopped(turn)} while this call was running, so it may have had effects.`;
  return { ...result, text: `${interrupted}\n${result.text}`.trim(), synthetic: "interrupted", traceId };
}

function runTool(turn: Turn, { tool, args, context, effects }: AllowedCall): Promise<ToolResult> {
  const run = async (): Promise<ToolResult> => tool.run(args, context);
  prepareFor(turn, effects);
  if (effects.every(isReadOnly) || !turn.checkpoint) return run();
  // After a rename, writing would make the old folder again and split the work between the two.
  if (!existsSync(turn.workdir)) throw new Failure("not_found", t("workspace.gone", { path: turn.workdir }));
  const paths = tool.changes?.(args, context);
  return paths?.length === 0
    ? run()
    : turn.checkpoint({ callId: context.callId, paths, ...namedPaths(effects, context) }, run);
}

function toolFor(turn: Turn, call: ParsedCall): Tool {
  const tool = turn.tools
    .flatMap((listed) => [listed, ...(listed.reaches ?? [])])
    .find(({ name }) => name === call.name);
  if (!tool) {
    throw new Failure(
      "bad_input",
      `Unknown tool "${call.name}". The tools are: ${turn.tools.map(({ name }) => name).join(", ")}.`,
    );
  }
  if (call.fault) throw new Failure("bad_input", call.fault);
  return tool;
}

function contextFor(
  { workspace, workdir, home, temporary, config, signal, thread, gate, trace }: Turn,
  call: ParsedCall,
): ToolContext {
  const folders = gate.rules.folders();
  return { workspace, workdir, home, folders, temporary, config, signal, seen: thread.seen, callId: call.id, trace };
}

/** Returns the refusal, if there is one. */
async function passGate(
  turn: Turn,
  reply: AssistantMessage,
  call: ParsedCall,
  allowed: AllowedCall,
): Promise<CallOutcome | undefined> {
  const { tool, args, context, effects } = allowed;
  if (!effects.every(isReadOnly) && effects.every((effect) => effect.class !== "blocked")) {
    refusePlaceholders(turn, call.args);
    turn.vetChanges?.(tool.changes?.(args, context) ?? []);
  }
  const ruling = await turn.gate.decide({ ...call, effects, preview: () => previewOf(allowed), signal: turn.signal });
  if (!ruling) return undefined;
  const { decision, reason } = ruling;
  const trace = turn.trace({ event: "permission", message_id: reply.id, call_id: call.id, reason, decision });
  const refusal = refusalOf(ruling);
  return refusal && notRun(...refusal, trace.id);
}

async function previewOf({ tool, args, context }: AllowedCall): Promise<Preview> {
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
        `The user denied this call, so it did not run. ${note ? `${THEY_SAID} ${note}` : "Do not try another way to the same end; ask if you are stuck."}`,
      ];
    case "deferred":
      return [
        "deferred",
        `Not run: ${does}. That is beyond the goal's grant, so the user will be asked if the work needs it. Do not try another way to the same end: do what you can without it, then end your turn.`,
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
function refusePlaceholders(turn: Turn, args: object): void {
  for (const value of Object.values(args)) {
    if (typeof value === "object" && value !== null) refusePlaceholders(turn, value);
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
