import { formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  chatLead: {
    en: "Messages from this chat join the same conversation as yours. Approvals and questions go there as cards.",
    zh: "这个聊天里的消息会进入你正在用的同一段对话，审批和提问会以卡片发到那里。",
  },
  commentsLead: {
    en: "Each comment that is heard becomes a todo, a decision for you, or a recorded refusal. So do older ones that are unsolved. Those that are not heard are listed here.",
    zh: "被听取的每条评论会变成待办、等你决定的事项，或一条拒绝记录。尚未解决的旧评论也会处理。未被听取的评论会列在这里。",
  },
  chatHint: { en: "Add the bot to a group, and it appears here.", zh: "把机器人加入群聊后，群会出现在这里。" },
  listAgain: { en: "List the chats again", zh: "刷新聊天列表" },
  pairedChat: { en: "The chat where you paired", zh: "配对时的聊天" },
  byId: { en: "Another chat, or one thread…", zh: "其他聊天或某个话题…" },
  chatId: { en: "Chat ID", zh: "聊天 ID" },
  topic: { en: "Thread (optional)", zh: "话题（可选）" },
  topicHint: {
    en: "The ID of its first message. Agents can share a group if each takes one thread.",
    zh: "话题首条消息的 ID。每个智能体各用一个话题，就能共用一个群。",
  },
  attach: { en: "Attach", zh: "连接" },
  ownerOnly: { en: "Only the owner is heard until you list others.", zh: "在你列出其他人之前，只听取所有者。" },
  anotherDocument: { en: "Listen to another document", zh: "监听另一篇文档" },
  reconnect: { en: "Reconnect", zh: "重新连接" },
  detach: { en: "Detach", zh: "解除连接" },
  detachTitle: { en: (name: string) => `Detach from ${name}?`, zh: (name: string) => `解除与“${name}”的连接？` },
  detachWarning: { en: "The goal and its conversation stay as they are.", zh: "目标和对话都不受影响。" },
  discards: {
    en: (count: number) => `This deletes ${plural(count, "unsettled message")}.`,
    zh: (count: number) => `${formatCount(count)} 条未处理完的消息会被删除。`,
  },
  replaced: {
    en: "The agent has a new session. Nothing is steered or queued into it until you rebind.",
    zh: "智能体换了新会话。重新绑定之前，消息不会插话或排队进入新会话。",
  },
  rebindKeeping: { en: "Rebind, and deliver the queue", zh: "重新绑定，并送达排队的消息" },
  rebindWithout: { en: "Rebind, and set it aside", zh: "重新绑定，并搁置它们" },
  lastEvent: { en: (at: string) => `Last message ${at}`, zh: (at: string) => `最近消息 ${at}` },
  noEvent: { en: "No message yet", zh: "还没有消息" },
  caughtUp: { en: (at: string) => `Caught up ${at}`, zh: (at: string) => `补收于 ${at}` },
  noHistory: {
    en: "Messages sent while Longhaul is off are lost. The App page has the permission that mends this.",
    zh: "Longhaul 关闭期间的消息会丢失。可在“应用”页开通补收权限。",
  },
  notTakenIn: { en: (counts: string) => `Not taken in: ${counts}`, zh: (counts: string) => `未接收：${counts}` },
  pending: { en: "Pending", zh: "待处理" },
  dead: { en: "Set aside", zh: "已搁置" },
  passed_over: { en: "Passed over", zh: "未听取的评论" },
  widen: {
    en: "These come in once you listen to everything, or let their authors command, below.",
    zh: "在下方改为听取全部消息，或允许作者下指令后，这些评论就会被接收。",
  },
  oldestOf: {
    en: (shown: number, all: number) => `The oldest ${shown} of ${formatCount(all)}`,
    zh: (shown: number, all: number) => `共 ${formatCount(all)} 条，显示最早的 ${shown} 条`,
  },
  retry: { en: "Retry", zh: "重试" },
  discard: { en: "Discard", zh: "丢弃" },
  takeBack: { en: "Take back", zh: "撤回" },
  tooLate: { en: "The agent already has this message.", zh: "智能体已经收到这条消息。" },
});

export const stages = defineStrings({
  captured: { en: "Waiting", zh: "等待中" },
  processing: { en: "In the agent's session", zh: "已进入会话" },
  decided: { en: "Answered", zh: "已作答" },
  effected: { en: "Sending the answer", zh: "正在发送回复" },
  replied: { en: "Confirming the answer", zh: "正在确认回复" },
  acked: { en: "Done", zh: "已完成" },
});

export const deadReasons = defineStrings({
  session_unavailable: { en: "No session could take it", zh: "没有可接收的会话" },
  session_replaced: { en: "The session was replaced", zh: "会话已被替换" },
  cannot_steer: { en: "This agent cannot be steered", zh: "这个智能体不支持插话" },
  goal_finished: { en: "The goal was finished", zh: "目标已完成" },
  budget_spent: { en: "The goal's tokens were used up", zh: "目标的 token 预算已用完" },
  daily_limit: { en: "The daily limit was reached", zh: "已达每日上限" },
  queue_full: { en: "The queue was full", zh: "队列已满" },
  expired: { en: "It waited too long", zh: "等待超时" },
  cancelled: { en: "Taken back", zh: "已撤回" },
  turn_failed: { en: "The agent's turn failed", zh: "智能体这一轮失败了" },
  turn_stopped: { en: "The agent was stopped", zh: "智能体被停止了" },
  undecided: { en: "The agent made no decision", zh: "智能体没有做出决定" },
  reply_failed: { en: "Lark refused the answer", zh: "飞书拒收了回复" },
  readback_mismatch: { en: "The answer could not be confirmed", zh: "无法确认回复已送达" },
});

export const rejections = defineStrings({
  not_addressed: { en: "not for the bot", zh: "未 @ 机器人" },
  topic_mismatch: { en: "in another thread", zh: "属于其他话题" },
  author_not_listed: { en: "sender not listed", zh: "发送者未列入" },
  not_a_person: { en: "from a bot", zh: "来自机器人" },
  unsupported_type: { en: "not text", zh: "不是文字" },
  solved: { en: "already solved", zh: "评论已解决" },
  duplicate: { en: "duplicate", zh: "重复" },
  pairing: { en: "pairing code", zh: "配对码" },
  no_route: { en: "no agent attached there", zh: "没有连接的智能体" },
  wrong_app: { en: "for another app", zh: "属于其他应用" },
  malformed: { en: "unreadable", zh: "无法解析" },
  not_an_approver: { en: "pressed without the right", zh: "无权审批" },
});
