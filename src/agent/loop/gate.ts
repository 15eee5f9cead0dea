import { tmpdir } from "node:os";
import { posix } from "node:path";
import type { Gap } from "../../protocol/changes.ts";
import type { Approval, ApprovalRequest, Preview, Question } from "../../protocol/events.ts";
import { Failure } from "../../protocol/failure.ts";
import { alwaysAsks, describeReason, type Reason } from "../../protocol/policy.ts";
import type { Decision } from "../../protocol/records.ts";
import { SCRATCH_ADVICE } from "../shell/scratch.ts";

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
  const sentBack = new Set<string>();

  /** Models log to /tmp by habit. That is no reason to stop for a person, unless the model insists. */
  function sendBackOnce(shown: Preview, reason: Reason): void {
    if (shown.kind !== "command" || sentBack.has(shown.command)) return;
    sentBack.add(shown.command);
    throw new Failure(
      "refused",
      `Not run: this call ${describeReason(reason)}. ${SCRATCH_ADVICE} If the task needs that very path, send the same command again, which needs the user's approval.`,
    );
  }

  return async ({ id, name, reason, preview }) => {
    const coversTurn = !alwaysAsks(reason);
    if (allowed && coversTurn) return { decision: "covered" };
    if (allowed && namesTemporaryFile(reason)) sendBackOnce(await preview(), reason);
    if (!person)
      return { decision: "unattended", ...(reason.code === "outside_workspace" && { note: SCRATCH_ADVICE }) };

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

/** Only what lies directly in a temporary folder. Deeper down it is more likely somebody's project. */
function namesTemporaryFile({ code, subject = "" }: Reason): boolean {
  const slashed = (path: string): string => path.replaceAll("\\", "/");
  return (
    code === "outside_workspace" && ["/tmp", "/var/tmp", slashed(tmpdir())].includes(posix.dirname(slashed(subject)))
  );
}
