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
import { isSecretFile } from "../../policy/index.ts";
import { loadConfig } from "../../system/index.ts";
import type { Handlers } from "../handlers.ts";
import { changing } from "./changing.ts";
import type { GoalService } from "./service.ts";

export function deliveryHandlers(parts: {
  home: string;
  goals: GoalService;
}): Handlers<`goal/${"changes" | "file" | "diff" | "report" | "apply" | "undo"}`> {
  return {
    "goal/changes": async ({ goal }) => changesOf(await parts.goals.open(), goal),
    async "goal/file"(input) {
      const { legacyEncoding } = await loadConfig(parts.home);
      const file = await fileDiffOf(await parts.goals.open(), input, { legacyEncoding });
      return { ...file, secret: isSecretFile(file.path) };
    },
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
