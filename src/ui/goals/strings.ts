import { formatCount } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  goals: { en: "Goals", zh: "目标" },
  newGoal: { en: "New goal", zh: "新建目标" },
  fromSession: { en: "Make a goal of its tasks", zh: "把任务清单转为目标" },
  noGoalsTitle: { en: "Done when a check says so", zh: "检查通过，才算完成" },
  noGoals: {
    en: "Say what you want and how to check it. Come back to verified work, or to one clear question.",
    zh: "说明要做什么、如何检查。回来时，等着你的是经过验证的成果，或一个明确的问题。",
  },
  demo: { en: "Try a demo goal", zh: "试试示例目标" },
  progress: {
    en: (done: number, total: number) => `${formatCount(done)} of ${formatCount(total)} done`,
    zh: (done: number, total: number) => `已完成 ${formatCount(done)} / ${formatCount(total)}`,
  },
  start: { en: "Start", zh: "启动" },
  resume: { en: "Resume", zh: "继续" },
  stop: { en: "Stop", zh: "停止" },
  actions: { en: "Actions for this goal", zh: "目标操作" },
  grant: { en: "Standing grant", zh: "长期授权" },
  changeBudget: { en: "Change the budget and quota", zh: "调整预算与配额" },
  changeObjective: { en: "Change the objective", zh: "修改目标的描述" },
  folder: { en: "Folder", zh: "文件夹" },
  changeTests: { en: "Which files are tests", zh: "哪些文件算测试" },
  changeCheck: { en: "Change the goal's check", zh: "修改目标的检查" },
  delete: { en: "Delete", zh: "删除" },
  deleteTitle: { en: "Delete this goal?", zh: "删除这个目标？" },
  deleteBody: {
    en: "It stops, and its todos and evidence are removed for good. Your files and sessions stay.",
    zh: "目标会停止，其待办和证据将被永久删除。你的文件和会话不受影响。",
  },
  summary: { en: "Next action, budget and quota", zh: "下一步、预算与配额" },
  atWork: {
    en: (count: number) => `${formatCount(count)} agents work at once, each in its own copy.`,
    zh: (count: number) => `${formatCount(count)} 个智能体正在各自的副本里同时工作。`,
  },
  goalCheck: { en: "Goal's check", zh: "目标的检查" },
  attempts: { en: "Attempts", zh: "尝试次数" },
  cost: { en: (money: string) => `Cost so far: ${money}`, zh: (money: string) => `已花费 ${money}` },
  tokens: { en: "Tokens", zh: "Token" },
  minutes: { en: "Minutes", zh: "分钟" },
  quota: {
    en: (hours: number) => `Quota, ${formatCount(hours)} h`,
    zh: (hours: number) => `${formatCount(hours)} 小时配额`,
  },
  budgetHint: { en: "Budget: every attempt is charged.", zh: "预算：每次尝试都会计入。" },
  quotaHint: { en: "Quota: only accepted attempts count.", zh: "配额：只计入被接受的尝试。" },
  conversation: { en: "Conversation", zh: "对话" },
  agents: { en: "Agents", zh: "智能体" },
  rebind: { en: "Change the runtime or model", zh: "更换运行时或模型" },
  openSession: { en: "Open as a session", zh: "作为会话打开" },
  noConversation: { en: "The agent's conversation shows here once it starts.", zh: "智能体启动后，对话会显示在这里。" },
  more: {
    en: (count: number) => `Show ${formatCount(count)} more`,
    zh: (count: number) => `再显示 ${formatCount(count)} 项`,
  },
});
