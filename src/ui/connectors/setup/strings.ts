import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  lead: {
    en: "Talk to a goal's agent from a chat or a document comment. First make a self-built app, enable its bot, and publish it.",
    zh: "在群聊或文档评论里和目标的智能体对话。请先创建一个企业自建应用，启用机器人并发布。",
  },
  openConsole: { en: "Open the console", zh: "打开开发者后台" },
  service: { en: "Service", zh: "服务" },
  feishu: { en: "Feishu (China)", zh: "飞书" },
  lark: { en: "Lark (international)", zh: "Lark（国际版）" },
  own: { en: "A private deployment", zh: "私有化部署" },
  address: { en: "Address", zh: "地址" },
  idHint: { en: "It and the secret are under Credentials & Basic Info.", zh: "它和密钥都在“凭证与基础信息”页。" },
  secretHint: {
    en: "Kept in the system keychain, or else in a file that only you can read.",
    zh: "保存在系统钥匙串中；没有钥匙串时，保存在只有你能读的文件里。",
  },
  add: { en: "Add the app", zh: "添加应用" },
  next: { en: "Next: check its permissions, and pair.", zh: "下一步：检查权限并配对。" },
  addAnother: { en: "Add an app, or replace a secret", zh: "添加应用或更换密钥" },
  remove: { en: "Remove", zh: "移除" },
  removeTitle: { en: "Remove this app?", zh: "移除这个应用？" },
  removeWarning: {
    en: "Longhaul forgets its secret and its owner. Nothing changes in Lark.",
    zh: "Longhaul 会忘记它的密钥和所有者，飞书里的内容不受影响。",
  },
  scopes: { en: "Permissions", zh: "权限" },
  grantedCount: {
    en: (count: number, all: number) => `${count} of ${all} granted`,
    zh: (count: number, all: number) => `已开通 ${count} / ${all}`,
  },
  checkAgain: { en: "Check again", zh: "重新检查" },
  repair: {
    en: "Add only those that you need, then publish a new version of the app.",
    zh: "只开通需要的权限，然后发布应用的新版本。",
  },
  canDo: { en: "What it can do now", zh: "现在能做什么" },
  addScope: { en: "Add in the console", zh: "去后台开通" },
  owner: { en: "Owner", zh: "所有者" },
  paired: { en: "Paired", zh: "已配对" },
  unpaired: { en: "Not paired", zh: "未配对" },
  waiting: { en: "Waiting for the code", zh: "等待配对码" },
  pair: { en: "Pair", zh: "配对" },
  newCode: { en: "New code", zh: "新配对码" },
  unpairedLead: {
    en: "Messages reach an agent that runs commands, so nobody is heard until you pair your own account.",
    zh: "消息会送到能执行命令的智能体，所以在你配对自己的账号之前，不会听取任何人。",
  },
  pairedLead: {
    en: "Choose a chat with the Lark button above an agent's conversation, in its goal. A new code changes the owner.",
    zh: "在目标里，用智能体对话上方的飞书按钮选择聊天。用新配对码可以更换所有者。",
  },
  chooseSocket: {
    en: "Under Events and callbacks, choose the long connection for both. It can be saved only now, while Longhaul is connected.",
    zh: "在“事件与回调”中，两项都选择长连接。只有现在 Longhaul 已连接时才能保存。",
  },
  addEvents: { en: "Add these, and publish a version:", zh: "添加以下事件和回调，并发布版本：" },
  sendCode: {
    en: (until: string) => `Send the bot this code before ${until}. Whoever sends it becomes the owner.`,
    zh: (until: string) => `在 ${until} 之前把配对码发给机器人。谁发送，谁就成为所有者。`,
  },
});

export const capabilities = defineStrings({
  receive_mentions: { en: "Hear mentions in groups", zh: "接收群里的 @ 消息" },
  receive_direct: { en: "Hear direct messages", zh: "接收单聊消息" },
  receive_all: { en: "Hear every message in a group", zh: "接收群里的所有消息" },
  history: { en: "Catch up on groups after being offline", zh: "离线后补收群消息" },
  reply: { en: "Answer", zh: "发送回复" },
  readback: { en: "Confirm that an answer arrived", zh: "确认回复已送达" },
  list_chats: { en: "List its chats", zh: "列出所在的群" },
  document_body: { en: "Read documents", zh: "读取文档" },
  wiki_links: { en: "Follow wiki links", zh: "解析知识库链接" },
  comment_list: { en: "Read comments", zh: "读取评论" },
  comment_reply: { en: "Answer comments", zh: "回复评论" },
  comment_notices: { en: "Hear of new comments at once", zh: "即时收到新评论通知" },
});
