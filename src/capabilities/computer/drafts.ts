import { admit, isAttemptOpen, type Store } from "../../goals/index.ts";
import type { DraftScope } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";
import type { BindingUse } from "../bindings.ts";
import type { Providers } from "../providers.ts";
import { type Draft, startDraft } from "./draft.ts";
import { refuseIfApiExists } from "./terms.ts";

/** The drafts in progress. An attempt has one at most, from its first call until its turn ends. */
export type Drafts = {
  of(use: BindingUse): Promise<Draft>;
  ofGoal(goal: string): Draft | undefined;
  all(): Draft[];
};

export function createDrafts(providers: Providers, onChange: () => void): Drafts {
  const byGoal = new Map<string, Draft>();
  const all = (): Draft[] => [...byGoal.values()].filter((draft) => !draft.isOver());

  return {
    all,
    ofGoal: (goal) => all().find((draft) => draft === byGoal.get(goal)),
    async of(use) {
      const { context, goal, agent, binding } = use;
      const scope = binding.draft as DraftScope;
      await refuseIfApiExists(context, goal, scope.application);
      const attempt = admit(context.store, goal, agent);
      const begun = byGoal.get(goal);
      if (begun?.attempt === attempt.key && !begun.isOver()) return begun;
      if (begun?.attempt === attempt.key) throw new Failure("refused", "The user has turned computer use off.");

      // Nothing is awaited between finding the window free and recording that it is taken.
      const target = sha256(JSON.stringify([scope.application, scope.window]));
      const isFree = !isHeld(context.store, target, goal, attempt.todo);
      const draft = startDraft({ use, scope, attempt, target: isFree ? target : undefined, providers, onChange });
      byGoal.set(goal, draft);
      onChange();
      if (!isFree) await draft.handOver("busy");
      return draft;
    },
  };
}

/** The last todo to use a window keeps it while it works, and while it waits for the person. */
function isHeld(store: Store, target: string, goal: string, todo: string): boolean {
  const last = store.receipts.first("target = ? ORDER BY rowid DESC", target);
  if (!last || (last.goal === goal && last.todo === todo)) return false;
  const waits = store.gates.first("state = 'open' AND goal = ? AND todo = ?", last.goal, last.todo);
  return waits !== undefined || isAttemptOpen(store, last.key);
}
