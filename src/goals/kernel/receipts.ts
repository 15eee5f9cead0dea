import { createHash, randomBytes } from "node:crypto";
import type { Binding, ReceiptView } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { openGate } from "./gates.ts";
import type { Attempt, GateDraft, Receipt } from "./records.ts";
import { attemptOf, goalOf, isAttemptOpen, type Store } from "./store.ts";

// The journal of effects outside Longhaul, which cannot join the attempt's own transaction.

export type Admitted = Attempt & Required<Pick<Attempt, "todo" | "turn">>;

type Change = Partial<Pick<Receipt, "status" | "draft" | "detail" | "handle">>;

/** The agent's open attempt. Throws unless its turn is running and nothing waits for the person. */
export function admit(store: Store, goal: string, agent: string): Admitted {
  const attempt = attemptOf(store, goal, agent);
  const isAtWork = !attempt?.result && goalOf(store, goal).activation !== "stopped";
  if (!attempt || !isAtWork) {
    throw new Failure("refused", "This acts outside Longhaul, so it runs only while you work on a todo of the goal.");
  }
  if (isHeld(store, attempt)) throw new Failure("refused", "The user must decide something first. End your turn now.");
  return attempt as Admitted;
}

export function openReceipt(
  store: Store,
  { goal, todo, key, turn }: Admitted,
  { capability, extension, revision }: Binding,
  intent: Change & Pick<Receipt, "operation" | "detail" | "call" | "target">,
): Receipt {
  const receipt: Receipt = {
    id: `receipt-${randomBytes(4).toString("hex")}`,
    ...{ goal, todo, key, agent: turn.agent, attempt: turn.number, capability, extension, revision },
    status: "pending",
    at: Date.now(),
    ...intent,
  };
  store.receipts.add(receipt);
  return receipt;
}

/** An answer that comes after the attempt has closed, or after the person was asked, changes nothing. */
export function updateReceipt(store: Store, receipt: Receipt, change: Change): Receipt {
  if (!isOpen(store, receipt)) return receipt;
  const updated = { ...receipt, ...change };
  store.receipts.put(updated);
  return updated;
}

/** Opens a gate on the todo. The attempt can then make no more calls, and is not accepted. */
export function holdAttempt(store: Store, receipt: Receipt, gate: GateDraft): void {
  store.transaction(() => {
    if (!isOpen(store, receipt)) return;
    store.receipts.put({ ...receipt, held: true });
    openGate(store, receipt.goal, { ...gate, todo: receipt.todo, receipt: receipt.id }, Date.now());
  });
}

export function askOutcome(store: Store, receipt: Receipt): void {
  const { capability, operation, detail, draft } = receipt;
  const text = draft ? t("gate.action_outcome") : t("gate.call_outcome", { capability, operation });
  holdAttempt(store, { ...receipt, status: "unknown" }, { kind: "outcome", text, detail });
}

/** Intents with no outcome. Once the attempt's turn is over, or its process dead, none will come. */
export function pendingReceipts(store: Store, { key }: Attempt): Receipt[] {
  return store.receipts.all("key = ? AND status = 'pending'", key);
}

export function isHeld(store: Store, { key }: Attempt): boolean {
  return store.receipts.first("key = ? AND held", key) !== undefined;
}

/** Whether the todo has put anything into a window, which only the person can submit. */
export function hasDraft(store: Store, { goal, todo = "" }: Attempt): boolean {
  const drafts = store.receipts.all("goal = ? AND todo = ? AND target IS NOT NULL", goal, todo);
  return drafts.some(({ draft, reconciled }) => draft?.actions || reconciled);
}

export function receiptView({ key, call, target, handle, held, detail, ...shown }: Receipt): ReceiptView {
  // The key is private, so a short value cannot be guessed from the digest.
  return { ...shown, evidence: createHash("sha256").update(key).update(detail).digest("hex") };
}

function isOpen(store: Store, { id, key }: Receipt): boolean {
  return isAttemptOpen(store, key) && !store.receipts.first("id = ?", id)?.held;
}
