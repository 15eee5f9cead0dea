import type { FailureCode, GoalState, GoalSummary, Worded } from "../../protocol/index.ts";
import { acpName, isAcp, paramsOf, type RuntimeKind } from "../../protocol/index.ts";
import { failureSentence, localized } from "../i18n/codes.ts";
import { formatDateTime } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const states = defineStrings({
  ready: { en: "Ready", zh: "就绪" },
  running: { en: "Working", zh: "进行中" },
  waiting: { en: "Waiting", zh: "等待中" },
  needs_you: { en: "Needs you", zh: "等你处理" },
  stopped: { en: "Stopped", zh: "已停止" },
  finished: { en: "Finished", zh: "已完成" },
  undone: { en: "Undone", zh: "已撤销" },
});

export const standings = defineStrings({
  verified: { en: "Verified by a check", zh: "已由检查验证" },
  reviewed: { en: "Accepted by you", zh: "已由你验收" },
  reported: { en: "Reported, not verified", zh: "仅为自述，未经验证" },
  failed: { en: "Failed", zh: "失败" },
});

export const lifecycles = defineStrings({
  unbound: { en: "Not started", zh: "未启动" },
  ready: { en: "Idle", zh: "空闲" },
  running: { en: "Running", zh: "运行中" },
  interrupted: { en: "Interrupted", zh: "已中断" },
  stale: { en: "Host lost", zh: "宿主已失联" },
  terminal: { en: "Finished", zh: "已结束" },
});

const runtimes = defineStrings({
  builtin: { en: "Built-in", zh: "内置" },
  pi: { en: "Pi", zh: "Pi" },
  dsh: { en: "dsh", zh: "dsh" },
});

export function runtimeName(kind: RuntimeKind): string {
  return isAcp(kind) ? `${acpName(kind)} (ACP)` : runtimes[kind];
}

const nextSteps = defineStrings({
  plan: { en: "The agent looks around and makes a plan.", zh: "智能体先了解情况，再制定计划。" },
  work: { en: "The agent works on a todo, and then it is checked.", zh: "智能体处理一项待办，随后接受检查。" },
  replan: {
    en: "A todo keeps failing, so the agent plans another route.",
    zh: "有一项待办反复失败，智能体将另寻办法。",
  },
  verify: { en: "The last checks run, and then the work is delivered.", zh: "运行最后的检查，然后交付成果。" },
  poll: { en: "A monitor's check runs.", zh: "运行一项监控的检查。" },
  resume: { en: "An attempt is under way.", zh: "正在进行一次尝试。" },
  finished: {
    en: "Nothing is left. Every todo is verified or accepted.",
    zh: "全部完成，每项待办都已通过验证或验收。",
  },
  stopped: { en: "Nothing runs until you start it.", zh: "在你启动之前，不会运行任何工作。" },
  gate: { en: "It waits for your answer, which costs nothing.", zh: "正在等你答复，等待不产生费用。" },
  budget: { en: "The budget is used up. Raise it to go on.", zh: "预算已用完，提高预算后才能继续。" },
  provider_pause: { en: "The model's service has reached a limit.", zh: "模型服务已达到限额。" },
  reply_due: { en: "A message from Lark is answered first.", zh: "先回复来自飞书的消息。" },
  throttled: { en: "The quota for this period is used up.", zh: "本周期的配额已用完。" },
  attached: { en: "It waits for the attached agent to ask for its todo.", zh: "等待挂接的智能体来领取待办。" },
  monitor: { en: "Only monitors are left.", zh: "只剩下监控。" },
});

const text = defineStrings({
  wakes: {
    en: (why: string, at: number) => `${why} It goes on by itself on ${formatDateTime(at)}.`,
    zh: (why: string, at: number) => `${why}将于 ${formatDateTime(at)} 自动继续。`,
  },
  undone: { en: "You took its work out of your folder.", zh: "你已从文件夹里撤销了它的成果。" },
  partly: { en: "Partly undone", zh: "部分已撤销" },
  partlyWhy: {
    en: "You undid some of its work. Resume it to check and mend what is left.",
    zh: "你撤销了它的部分成果。继续运行，就会检查并修补剩下的部分。",
  },
  notStarted: { en: "Not started", zh: "未启动" },
});

/** A goal that is at rest with its work taken back must not look finished. */
export function shownState({ state, delivery }: GoalSummary): GoalState | "undone" {
  return delivery?.state === "undone" && (state === "finished" || state === "stopped") ? "undone" : state;
}

export function nextStepOf(goal: GoalSummary): string {
  const { next } = goal;
  const state = shownState(goal);
  if (state === "undone") return goal.delivery?.turns === "some" ? text.partlyWhy : text.undone;
  if (state === "ready") return nextSteps.stopped;
  if (next.run) return nextSteps[next.action];
  return next.wake_at ? text.wakes(nextSteps[next.hold], next.wake_at) : nextSteps[next.hold];
}

export function stateWords(goal: GoalSummary): string {
  if (goal.delivery?.turns === "some") return text.partly;
  return goal.state === "ready" && goal.attempts === 0 ? text.notStarted : states[shownState(goal)];
}

/** A fault's code is for scripts. The window says what it means. */
export function withoutCode(words: Worded): string {
  const { code } = paramsOf(words.i18n, "gate.fault") ?? paramsOf(words.i18n, "evidence.runtime_failed") ?? {};
  return (code && failureSentence(code as FailureCode)) || localized(words);
}
