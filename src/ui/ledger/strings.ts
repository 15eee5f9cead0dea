import { formatCount, plural } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";

export const tabNames = defineStrings({
  messages: { en: "Messages", zh: "消息" },
  trace: { en: "Trace", zh: "事件" },
  context: { en: "Requests", zh: "请求" },
  inbox: { en: "Inbox", zh: "收件箱" },
  tasks: { en: "Tasks", zh: "任务" },
  chart: { en: "Chart", zh: "图表" },
  meta: { en: "Meta", zh: "概要" },
});

export const purposes = defineStrings({
  messages: { en: "What was said · messages.jsonl", zh: "说过什么 · messages.jsonl" },
  trace: { en: "What was done · trace.jsonl", zh: "做过什么 · trace.jsonl" },
  context: { en: "What was sent · context.jsonl", zh: "发出了什么 · context.jsonl" },
  inbox: { en: "What waited to be said · inbox.jsonl", zh: "排队等待的输入 · inbox.jsonl" },
  tasks: { en: "How the task list changed · tasks.jsonl", zh: "任务清单的变化 · tasks.jsonl" },
  chart: { en: "Context and cost, request by request", zh: "每次请求的上下文与费用" },
  meta: { en: "About this session · meta.json", zh: "会话的概况 · meta.json" },
});

export const text = defineStrings({
  back: { en: "Back to the previous place", zh: "回到上一个位置" },
  files: { en: "Ledger files", zh: "账本文件" },
  thread: { en: "Whose ledger", zh: "查看哪份账本" },
  mainThread: { en: "Conversation", zh: "主对话" },
  empty: { en: "Nothing has been written to this ledger yet.", zh: "这份账本里还没有记录。" },
  turn: { en: "Turn", zh: "轮次" },
  characters: {
    en: (count: number) => plural(count, "character"),
    zh: (count: number) => `${formatCount(count)} 字符`,
  },
  damagedRow: { en: "Damaged line", zh: "这一行已损坏" },
  damaged: {
    en: (line: number, file: string) =>
      `Line ${formatCount(line)} of ${file} cannot be read. It keeps its number, so every other id still names the right line.`,
    zh: (line: number, file: string) =>
      `无法读取 ${file} 的第 ${formatCount(line)} 行。它仍占着行号，所以其他 id 指向的行不变。`,
  },
  missing: {
    en: (line: number, file: string) => `${file} ends before line ${formatCount(line)}.`,
    zh: (line: number, file: string) => `${file} 没有第 ${formatCount(line)} 行。`,
  },
  inspector: { en: "Inspector", zh: "详情" },
  previous: { en: "Previous record", zh: "上一条记录" },
  next: { en: "Next record", zh: "下一条记录" },
  closeInspector: { en: "Close the inspector", zh: "关闭详情" },
  openRequest: { en: "Open the request", zh: "查看请求" },
  showInConversation: { en: "Show in the conversation", zh: "在对话中查看" },
  reasoning: { en: "Reasoning", zh: "思考过程" },
  wholeOutput: { en: "The whole output, before it was clipped", zh: "截断前的完整输出" },
  rawJson: { en: "Raw JSON", zh: "原始 JSON" },
  folder: { en: "The ledgers are in this folder", zh: "账本保存在这个文件夹里" },
  showMore: {
    en: (count: number) => `Show more (${count} left)`,
    zh: (count: number) => `显示更多（还有 ${count} 条）`,
  },
});
