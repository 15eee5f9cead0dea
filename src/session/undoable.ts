import { Failure, t } from "../protocol/index.ts";
import { wholeRecords } from "../system/index.ts";
import { journalIds, type SessionScope, storeOf } from "../workspace/index.ts";
import { readLedger } from "./ledger/ledger.ts";
import { sessionFolder } from "./ledger/sessions.ts";

/**
 * Refuses a turn that the session does not have, or that wrote files and whose checkpoint has been cleaned away.
 * Only the ledger can tell these from a turn that just read, which has no checkpoint and nothing to undo.
 */
export function requireUndoable({ sessionId, ...scope }: SessionScope, turnId: string | undefined): void {
  if (turnId === undefined) return;
  if (journalIds(storeOf(scope)).some((each) => each.sessionId === sessionId && each.id === turnId)) return;
  const all = [...wholeRecords(readLedger(sessionFolder(scope, sessionId), "trace"))];
  const traces = all.filter((trace) => trace.turn_id === turnId);
  if (traces.length === 0) throw new Failure("not_found", t("undo.no_turn", { session: sessionId, turn: turnId }));
  if (traces.some((trace) => trace.event === "tool_call" && trace.class === "write")) {
    throw new Failure("not_found", t("undo.no_checkpoint", { id: turnId }));
  }
}
