import type { ServedMessage } from "../../model/index.ts";
import { type GoalDraft, goalDraft } from "../../protocol/index.ts";
import { FAULT, FIX, makeDemoFolder } from "../demo/project.ts";
import type { ScriptedReply } from "../demo/script.ts";
import type { Workspaces } from "../workspaces.ts";

const en = {
  objective: "Demo: make every bill add up to the cent",
  todo: "Fix split.mjs so that the shares add up to the bill.",
  guess: "This demo's model is a script; the check is real. Rounding looks like the fault, so I will round down.",
  claim: "That should do it.",
  mend: "The check shows that cents are still lost. The ones left over have to be handed out.",
  done: "The cents that are left over now go one each to the first people.",
};

const zh: typeof en = {
  objective: "演示：让每张账单分毫不差",
  todo: "修改 split.mjs，让各人所付之和等于总额。",
  guess: "这个演示的模型是预设脚本，检查是真的。问题像是出在四舍五入，我改成向下取整。",
  claim: "这样应该可以了。",
  mend: "检查显示仍然少了几分钱。余下的零头必须分出去。",
  done: "余下的零头现在依次分给前面的人，每人一分。",
};

const HALF_FIXED = FAULT.replace("round", "floor");

export function demoGoal(workspaces: Workspaces, language: "en" | "zh"): GoalDraft {
  const { objective, todo } = { en, zh }[language];
  const workspace = workspaces.add(makeDemoFolder(), { demo: true }).path;
  return goalDraft.parse({ objective, workspace, todos: [{ text: todo, check: "node check.mjs" }] });
}

/** The script's next reply, if this is the demo's goal. It makes the right change only once the check has failed. */
export function nextGoalReply(messages: ServedMessage[]): ScriptedReply | undefined {
  const order = messages.findLast(({ role }) => role === "user")?.text ?? "";
  const words = [en, zh].find(({ todo }) => order.includes(todo));
  if (!words) return undefined;
  const hasFailed = order.includes("checks fail");
  if (messages.at(-1)?.role === "tool") return { text: hasFailed ? words.done : words.claim, calls: [] };

  const path = "split.mjs";
  const edit = hasFailed ? { find: HALF_FIXED, replacement: FIX } : { find: FAULT, replacement: HALF_FIXED };
  const calls = [
    { id: `read_${messages.length}`, name: "read_file", args: { path } },
    { id: `edit_${messages.length}`, name: "edit_file", args: { path, ...edit } },
  ];
  return { text: hasFailed ? words.mend : words.guess, calls };
}
