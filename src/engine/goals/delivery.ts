import {
  applyGoal,
  changesOf,
  fileDiffOf,
  noticeUndoneTurns,
  patchOf,
  reportOn,
  statusOf,
  undoGoal,
} from "../../goals/index.ts";
import type { Handlers } from "../handlers.ts";
import { changing } from "./changing.ts";
import type { GoalService } from "./service.ts";

export function deliveryHandlers(parts: {
  goals: GoalService;
}): Handlers<`goal/${"changes" | "file" | "diff" | "report" | "apply" | "undo"}`> {
  return {
    "goal/changes": async ({ goal }) => changesOf(await parts.goals.open(), goal),
    "goal/file": async (input) => fileDiffOf(await parts.goals.open(), input),
    "goal/diff": async ({ goal }) => (await patchOf(await parts.goals.open(), goal)).toString("base64"),
    async "goal/report"({ goal, language }) {
      const goals = await parts.goals.open();
      noticeUndoneTurns(goals, goal);
      const status = statusOf(goals.store, goal, goals.supervisor.supervises(goal), Date.now());
      return { markdown: await reportOn(goals, status, language) };
    },
    "goal/apply": ({ goal, preview }) => changing(parts, goal, (goals) => applyGoal(goals, goal, preview)),
    "goal/undo": ({ goal, preview }) => changing(parts, goal, (goals) => undoGoal(goals, goal, preview)),
  };
}
