import { t } from "../../protocol/index.ts";
import { addEvidence } from "./accounting.ts";
import { cancelLastGates } from "./gates.ts";
import type { Attempt, Evidence, Goal } from "./records.ts";
import { changeGoal, type Store } from "./store.ts";

/** Records what a chat changed. The goal cannot finish until its checks have run on that. */
export function noteChat(store: Store, goal: string, change: Pick<Evidence, "agent" | "changed" | "span">): void {
  const at = Date.now();
  addEvidence(store, { goal, ...change, outcome: "chat", standing: "reported", summary: t("evidence.chat"), at });
  changeGoal(store, goal, (stored) => Object.assign(stored, { finished: false, chatted_at: at }));
  cancelLastGates(store, goal);
}

/** Whether a chat has changed the files since this attempt's checks began. */
export function isOvertaken({ chatted_at = 0 }: Goal, { landing_at = Number.POSITIVE_INFINITY }: Attempt): boolean {
  return chatted_at > landing_at;
}
