import type { Rules } from "../../policy/index.ts";
import { type Grant, isReadOnly, judge, mostSevere, reasonsOf } from "../../policy/index.ts";
import type { Approval, ApprovalRequest, Gap, PermissionDecision, Preview, Question } from "../../protocol/index.ts";
import { alwaysAsks, type Effect, type Mode, type Reason } from "../../protocol/index.ts";

/** Whoever answers for a session. Neither question times out; both reject once `signal` aborts. */
export type Person = {
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval>;
  answer(question: Question, signal: AbortSignal): Promise<string>;
};

/** The session's mode and rules. Both can change while a turn runs. */
export type Permissions = { mode(): Mode; rules: Rules };

export type Ruling = { decision: PermissionDecision; reason: Reason; note?: string };

/** `signal` withdraws a question, as the end of the turn does. */
type GatedCall = { id: string; name: string; effects: Effect[]; preview(): Promise<Preview>; signal?: AbortSignal };

/** Applies the policy to one turn's calls, and asks the person where it says so. */
export type Gate = Permissions & {
  /** Gives nothing for a call that only reads. */
  decide(call: GatedCall): Promise<Ruling | undefined>;
  /** "Allow this turn". */
  allowTurn(): void;
  /** What the person has allowed so far. */
  grant: Grant;
};

/** Without this, whatever needs a person is refused. */
type Approver = {
  person: Person;
  signal: AbortSignal;
  /** Returns the function that ends the subscription. */
  onModeChange(listener: () => void): () => void;
  /** What undo could not bring back, of all that the call may change. */
  gapsFor(preview: Preview): Promise<Gap[]>;
};

const DECISIONS = { blocked: "blocked", refused: "planning", rule: "rule", covered: "covered" } as const;
const MOST_REASONS = 6;

export function createGate({ mode, rules }: Permissions, given: Grant["changes"] | Grant, approver?: Approver): Gate {
  const { changes, readable = [] } = typeof given === "string" ? { changes: given } : given;
  const grant = { changes, readable: new Set<string>(readable) };

  function allowTurn(): void {
    grant.changes = "all";
  }

  async function decide(call: GatedCall): Promise<Ruling | undefined> {
    const { outcome, effects } = judge(call.effects, { mode: mode(), rules: rules.all(), grant });
    const worst = mostSevere(effects);
    if (outcome === "reads" || worst.class === "read") return undefined;
    const { reason } = worst;
    if (outcome !== "asks") return { decision: DECISIONS[outcome], reason };
    if (!approver) return { decision: "unattended", reason };

    // A switch of mode withdraws the question, and the call is judged again.
    const switched = new AbortController();
    const unsubscribe = approver.onModeChange(() => switched.abort());
    const signal = AbortSignal.any([approver.signal, call.signal ?? approver.signal, switched.signal]);
    return ask({ ...call, effects }, reason, { ...approver, signal })
      .finally(unsubscribe)
      .catch((error: unknown) => {
        if (!switched.signal.aborted || approver.signal.aborted) throw error;
        return decide(call);
      });
  }

  async function ask(call: GatedCall, reason: Reason, { person, signal, gapsFor }: Approver): Promise<Ruling> {
    const { effects } = call;
    const [preview, offer] = await Promise.all([call.preview(), rules.offer(effects)]);
    const looks = effects.every(isReadOnly);
    const request: ApprovalRequest = {
      call_id: call.id,
      tool: call.name,
      reason,
      also: reasonsOf(effects).filter(alwaysAsks).slice(1, MOST_REASONS),
      preview,
      covers_turn: !alwaysAsks(reason) && mode() !== "plan",
      only_reads: looks,
      offer,
      gaps: looks ? [] : await gapsFor(preview),
    };
    signal.throwIfAborted();
    const approval = await person.approve(request, signal);
    if (!approval.allow) return { decision: approval.deferred ? "deferred" : "denied", reason, note: approval.note };

    if (approval.once) return { decision: "allowed", reason };
    if (approval.always && offer.length > 0) await rules.save(offer);
    else if (request.covers_turn) allowTurn();
    for (const { path } of effects.filter(isReadOnly)) if (path) grant.readable.add(path);
    return { decision: "allowed", reason };
  }

  return { mode, rules, decide, allowTurn, grant };
}
