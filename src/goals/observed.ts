import { english, type Text, t } from "../protocol/index.ts";
import type { GateDraft, TurnResult } from "./kernel/records.ts";
import type { Store } from "./kernel/store.ts";

/** Whether an agent of this goal has read a window on the person's desktop. */
export function hasObserved(store: Store, goal: string): boolean {
  return store.receipts.first("goal = ? AND target IS NOT NULL", goal) !== undefined;
}

/** What such an agent writes may quote the window, so it goes into a gate's private detail and never into the status. */
export function withPrivateText(result: TurnResult): TurnResult {
  const asks = result.asks.map((ask) =>
    ask.kind === "question" ? privately(t("gate.private_question"), [english(ask.text), ...(ask.options ?? [])]) : ask,
  );
  if (result.claim.kind !== "plan") return { ...result, asks };
  const steps = result.claim.steps.map(({ text }) => text);
  return {
    ...result,
    claim: { kind: "question" },
    asks: [...asks, privately(t("gate.private_plan"), steps)],
  };
}

function privately(text: Text, lines: string[]): GateDraft {
  return { kind: "question", text, detail: lines.join("\n") };
}
