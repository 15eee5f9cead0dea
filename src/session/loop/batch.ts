import type { Effect } from "../../protocol/index.ts";
import { type AllowedCall, authorize, type CallOutcome, execute, notRun } from "./call.ts";
import { tellFolderRules } from "./folder-rules.ts";
import type { Outcome } from "./repeats.ts";
import type { Batch, ParsedCall } from "./reply.ts";
import { recordResult } from "./result.ts";
import type { Turn } from "./turn.ts";

/** Runs a reply's calls in order, and adjacent reads together. Every call gets a result, whatever happens. */
export async function runBatch(turn: Turn, { reply, calls }: Batch): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  // Each result is written as soon as it and those before it are known, so a crash loses as few as it can.
  let written: Promise<void> = Promise.resolve();
  const effects: Effect[] = [];
  let endedBy: string | undefined;

  function settle(call: ParsedCall, result: CallOutcome | Promise<CallOutcome>): void {
    written = Promise.all([result, written]).then(([settled]) => {
      outcomes.push({ name: call.name, arguments: JSON.stringify(call.args), text: settled.text });
      recordResult(turn, reply, call, settled);
    });
    // A failure to write is thrown where `written` is next awaited.
    written.catch(() => {});
  }

  for (const call of calls) {
    const allowed: AllowedCall | CallOutcome = endedBy
      ? notRun(
          "skipped",
          `Skipped: this call came after ${endedBy} in the same reply. Make it again if you still need it.`,
        )
      : await authorize(turn, reply, call, () => written);
    if (!("tool" in allowed)) {
      settle(call, allowed);
      continue;
    }
    effects.push(...allowed.effects);
    settle(call, execute(turn, reply, call, allowed));
    if (allowed.runsAlone) await written;
    if (allowed.tool.endsBatch) endedBy = call.name;
  }
  await written;
  if (!turn.signal.aborted) await tellFolderRules(turn, effects);
  return outcomes;
}

export function skipBatch(turn: Turn, { reply, calls }: Batch, why: string): void {
  for (const call of calls) recordResult(turn, reply, call, notRun("never_ran", why));
}
