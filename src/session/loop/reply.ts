import { randomBytes } from "node:crypto";
import type { Reply } from "../../model/index.ts";
import type { AssistantMessage, Block, LearnedBudget } from "../../protocol/index.ts";
import { reportOf, storedReply } from "../../protocol/index.ts";
import { fieldsOf } from "../../system/index.ts";
import { startOf } from "../context/clip.ts";
import type { Turn } from "./turn.ts";

/** A call that the model made. `fault` says why its arguments could not be read. */
export type ParsedCall = { id: string; name: string; args: object; fault?: string };

export type Batch = { reply: AssistantMessage; calls: ParsedCall[] };

const MAX_ID_CHARS = 40;
const QUOTED_CHARS = 200;

/** Records a reply in a form that any service takes back: each call with an id of its own and with JSON arguments. */
export function recordReply(turn: Turn, reply: Pick<Reply, "blocks">, traceId: string, budget?: LearnedBudget): Batch {
  const calls: ParsedCall[] = [];
  const blocks = reply.blocks.map((block): Block => {
    if (block.type !== "call") return block;
    const raw = block.call;
    const isTaken = turn.thread.callIds.has(raw.id) || calls.some(({ id }) => id === raw.id);
    const id = raw.id && raw.id.length <= MAX_ID_CHARS && !isTaken ? raw.id : `call_${randomBytes(8).toString("hex")}`;
    const name = raw.name || "unnamed";
    const text = raw.arguments.toWellFormed();
    const call = { id, name, ...readArguments(text) };
    calls.push(forwarded(turn, call));
    return { type: "call", call: { ...raw, id, name, arguments: call.fault ? "{}" : text } };
  });

  const stored = storedReply(blocks);
  const message = turn.say(traceId, {
    role: "assistant",
    ...stored,
    // A reply that spent its whole limit on reasoning is empty, and services refuse an empty one.
    content: stored.content || (calls.length > 0 ? "" : "…"),
    model: turn.frame.model,
    budget,
  });
  return { reply: message, calls };
}

/** A call that is made through another tool is judged, shown and traced as the one that it names. */
function forwarded({ tools }: Turn, call: ParsedCall): ParsedCall {
  const { name, arguments: given, ...beside } = fieldsOf(call.args);
  const target = tools.find((tool) => tool.name === call.name)?.reaches?.find((tool) => tool.name === name);
  if (!target) return call;
  const text = typeof given === "string" ? given : JSON.stringify(given ?? beside);
  const real = { id: call.id, name: target.name, ...readArguments(text) };
  const strays = given ? Object.keys(beside) : [];
  return strays.length > 0 ? { ...real, fault: `Nothing ran: put ${strays.join(", ")} inside arguments.` } : real;
}

/** Cut JSON is never repaired: half a file would be written as if it were whole. */
function readArguments(text: string): Pick<ParsedCall, "args" | "fault"> {
  try {
    const args: unknown = JSON.parse(text);
    if (typeof args === "object" && args !== null && !Array.isArray(args)) return { args };
    return {
      args: {},
      fault: `Nothing ran: the arguments are invalid. They must be a JSON object, not ${startOf(text, QUOTED_CHARS)}`,
    };
  } catch (error) {
    const cause = reportOf(error).message;
    return {
      args: {},
      fault: `Nothing ran: the arguments were cut off or are invalid JSON (${cause}). Make the call again, with less in it if it was long.`,
    };
  }
}
