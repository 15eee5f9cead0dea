import type { Context, Receipt, Store } from "../goals/index.ts";
import { admit, askOutcome, openReceipt, updateReceipt } from "../goals/index.ts";
import type { Binding } from "../protocol/index.ts";
import { Failure, reportOf } from "../protocol/index.ts";
import type { Connection, ToolResult } from "../session/index.ts";
import { resultOf, textOf } from "../session/index.ts";
import { sha256 } from "../system/index.ts";
import { canonicalJson } from "./canonical.ts";
import type { Operation, Readback } from "./manifest.ts";

export type OperationCall = {
  goal: string;
  agent: string;
  binding: Binding;
  operation: Operation;
  args: Record<string, unknown>;
  connection: Connection;
  signal: AbortSignal;
};

type Answer = { text: string; failed: boolean };

/** JSON-RPC's codes for a request that was rejected before it ran. */
const REJECTED_UNRUN = /^MCP error -3260[012]:/;

const OUTCOME_UNKNOWN =
  "It is unknown whether this took effect, and the user has been asked. Do not repeat it. End your turn now.";

export async function read({ connection, operation, args, signal }: OperationCall): Promise<Answer> {
  return resultOf(await connection.call(operation.tool, args, signal), connection.mask);
}

/**
 * Records the intent, sends the write, reads it back and stores a receipt. If the outcome is unclear, the person is
 * asked.
 */
export async function write(
  { store, announce }: Context,
  call: OperationCall,
  readback: Readback,
): Promise<ToolResult> {
  const { goal, agent, binding, operation, args } = call;
  if (!["string", "number", "boolean"].includes(typeof args[readback.contains])) {
    throw new Failure("bad_input", `Give "${readback.contains}", since the write is confirmed by it.`);
  }
  const digest = sha256(canonicalJson([binding.capability, operation.id, args]));
  const latest = (): Receipt | undefined =>
    store.receipts.first("goal = ? AND todo = ? AND call = ? ORDER BY rowid DESC", goal, todo, digest);
  const { todo } = admit(store, goal, agent);
  const earlier = latest();
  if (earlier?.status === "committed" && !(await isUndone(store, earlier, call, readback))) {
    return {
      text: `This was already done (receipt ${earlier.id}), so it was not sent again. Read to see how it is now.`,
    };
  }
  if (earlier?.status === "pending" || latest()?.id !== earlier?.id) {
    throw new Failure("refused", "The same call is already under way.");
  }

  call.signal.throwIfAborted();
  const detail = `${operation.id} ${JSON.stringify(args, null, 2)}`;
  const intent = openReceipt(store, admit(store, goal, agent), binding, {
    operation: operation.id,
    call: digest,
    detail,
  });
  const { status, answer, note } = earlier?.status === "unknown" ? NOT_REPEATED : await send(call, readback);
  const receipt = updateReceipt(store, intent, { detail: `${detail}\n\n${note}`, status: status ?? "pending" });
  if (!status) askOutcome(store, receipt);
  announce(goal);
  if (!status) return { text: OUTCOME_UNKNOWN, failed: true };
  if (status === "failed") return answer;
  return { ...answer, text: `${answer.text}\nConfirmed by reading back (receipt ${receipt.id}).` };
}

/**
 * Whether a later write of the goal has undone this one, so that it may be sent again. A failed readback does not
 * count.
 */
async function isUndone(store: Store, earlier: Receipt, call: OperationCall, readback: Readback): Promise<boolean> {
  const writes = store.receipts.all("goal = ? ORDER BY rowid", earlier.goal);
  const last = writes.findLast(({ extension, status }) => extension === earlier.extension && status !== "failed");
  if (earlier.reconciled || last?.id === earlier.id) return false;
  const { confirmed, failed } = await check(call, readback);
  return !confirmed && !failed;
}

type Sent = { note: string } & (
  | { status: "committed" | "failed"; answer: Answer }
  | { status?: never; answer?: never }
);

/** Its gate was withdrawn with no answer, so the person is asked again. */
const NOT_REPEATED: Sent = { note: "It was not sent, because the outcome of the same call before is still unknown." };

async function send(call: OperationCall, readback: Readback): Promise<Sent> {
  try {
    const answer = await read(call).catch((error: unknown) => {
      const { message } = reportOf(error);
      // Silence, a broken connection or a fault inside the server says nothing of the outcome.
      if (REJECTED_UNRUN.test(message)) return { text: message, failed: true };
      throw error;
    });
    const { confirmed, text } = await check(call, readback);
    const note = `Answer:\n${answer.text}\n\nRead back:\n${text}`;
    if (confirmed === answer.failed) return { note };
    return { note, answer, status: confirmed ? "committed" : "failed" };
  } catch (error) {
    return { note: reportOf(error).message };
  }
}

async function check(call: OperationCall, readback: Readback): Promise<Answer & { confirmed: boolean }> {
  const args = Object.fromEntries(Object.entries(readback.arguments).map(([name, from]) => [name, call.args[from]]));
  // Its words alone: the data beside them may only repeat what was asked for.
  const result = await call.connection.call(readback.tool, args, call.signal);
  const [text, failed] = [call.connection.mask(textOf(result)), result.isError ?? false];
  const sign = String(call.args[readback.contains]);
  const asInJson = JSON.stringify(sign).slice(1, -1);
  const isThere = readback.exact || sign === "" ? text === sign : text.includes(sign) || text.includes(asInJson);
  return { text, failed, confirmed: !failed && isThere };
}
