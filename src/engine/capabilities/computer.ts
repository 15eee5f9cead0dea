import type { Capabilities, Drafts } from "../../capabilities/index.ts";
import { allow, readDesktop, termsOf } from "../../capabilities/index.ts";
import type { DraftView } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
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
