import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const kinds = defineStrings({
  system: { en: "System", zh: "系统" },
  user: { en: "Input", zh: "输入" },
  assistant: { en: "Model", zh: "模型" },
  tool: { en: "Result", zh: "工具结果" },
  failed: { en: "Failed", zh: "失败" },
  start: { en: "Start", zh: "开始" },
  input: { en: "Input", zh: "输入" },
  request: { en: "Request", zh: "请求" },
  reply: { en: "Reply", zh: "回复" },
  permission: { en: "Approval", zh: "确认" },
  mode: { en: "Mode", zh: "模式" },
  lane: { en: "Works in", zh: "工作位置" },
  choice: { en: "Model choice", zh: "模型选择" },
  call: { en: "Tool call", zh: "工具调用" },
  step: { en: "Step", zh: "步骤" },
  end: { en: "End", zh: "结束" },
  tasks: { en: "Tasks", zh: "任务" },
  enqueue: { en: "Queued", zh: "入队" },
  claim: { en: "Taken", zh: "领取" },
  consumed: { en: "Delivered", zh: "已投递" },
  status: { en: "At the host", zh: "宿主状态" },
  cancel: { en: "Cancelled", zh: "已撤回" },
});

export const authors = defineStrings({
  person: { en: "You", zh: "你" },
  parent: { en: "Parent", zh: "父会话" },
  subagent: { en: "Subagent", zh: "子代理" },
  longhaul: { en: "Longhaul", zh: "Longhaul" },
});

export const decisions = defineStrings({
  allowed: { en: "You allowed it", zh: "你允许了" },
  covered: { en: "Covered by the mode or an earlier approval", zh: "已由当前模式或之前的允许放行" },
  rule: { en: "Allowed by a rule", zh: "已由规则允许" },
  deferred: { en: "Beyond the goal's grant, and put to you", zh: "超出目标的授权，已交给你决定" },
  planning: { en: "Refused in plan mode", zh: "计划模式下已拒绝" },
  denied: { en: "You denied it", zh: "你拒绝了" },
  unattended: { en: "Refused, with nobody to ask", zh: "无人可问，已拒绝" },
  blocked: { en: "Blocked as dangerous", zh: "有危险，已拦截" },
});

export const taskStates = defineStrings({
  pending: { en: "to do", zh: "待做" },
  in_progress: { en: "in progress", zh: "进行中" },
  done: { en: "done", zh: "已完成" },
  deleted: { en: "deleted", zh: "已删除" },
});

export const endings = defineStrings({
  completed: { en: "Completed", zh: "已完成" },
  stopped: { en: "Stopped", zh: "已停止" },
  crashed: { en: "Cut short by a restart", zh: "因重启而中断" },
  max_steps: { en: "Reached the step limit", zh: "达到步数上限" },
  loop: { en: "Kept repeating itself", zh: "陷入重复" },
  paused: { en: "Paused", zh: "已暂停" },
  failed: { en: "Failed", zh: "失败" },
});

export const gists = defineStrings({
  inCopy: { en: "a copy", zh: "副本" },
  inFolder: { en: "the folder", zh: "文件夹" },
  taken: { en: (id: string) => `Took ${id} from the inbox`, zh: (id: string) => `从收件箱取出 ${id}` },
  step: { en: (id: string) => `The calls of ${id}`, zh: (id: string) => `${id} 的工具调用` },
  tokens: {
    en: (input: number, cached: number, output: number) =>
      `${plural(input, "token")} in (${formatCount(cached)} cached), ${formatCount(output)} out`,
    zh: (input: number, cached: number, output: number) =>
      `输入 ${formatCount(input)} token（缓存 ${formatCount(cached)}），输出 ${formatCount(output)}`,
  },
  again: { en: "The same again", zh: "原样重发" },
  added: { en: (count: number) => `+${plural(count, "message")}`, zh: (count: number) => `新增 ${count} 条消息` },
  whole: { en: (count: number) => plural(count, "message"), zh: (count: number) => `${count} 条消息` },
  cut: { en: "History cut back", zh: "裁剪了历史" },
});
