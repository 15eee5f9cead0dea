import type { Gap } from "../../protocol/changes.ts";
import type { Approval, ApprovalRequest, Preview, Question } from "../../protocol/events.ts";
import { alwaysAsks, type Reason } from "../../protocol/policy.ts";
import type { Decision } from "../../protocol/records.ts";

/** Whoever answers for a session. Neither question times out; both reject once `signal` aborts. */
export type Person = {
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval>;
  answer(question: Question, signal: AbortSignal): Promise<string>;
};

export type Ruling = { decision: Decision; note?: string };

/** Decides on a call that the policy classed as a write. */
export type Gate = (call: { id: string; name: string; reason: Reason; preview(): Promise<Preview> }) => Promise<Ruling>;

/** The gate of one turn. A yes lasts until the turn ends. With no person, whatever needs one is refused. */
export function createGate(
  person: Person | undefined,
  alreadyAllowed: boolean,
  signal: AbortSignal,
  gapsFor: (preview: Preview) => Promise<Gap[]>,
): Gate {
  let allowed = alreadyAllowed;

  return async ({ id, name, reason, preview }) => {
    const coversTurn = !alwaysAsks(reason);
    if (allowed && coversTurn) return { decision: "covered" };
    if (!person) return { decision: "unattended" };

    const shown = await preview();
    const request = {
      call_id: id,
      tool: name,
      reason,
      preview: shown,
      covers_turn: coversTurn,
      gaps: await gapsFor(shown),
    };
    signal.throwIfAborted();
    const approval = await person.approve(request, signal);
    if (!approval.allow) return { decision: "denied", note: approval.note };
    allowed ||= coversTurn;
    return { decision: "allowed" };
  };
}
