import { defineTexts } from "./define.ts";

export const ATTACHED_TEXTS = defineTexts(() => ({
  "attached.needs_session": {
    en: '"{agent}" works in another program. Attach a session to it, or rebind it.',
    zh: "“{agent}”在另一个程序里工作。请给它挂接一个会话，或重新绑定。",
  },
  "attached.detach_first": { en: '"{agent}" is attached. Detach it first.', zh: "“{agent}”已挂接。请先解除挂接。" },
  "attached.queue_only": {
    en: "This host offers only a queue, and cannot {action}.",
    zh: "这个宿主只支持排队，无法{action}。",
  },
  "attached.not_connected": {
    en: "The host is not connected, so it cannot {action}.",
    zh: "宿主没有连接，无法{action}。",
  },
  "attached.steer": { en: "be steered. Queue the message instead", zh: "插话，请改为排队发送" },
  "attached.interrupt": { en: "be interrupted from here", zh: "从这里中断" },
  "attached.thread_taken": {
    en: "That thread is already attached to an agent. Detach it first.",
    zh: "那个对话已经挂接到一个智能体。请先解除挂接。",
  },
  "attached.thread_elsewhere": {
    en: "That thread works in another folder than the goal's workspace.",
    zh: "那个对话所在的文件夹不是目标的工作区。",
  },
  "attached.thread_empty": {
    en: "That thread has had no turn yet. Send it one message in Codex first.",
    zh: "那个对话还是空的，请先在 Codex 里给它发一条消息。",
  },
  "attached.not_found": {
    en: 'Nothing is attached as "{id}". List them with: longhaul attach list',
    zh: "没有名为“{id}”的挂接。",
  },
  "attached.thread_not_found": {
    en: "No running Codex has that thread open. Look for threads again.",
    zh: "没有正在运行的 Codex 打开着那个对话，请重新查找。",
  },
  "attached.session_taken": { en: "That session is attached to another agent.", zh: "那个会话已挂接到另一个智能体。" },
  "attached.unanswered": {
    en: "{count} message(s) were never answered. Dead-letter them to detach.",
    zh: "还有 {count} 条消息没有得到回复。把它们转为死信之后才能解除挂接。",
  },
  "attached.thread_moved": {
    en: "The thread no longer works in the goal's workspace.",
    zh: "这个对话已不在目标的工作区里工作。",
  },
  "attached.claim_expired": {
    en: "The worker did not complete its claim in time.",
    zh: "对方没有按时完成它领取的消息。",
  },
  "attached.key_reused": { en: "That key was used for another message.", zh: "这个键已用于另一条消息。" },
  "attached.no_message": { en: 'There is no message "{id}" for this agent.', zh: "这个智能体没有消息“{id}”。" },
  "attached.queue_full": {
    en: "{count} messages already wait for this agent. Send it when one is done.",
    zh: "已有 {count} 条消息在等这个智能体，请等其中一条处理完再发送。",
  },
  "attached.needs_no_decision": {
    en: "That message is {state}, and needs no decision.",
    zh: "这条消息的状态是 {state}，不需要处理。",
  },
  "attached.turn_unseen": {
    en: "Longhaul stopped following this turn. The host may have gone on with it.",
    zh: "Longhaul 没有继续跟踪这一轮，宿主可能仍在进行。",
  },
  "attached.no_images": {
    en: "An attached host takes only text. Send the message without its images.",
    zh: "挂接的宿主只接收文字，请去掉图片后再发送。",
  },
  "attached.detached": {
    en: "This session's host is no longer attached. Go on in the host, or attach it to an agent again.",
    zh: "这个会话的宿主已解除挂接。请在宿主中继续，或把它重新挂接到智能体。",
  },
  "attached.in_use": {
    en: "A host is attached to this session. Detach it first, on its goal's page.",
    zh: "这个会话挂接着宿主。请先在目标页面解除挂接。",
  },
  "attached.in_workspace": {
    en: "A host is attached to a goal in {path}. Detach it first.",
    zh: "{path} 里有目标挂接着宿主。请先解除挂接。",
  },
  "attached.no_fork": {
    en: "This conversation belongs to an attached host, so it cannot be forked or rewound here.",
    zh: "这个对话属于挂接的宿主，无法在这里分叉或回退。",
  },

  "codex.not_running": {
    en: "No running Codex answers ({cause}). Start codex, or codex app-server --listen unix://, and try again.",
    zh: "没有正在运行的 Codex 响应（{cause}）。请启动 codex 或 codex app-server --listen unix:// 后重试。",
  },
  "codex.foreign_socket": {
    en: "Codex's socket belongs to another user. Start Codex under your own account.",
    zh: "Codex 的套接字属于其他用户。请用你自己的账户启动 Codex。",
  },
  "codex.connection_lost": { en: "The connection to Codex was lost.", zh: "与 Codex 的连接中断了。" },
  "codex.refused": { en: "Codex refused {method}: {cause}", zh: "Codex 拒绝了 {method}：{cause}" },
  "codex.thread_closed": {
    en: "The thread is not open in Codex. Open it there, and Longhaul will find it again.",
    zh: "这个对话没有在 Codex 里打开。在那里打开后，Longhaul 会重新找到它。",
  },
  "codex.ended": { en: "Codex has ended, or its connection was lost.", zh: "Codex 已退出，或连接已中断。" },
  "codex.server_ended": { en: "The shared Codex server has ended.", zh: "共用的 Codex 服务已退出。" },
  "codex.reopen_thread": {
    en: "No Codex has the thread open. Open it there again.",
    zh: "没有 Codex 打开着这个对话，请在那里重新打开。",
  },
  "codex.message_not_taken": {
    en: "Codex did not take the message from its queue.",
    zh: "Codex 没有从队列里取走这条消息。",
  },
}));
