import { NOTICE_WORDS } from "../../protocol/index.ts";
import { formatDuration, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const text = defineStrings({
  unused: { en: "New session", zh: "新会话" },
  untitled: { en: "Untitled", zh: "未命名" },
  rename: { en: "Rename", zh: "重命名" },
  title: { en: "Title", zh: "标题" },
  delete: { en: "Delete", zh: "删除" },
  actions: { en: (title: string) => `Actions for ${title}`, zh: (title: string) => `“${title}”的操作` },
  deleteTitle: { en: "Delete this session?", zh: "删除这个会话？" },
  deleteBody: {
    en: (title: string) => `“${title}” is stopped and its ledgers are removed for good. Your files stay as they are.`,
    zh: (title: string) => `“${title}”会被停止，它的账本会被永久删除。你的文件保持不变。`,
  },
  deleteAgents: {
    en: (goal: string) =>
      `An agent of the goal “${goal}” works in it. That goal will wait until you give the agent a new session.`,
    zh: (goal: string) => `目标“${goal}”的智能体正在使用它。删除后，该目标会等到你为智能体开始新会话才继续。`,
  },
  readOnly: {
    en: "This session was made elsewhere, so it is read-only. Its history would steer the model: adopt it only if you trust where it came from.",
    zh: "这个会话来自别处，目前是只读的。它的历史会影响模型的行为，请只在信任其来源时接管。",
  },
  adopt: { en: "Adopt", zh: "接管" },
  dismiss: { en: "Dismiss", zh: "知道了" },
  damaged: {
    en: (count: number) => `${plural(count, "damaged record")} could not be read. The rest is intact.`,
    zh: (count: number) => `有 ${count} 条记录已损坏，无法读取。其余记录完好。`,
  },
  needsYou: { en: "Waiting for you", zh: "等你处理" },
  working: { en: "Working", zh: "进行中" },
  thinking: { en: "Thinking", zh: "思考中" },
  writing: { en: "Writing", zh: "回答中" },
  running: { en: "Running tools", zh: "正在运行工具" },
  waiting: { en: "Waiting for a free slot", zh: "排队等待中" },
  unread: { en: "Has a new result", zh: "有新结果" },
  busy: { en: "Running in another process", zh: "正在另一个进程中运行" },
  behind: {
    en: (count: number) => `Queued behind ${plural(count, "session")}`,
    zh: (count: number) => `排队中，前面有 ${count} 个会话`,
  },
  rateLimited: { en: "Rate limited", zh: "被限流" },
  reconnecting: { en: "Reconnecting", zh: "正在重新连接" },
  retrying: { en: "Trying again", zh: "正在重试" },
  retry: {
    en: (attempt: number, ms: number) => `Retry ${attempt} in ${formatDuration(ms)}.`,
    zh: (attempt: number, ms: number) => `${formatDuration(ms)}后第 ${attempt} 次重试。`,
  },
  silent: { en: "Waiting for the service", zh: "正在等待服务" },
  silentFor: {
    en: (ms: number) => `Nothing has come from the model for ${formatDuration(ms)}.`,
    zh: (ms: number) => `模型没有动静，已等待 ${formatDuration(ms)}。`,
  },
  silentWhy: {
    en: "It may be working without a word, or the service may be stuck.",
    zh: "它可能仍在处理，也可能是服务卡住了。",
  },
  retryNow: { en: "Try again now", zh: "立即重试" },
  halted: { en: "Halted before it finished", zh: "还没完成就停下了" },
  unsent: { en: "A message has not reached the model.", zh: "有一条消息还没发给模型。" },
  needsApproval: NOTICE_WORDS.approval,
  hasQuestion: NOTICE_WORDS.question,
  turnEnded: { en: "The turn has ended.", zh: "这一轮已结束。" },
});
