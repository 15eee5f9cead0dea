import { formatCount } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  capture: { en: "Listen to", zh: "听取范围" },
  captureHint: { en: "Only from the owner and the people you list.", zh: "只听取所有者和你列出的人。" },
  ingress: { en: "Hand messages over", zh: "何时交给智能体" },
  fallback: { en: "If that is not possible", zh: "无法插话时" },
  fallbackHint: { en: "The agent has no session, or cannot be steered.", zh: "智能体没有可用的会话，或不支持插话。" },
  reply: { en: "Answer", zh: "回复方式" },
  replyHint: { en: "Everyone there can read the answers.", zh: "那里的所有人都能看到回复。" },
  mirror: { en: "Chat to answer in", zh: "回复到哪个聊天" },
  chooseMirror: { en: "Choose a chat that the bot is in.", zh: "请选择机器人所在的一个聊天。" },
  progress: { en: "Progress", zh: "进展" },
  progressHint: { en: "Posted to the chat without being asked.", zh: "主动发到聊天里。" },
  on: { en: "Each finished todo", zh: "每完成一项待办" },
  off: { en: "None", zh: "不发送" },
  limits: { en: "Limits", zh: "上限" },
  upTo: {
    en: (highest: number) => `Give a whole number from 1 to ${formatCount(highest)}.`,
    zh: (highest: number) => `请填 1 到 ${formatCount(highest)} 之间的整数。`,
  },
  people: { en: "People besides the owner", zh: "所有者以外的人" },
  peopleHint: {
    en: "Whoever may command instructs an agent that runs commands on this computer. Whoever may approve decides on its cards. People who wrote and were not heard appear here.",
    zh: "可下指令的人，能指挥在这台电脑上执行命令的智能体；可审批的人，能在卡片上做决定。发过消息但未被听取的人会出现在这里。",
  },
  speakers: { en: "May command", zh: "可下指令" },
  approvers: { en: "May approve", zh: "可审批" },
  personId: { en: "Someone's open ID (ou_…)", zh: "对方的 open ID（ou_…）" },
  addPerson: { en: "Add", zh: "添加" },
});

export const limits = defineStrings({
  queue_limit: { en: "Messages in the queue", zh: "排队条数上限" },
  queue_minutes: { en: "Minutes that one may wait", zh: "最长等待分钟数" },
  daily_limit: { en: "Messages in 24 hours", zh: "24 小时内的条数上限" },
});

export const limitHints = defineStrings({
  queue_limit: { en: "One that finds the queue full is set aside.", zh: "队列已满时，新消息会被搁置。" },
  queue_minutes: {
    en: "One that the agent has not taken by then is set aside.",
    zh: "智能体届时仍未接手的消息会被搁置。",
  },
  daily_limit: {
    en: "Longhaul cannot count what an attached agent spends. Further messages are set aside.",
    zh: "Longhaul 无法统计挂接智能体的花费，超出的消息会被搁置。",
  },
});

export const captures = defineStrings({
  mentions: { en: "Mentions and replies", zh: "@ 或回复机器人" },
  configured_chat_all: { en: "Everything", zh: "全部消息" },
});

export const ingresses = defineStrings({
  live_steering: { en: "At once", zh: "立即插话" },
  session_queue: { en: "After its current turn", zh: "本轮结束后" },
  async_inbox: { en: "Between attempts", zh: "两次尝试之间" },
});

export const ingressHints = defineStrings({
  live_steering: { en: "It joins the running turn, or starts one.", zh: "加入正在运行的一轮，或开始新的一轮。" },
  session_queue: { en: "It queues, in order with what you type here.", zh: "和你在这里输入的消息一起按顺序排队。" },
  async_inbox: {
    en: "It waits in an inbox, and may become a todo.",
    zh: "在收件箱里等到目标运行时处理，可能变成待办。",
  },
});

export const fallbacks = defineStrings({
  none: { en: "Set it aside", zh: "搁置这条消息" },
  session_queue: { en: "Queue it for a turn", zh: "排队等下一轮" },
  async_inbox: { en: "Put it in the inbox", zh: "放进收件箱" },
});

export const replies = defineStrings({
  source_thread: { en: "As a reply", zh: "直接回复" },
  topic_reply: { en: "In a thread", zh: "在话题中回复" },
  configured_mirror: { en: "In another chat", zh: "发到另一个聊天" },
  none: { en: "Not at all", zh: "不回复" },
});
