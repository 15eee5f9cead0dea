// A report that ends with a link to the console is shown without it, and so ends with a full stop here.

const SERVICE = {
  "Lark cannot be reached ({words}). Check the network and HTTPS_PROXY.":
    "连不上飞书（{words}）。请检查网络和 HTTPS_PROXY。",
  "The App ID or secret is wrong, or the app is disabled.": "App ID 或密钥有误，或者应用已停用。",
  "Lark refuses the app's token.": "飞书拒绝了应用的令牌。",
  "The app's secret is gone.": "应用的密钥已丢失。",
  "Add the app again.": "请重新添加应用。",
  "Lark forbids this connection. See the app's IP allowlist in the console.":
    "飞书禁止了这个连接。请在开发者后台查看应用的 IP 白名单。",
  "The bot is not in that chat, or the chat is gone. Add the bot to it.":
    "机器人不在那个群里，或群已解散。请先把机器人加入该群。",
  "The app's bot is not enabled.": "应用没有启用机器人。",
  "Enable it in the console, and publish a version.": "请在开发者后台启用，并发布版本。",
  "Enable it, and publish a version.": "请启用它，并发布版本。",
  "The bot is muted there, or is not available to that person.": "机器人在那里被禁言，或对方不在它的可用范围内。",
  "The message was recalled, or its thread takes no replies.": "消息已撤回，或它的话题不接受回复。",
  "Lark has no message with that id.": "飞书里没有这个 ID 的消息。",
  "Lark's content check refused the text.": "文字没有通过飞书的内容审核。",
  "The app cannot open the document. Add it there: … > More > Add app.":
    "应用打不开这篇文档。请在文档里添加它：… > 更多 > 添加文档应用。",
  "The document was deleted, or does not exist.": "文档已删除，或不存在。",
  "(Lark code {code})": "（飞书错误码 {code}）",
  "The tenant's Lark calls for this month are used up.": "这个企业本月的飞书调用次数已用完。",
  "Lark is limiting the rate of calls.": "飞书限制了调用频率。",
  "The app lacks a scope. Add it, then publish.": "应用缺少一项权限。请添加后发布版本。",
  "The app lacks {scopes}. Add that, and publish a version.": "应用缺少权限 {scopes}。请添加后发布版本。",
  "Lark answered with HTTP {status} and code {code}.": "飞书返回了 HTTP {status}，错误码 {code}。",
  "A reply may already have been sent, and the history is too long to tell.":
    "回复可能已经发出，但历史消息太多，无法确认。",
  "There was more history than one catch-up reads. Send again whatever went unanswered.":
    "历史消息超过了一次补读的上限。没有得到回复的消息请重新发送。",
  "The app may no longer reply.": "应用已没有回复的权限。",
};

const CONNECTING = {
  "The domain is feishu, lark, or the https:// address of a private deployment.":
    "请选择飞书、Lark，或填写私有化部署的 https:// 地址。",
  "A connection or a document still uses this app. Remove those first.": "还有连接或文档在使用这个应用，请先移除它们。",
  "The app has no owner yet, so nobody would be heard. Pair it first.": "应用还没有所有者，不会听取任何人。请先配对。",
  "{field}: Use the id that Lark gives, such as oc_1a2b for a chat, om_1a2b for a message or ou_1a2b for a person.":
    "请使用飞书给出的 ID：聊天形如 oc_1a2b，消息形如 om_1a2b，用户形如 ou_1a2b。",
  'The bot is in no group "{id}". Check the id, or add the bot to the group.':
    "机器人不在群“{id}”里。请检查 ID，或先把机器人加入该群。",
  'Lark has no message "{id}".': "飞书里没有消息“{id}”。",
  "Give the id of the thread's first message, which starts with om_.": "请填写话题首条消息的 ID，它以 om_ 开头。",
  'The message "{id}" is in another chat, {chat}.': "消息“{id}”在另一个聊天 {chat} 里。",
  'The message "{id}" is a reply. Give the first message of its thread: {first}':
    "消息“{id}”是一条回复。请填写它所在话题的首条消息：{first}",
  "The agent already has a chat, {id}. Detach that first.": "这个智能体已经连接了一个聊天（{id}），请先断开它。",
  "{id} already listens there. Choose another chat, topic or document.":
    "{id} 已经在监听那里。请换一个聊天、话题或文档。",
  "{count} event(s) are pending or dead letters. Settle them, or discard them.":
    "还有 {count} 条消息在等待或已搁置。请先处理或丢弃它们。",
  "That event is not a dead letter.": "这条消息已不在搁置之列。",
  "The agent's session is gone, or takes no messages from a connector.":
    "智能体的会话已不存在，或不接收来自飞书的消息。",
  "That is not a Lark document. Give a /docx/ link, or a /wiki/ link to a document.":
    "这不是飞书文档。请填写 /docx/ 链接，或指向文档的 /wiki/ 链接。",
  "The document is being edited. Try again when it is at rest.": "文档正在被编辑，请等编辑结束后重试。",
  "The goal's documents would hold {count} characters. The limit is {limit}.":
    "这个目标的文档将达到 {count} 个字符，而上限是 {limit}。",
};

export const LARK_REPORTS = { ...SERVICE, ...CONNECTING };
