import type { Capabilities } from "../../control/capabilities/tools.ts";
import type { Drafts } from "../../control/computer/drafts.ts";
import { allow, readDesktop, termsOf } from "../../control/computer/terms.ts";
import type { DraftView } from "../../protocol/computer.ts";
import { Failure } from "../../protocol/failure.ts";
import { t } from "../../protocol/text.ts";
import { changing } from "../goals/changing.ts";
import type { GoalService } from "../goals/service.ts";
import type { Handlers } from "../handlers.ts";
import { sessionId } from "../sessions/catalog.ts";

export function computerHandlers(parts: { goals: GoalService }, capabilities: Capabilities): Handlers<"computer/"> {
  const { drafts } = capabilities;

  return {
    "computer/windows": async () => (await readDesktop(capabilities)).windows,
    "computer/terms": async ({ goal, ...scope }) => termsOf(capabilities, await parts.goals.open(), goal, scope),
    "computer/allow": ({ goal, consent, ...scope }) =>
      changing(parts, goal, (goals) => allow(goals, goal, scope, consent)),
    "computer/drafts": () => draftViews(drafts),
    async "computer/take_over"({ goal }) {
      const draft = drafts.ofGoal(goal);
      if (!draft) throw new Failure("not_found", t("computer.no_window"));
      await draft.handOver("taken_over");
    },
  };
}

export function draftViews(drafts: Drafts): DraftView[] {
  return drafts.all().map((draft) => {
    const { workspace, handle, ...view } = draft.view();
    return { ...view, session: handle && sessionId(workspace, handle) };
  });
}
