import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  nothingTitle: { en: "Nothing needs you", zh: "没有等你处理的事" },
  nothing: {
    en: "Approvals, questions and reviews from every session and goal gather here.",
    zh: "所有会话和目标的审批、提问与验收都会汇集到这里。",
  },
  wait: { en: "Wait", zh: "稍后再说" },
  addStep: { en: "Add a step", zh: "添加步骤" },
  afterSteps: {
    en: (steps: number[]) => `After ${steps.join(", ")}`,
    zh: (steps: number[]) => `在第 ${steps.join("、")} 步之后`,
  },
  check: { en: "Check: ", zh: "检查：" },
  proposedCheck: { en: "Proposed check, accepted with the plan: ", zh: "提议的检查，将随计划一并接受：" },
  answer: { en: "Your answer", zh: "你的回答" },
  note: { en: "Note for the agent", zh: "给智能体的留言" },
  onlyReported: { en: "The agent's own word. No check has verified it.", zh: "以下是智能体的自述，未经检查验证。" },
  adopts: {
    en: "Accepting adopts these changes to what decides the check:",
    zh: "验收即表示采纳这些能左右检查结果的改动：",
  },
  outcomeWhy: {
    en: "No answer confirmed this call, and it was not repeated. Look for yourself, then say.",
    zh: "这次调用没有得到确认，也没有被重复执行。请亲自查看后再回答。",
  },
  spent: {
    en: (limit: string, used: string, most: string, raised: string) =>
      `${limit}: ${used} used of ${most}. Going on raises it to ${raised}.`,
    zh: (limit: string, used: string, most: string, raised: string) =>
      `${limit}：已用 ${used}，上限 ${most}。继续的话，上限会提高到 ${raised}。`,
  },
});

export const titles = defineStrings({
  question: { en: "The agent asks", zh: "智能体有一个问题" },
  plan: { en: "Start on this plan?", zh: "按这个计划开始？" },
  approval: { en: "This goes beyond the grant", zh: "这超出了授权范围" },
  scope: { en: "Widen the write scope?", zh: "扩大写入范围？" },
  protect: { en: "Lift the protection?", zh: "解除保护？" },
  network: { en: "Allow this host?", zh: "允许访问这个主机？" },
  review: { en: "Review this work", zh: "请验收这项工作" },
  stuck: { en: "It keeps failing", zh: "反复失败" },
  check: { en: "The check cannot run", zh: "检查无法运行" },
  fault: { en: "The goal cannot go on", zh: "目标无法继续" },
  budget: { en: "The budget is used up", zh: "预算已用完" },
  outcome: { en: "Did this take effect?", zh: "这项操作生效了吗？" },
  delivery: { en: "Write the work to your folder?", zh: "把成果写入你的文件夹？" },
  handover: { en: "The window is yours", zh: "窗口已交还给你" },
});

const TRY_AGAIN = { en: "Try again", zh: "重试" };
const STOP = { en: "Stop the goal", zh: "停止目标" };
const DENY = { en: "Deny", zh: "拒绝" };

export const approveLabels = defineStrings({
  question: { en: "Answer", zh: "回答" },
  plan: { en: "Start the work", zh: "开始工作" },
  approval: { en: "Allow once", zh: "允许一次" },
  scope: { en: "Widen", zh: "扩大" },
  protect: { en: "Lift it", zh: "解除" },
  network: { en: "Allow", zh: "允许" },
  review: { en: "Accept", zh: "验收通过" },
  stuck: TRY_AGAIN,
  check: TRY_AGAIN,
  fault: TRY_AGAIN,
  budget: { en: "Raise the budget", zh: "提高预算" },
  outcome: { en: "It did", zh: "已生效" },
  delivery: { en: "Apply", zh: "应用" },
  handover: { en: "Let the agent go on", zh: "让智能体继续" },
});

export const denyLabels = defineStrings({
  protect: { en: "Keep it", zh: "保持保护" },
  question: { en: "Decline", zh: "不回答" },
  plan: { en: "Plan again", zh: "重新规划" },
  approval: DENY,
  scope: DENY,
  network: DENY,
  review: { en: "Send back", zh: "退回" },
  stuck: STOP,
  check: STOP,
  fault: STOP,
  budget: STOP,
  outcome: { en: "It did not", zh: "未生效" },
  delivery: { en: "Keep apart", zh: "单独保留" },
  handover: STOP,
});
