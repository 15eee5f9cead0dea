import { defineTexts } from "./define.ts";

export const LARK_TEXTS = defineTexts(() => ({
  "lark.no_app": {
    en: "There is no Lark app{id}. Add one: longhaul lark setup",
    zh: "没有飞书应用{id}。请先添加一个。",
  },
  "lark.repair": { en: "{problem}: {link}", zh: "{problem}：{link}" },
  "lark.repair_here": { en: "{problem}.", zh: "{problem}。" },
  "lark.lacks_scopes": {
    en: "The app lacks {scopes}. Add that, and publish a version",
    zh: "应用缺少权限 {scopes}。请添加后发布版本",
  },
  "lark.lacks_a_scope": { en: "The app lacks a scope. Add it, then publish", zh: "应用缺少一项权限。请添加后发布版本" },
  "lark.enable_bot": {
    en: "The app's bot is not enabled. Enable it, and publish a version",
    zh: "应用没有启用机器人。请启用它，并发布版本",
  },
  "lark.refusal": { en: "{problem} (Lark code {code})", zh: "{problem}（飞书错误码 {code}）" },
  "lark.no_owner": {
    en: "The app has no owner yet, so nobody would be heard. Pair it first.",
    zh: "应用还没有所有者，不会听取任何人。请先配对。",
  },
  "lark.unsettled": {
    en: "{count} event(s) are pending or dead letters. Settle them, or discard them.",
    zh: "还有 {count} 条消息在等待或已搁置。请先处理或丢弃它们。",
  },
  "lark.mirror_unused": {
    en: "The mirror is used only if reply is configured_mirror. Set that too.",
    zh: "只有回复方式是 configured_mirror 时才会用到镜像聊天。请一并设置。",
  },
  "lark.comment_reply": {
    en: "A comment is answered where it was made: set reply to source_thread or none.",
    zh: "评论只能在原处回复：请把回复方式设为 source_thread 或 none。",
  },
  "lark.mirror_missing": {
    en: "configured_mirror needs the chat to answer in: set mirror.",
    zh: "configured_mirror 需要一个用来回复的聊天：请设置 mirror。",
  },
  "lark.has_chat": {
    en: "The agent already has a chat, {id}. Detach that first.",
    zh: "这个智能体已经连接了一个聊天（{id}），请先断开它。",
  },
  "lark.already_listening": {
    en: "{id} already listens there. Choose another chat, topic or document.",
    zh: "{id} 已经在监听那里。请换一个聊天、话题或文档。",
  },
  "lark.unreachable": {
    en: "Lark cannot be reached ({words}). Check the network and HTTPS_PROXY.",
    zh: "连不上飞书（{words}）。请检查网络和 HTTPS_PROXY。",
  },
  "lark.bad_domain": {
    en: "The domain is feishu, lark, or the https:// address of a private deployment.",
    zh: "请选择飞书、Lark，或填写私有化部署的 https:// 地址。",
  },
  "lark.no_group": {
    en: 'The bot is in no group "{id}". Check the id, or add the bot to the group.',
    zh: "机器人不在群“{id}”里。请检查 ID，或先把机器人加入该群。",
  },
  "lark.app_in_use": {
    en: "A connection or a document still uses this app. Remove those first.",
    zh: "还有连接或文档在使用这个应用，请先移除它们。",
  },
  "lark.no_topic": {
    en: 'Lark has no message "{id}". Give the id of the thread\'s first message, which starts with om_.',
    zh: "飞书里没有消息“{id}”。请填写话题首条消息的 ID，它以 om_ 开头。",
  },
  "lark.topic_elsewhere": {
    en: 'The message "{id}" is in another chat, {chat}.',
    zh: "消息“{id}”在另一个聊天 {chat} 里。",
  },
  "lark.topic_is_reply": {
    en: 'The message "{id}" is a reply. Give the first message of its thread: {first}',
    zh: "消息“{id}”是一条回复。请填写它所在话题的首条消息：{first}",
  },
  "lark.reply_unknown": {
    en: "A reply may already have been sent, and the history is too long to tell.",
    zh: "回复可能已经发出，但历史消息太多，无法确认。",
  },
  "lark.not_a_document": {
    en: "That is not a Lark document. Give a /docx/ link, or a /wiki/ link to a document.",
    zh: "这不是飞书文档。请填写 /docx/ 链接，或指向文档的 /wiki/ 链接。",
  },
  "lark.document_busy": {
    en: "The document is being edited. Try again when it is at rest.",
    zh: "文档正在被编辑，请等编辑结束后重试。",
  },
  "lark.bad_secret": {
    en: "The App ID or secret is wrong, or the app is disabled. Add the app again.",
    zh: "App ID 或密钥有误，或者应用已停用。请重新添加应用。",
  },
  "lark.bad_token": {
    en: "Lark refuses the app's token. Add the app again.",
    zh: "飞书拒绝了应用的令牌。请重新添加应用。",
  },
  "lark.forbidden": {
    en: "Lark forbids this connection. See the app's IP allowlist in the console.",
    zh: "飞书禁止了这个连接。请在开发者后台查看应用的 IP 白名单。",
  },
  "lark.not_in_chat": {
    en: "The bot is not in that chat, or the chat is gone. Add the bot to it.",
    zh: "机器人不在那个群里，或群已解散。请先把机器人加入该群。",
  },
  "lark.bot_disabled": {
    en: "The app's bot is not enabled. Enable it in the console, and publish a version.",
    zh: "应用没有启用机器人。请在开发者后台启用，并发布版本。",
  },
  "lark.muted": {
    en: "The bot is muted there, or is not available to that person.",
    zh: "机器人在那里被禁言，或对方不在它的可用范围内。",
  },
  "lark.recalled": {
    en: "The message was recalled, or its thread takes no replies.",
    zh: "消息已撤回，或它的话题不接受回复。",
  },
  "lark.no_message": { en: "Lark has no message with that id.", zh: "飞书里没有这个 ID 的消息。" },
  "lark.content_filter": { en: "Lark's content check refused the text.", zh: "文字没有通过飞书的内容审核。" },
  "lark.document_closed": {
    en: "The app cannot open the document. Add it there: … > More > Add app.",
    zh: "应用打不开这篇文档。请在文档里添加它：… > 更多 > 添加文档应用。",
  },
  "lark.document_gone": { en: "The document was deleted, or does not exist.", zh: "文档已删除，或不存在。" },
  "lark.quota": { en: "The tenant's Lark calls for this month are used up.", zh: "这个企业本月的飞书调用次数已用完。" },
  "lark.rate_limited": { en: "Lark is limiting the rate of calls.", zh: "飞书限制了调用频率。" },
  "lark.error": {
    en: "Lark answered with HTTP {status} and code {code}.",
    zh: "飞书返回了 HTTP {status}，错误码 {code}。",
  },
  "lark.secret_gone": { en: "The app's secret is gone. Add the app again.", zh: "应用的密钥已丢失。请重新添加应用。" },
  "lark.documents_too_long": {
    en: "The goal's documents would hold {count} characters. The limit is {limit}.",
    zh: "这个目标的文档将达到 {count} 个字符，而上限是 {limit}。",
  },
  "lark.no_document": { en: 'The goal has no document "{id}".', zh: "这个目标没有文档“{id}”。" },
  "lark.name_app": { en: "Name the app: {apps}.", zh: "请指定应用：{apps}。" },
  "lark.no_connection": {
    en: 'There is no connection "{id}". List them with: longhaul lark status',
    zh: "没有连接“{id}”。",
  },
  "lark.no_event": { en: 'There is no event "{key}".', zh: "没有消息“{key}”。" },
  "lark.several_events": {
    en: 'Several events have an id that starts with "{key}". Give more of it.',
    zh: "有多条消息的 ID 以“{key}”开头。请多输入几位。",
  },
  "lark.catch_up_cut_short": {
    en: "There was more history than one catch-up reads. Send again whatever went unanswered.",
    zh: "历史消息超过了一次补读的上限。没有得到回复的消息请重新发送。",
  },
  "lark.not_dead_letter": { en: "That event is not a dead letter.", zh: "这条消息已不在搁置之列。" },
  "lark.may_not_reply": { en: "The app may no longer reply.", zh: "应用已没有回复的权限。" },
  "lark.silent": { en: "Lark did not answer within {seconds} seconds.", zh: "飞书在 {seconds} 秒内没有响应。" },
  "lark.not_lark": {
    en: "The answer (HTTP {status}) was not Lark's. Check the app's domain and HTTPS_PROXY.",
    zh: "收到的响应（HTTP {status}）不是飞书的。请检查应用的域名和 HTTPS_PROXY。",
  },
  "lark.socket_refused": {
    en: "Lark refused the long connection with HTTP {status}.",
    zh: "飞书拒绝了长连接（HTTP {status}）。",
  },
  "lark.socket_closed": {
    en: "The long connection to Lark was closed (code {code}).",
    zh: "与飞书的长连接已断开（代码 {code}）。",
  },
  "lark.turn_cut_short": { en: "The agent's turn ended before it answered.", zh: "智能体还没作答，这一轮就结束了。" },
  "lark.undecided": {
    en: "The agent did not call answer_lark, so its answer was not sent.",
    zh: "智能体没有调用 answer_lark，所以它的回答没有发出。",
  },
  "lark.host_needs_tools": {
    en: "An attached agent gets that tool from: longhaul mcp",
    zh: "挂接的智能体要通过 longhaul mcp 获得这个工具。",
  },
  "lark.trying_again": {
    en: "A message will be given to the agent again, because its turn failed ({code}).",
    zh: "智能体这一轮失败了（{code}），消息会再次交给它。",
  },

  // What Longhaul itself says in Lark.
  "lark.paired": { en: "Paired. Longhaul now knows you as its owner.", zh: "配对成功。Longhaul 已把你记为所有者。" },
  "lark.added_todo": { en: "Added a todo: {text}", zh: "已添加待办：{text}" },
  "lark.put_to_owner": { en: "Put to the owner: {text}", zh: "已提交所有者决定：{text}" },
  "lark.nothing_added": { en: "No work was added: {text}", zh: "没有新增工作：{text}" },
  "lark.rest": { en: "… The rest is in Longhaul.", zh: "……其余内容请在 Longhaul 中查看。" },
  "lark.todo_verified": { en: "Done (verified): {text}", zh: "已完成（验证通过）：{text}" },
  "lark.todo_reviewed": { en: "Done (reviewed): {text}", zh: "已完成（已验收）：{text}" },
  "lark.progress": { en: "{done} of {total} todos are done.", zh: "{total} 项待办已完成 {done} 项。" },
  "lark.finished": { en: "The goal is finished.", zh: "目标已完成。" },
  "lark.set_aside": {
    en: "{count} message(s) got no answer from the agent. {reasons} The owner can retry them in Longhaul.",
    zh: "有 {count} 条消息没有得到智能体的回答。{reasons}所有者可以在 Longhaul 中重试。",
  },
  "lark.dead.session_unavailable": {
    en: "The agent has no session that can take it now.",
    zh: "智能体目前没有可接收的会话。",
  },
  "lark.dead.session_replaced": { en: "The agent's session was replaced.", zh: "智能体的会话已被替换。" },
  "lark.dead.cannot_steer": { en: "This agent cannot be steered while it works.", zh: "这个智能体工作时不支持插话。" },
  "lark.dead.goal_finished": { en: "The goal is finished.", zh: "目标已完成。" },
  "lark.dead.budget_spent": { en: "The goal's token budget is used up.", zh: "目标的 token 预算已用完。" },
  "lark.dead.daily_limit": {
    en: "It has had as many messages in 24 hours as the owner allows.",
    zh: "24 小时内的消息数已达所有者设定的上限。",
  },
  "lark.dead.queue_full": { en: "Too many messages are waiting.", zh: "等待中的消息太多。" },
  "lark.dead.expired": { en: "It waited too long.", zh: "等待超时。" },
  "lark.dead.turn_failed": { en: "The agent's turn failed.", zh: "智能体这一轮失败了。" },
  "lark.dead.turn_stopped": { en: "The agent was stopped.", zh: "智能体被停止了。" },
  "lark.dead.undecided": { en: "The agent did not say what follows from it.", zh: "智能体没有说明如何处理。" },
  "lark.card.approval": { en: "The agent needs approval", zh: "智能体需要审批" },
  "lark.card.question": { en: "The agent asks (reply to answer in words)", zh: "智能体提问（可直接回复作答）" },
  "lark.card.gate": { en: "The goal needs a decision", zh: "目标需要你决定" },
  "lark.card.too_long": { en: "Too long for a card: decide it in Longhaul", zh: "内容太长，请在 Longhaul 中决定" },
  "lark.card.allow_turn": { en: "Allow this turn", zh: "本轮允许" },
  "lark.card.allow_once": { en: "Allow once", zh: "允许一次" },
  "lark.card.deny": { en: "Deny", zh: "拒绝" },
  "lark.card.yes": { en: "Yes", zh: "是" },
  "lark.card.no": { en: "No", zh: "否" },
  "lark.card.decided": { en: "Decided: {choice}", zh: "已决定：{choice}" },
  "lark.card.settled": { en: "This no longer waits.", zh: "此事已无需处理。" },
  "lark.card.not_approver": {
    en: "Only the owner and listed approvers can decide this.",
    zh: "只有所有者和列出的审批人可以决定。",
  },
}));
