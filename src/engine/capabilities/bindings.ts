import type { Capabilities } from "../../capabilities/index.ts";
import { bind, bindingViews, setBinding } from "../../capabilities/index.ts";
import { goalOf, receiptView } from "../../goals/index.ts";
import { CONTENT_OPS, Failure, t } from "../../protocol/index.ts";
import { changing } from "../goals/changing.ts";
import type { GoalService } from "../goals/service.ts";
import type { Handlers } from "../handlers.ts";

export function bindingHandlers(
  parts: { goals: GoalService },
  capabilities: Capabilities,
): Handlers<`capability/${"bind" | "unbind" | "receipt"}`> {
  const { open } = parts.goals;

  return {
    "capability/bindings": async ({ goal }) => bindingViews(await open(), goal),
    "capability/bind": (input) => changing(parts, input.goal, (goals) => bind(goals, input)),
    "capability/unbind": ({ goal, capability }) =>
      changing(parts, goal, async ({ store }) => {
        if (!goalOf(store, goal).bindings?.some((binding) => binding.capability === capability)) {
          throw new Failure("not_found", t("extension.not_bound", { capability }));
        }
        setBinding(store, goal, capability);
        if (capability === CONTENT_OPS) await capabilities.drafts.ofGoal(goal)?.revoke();
      }),
    async "capability/receipts"({ goal }) {
      const { store } = await open();
      return store.receipts.all("goal = ? ORDER BY rowid", goalOf(store, goal).id).map(receiptView);
    },
    async "capability/receipt_detail"({ goal, receipt }) {
      const found = (await open()).store.receipts.first("goal = ? AND id = ?", goal, receipt);
      if (!found) throw new Failure("not_found", t("extension.no_receipt", { receipt }));
      return found.detail;
    },
  };
}
